apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  endpoint: http://minio.%1$s.svc.cluster.local:9000
  bucketnames: loki
  region: e2e
  access_key_id: e2e
  access_key_secret: %2$s
