# The least that a stack can say, rendered with no cluster.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs}
spec:
  size: 1x.demo
  storage:
    secret: {name: bucket, type: s3}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketnames: loki
  access_key_id: test-id
  access_key_secret: test-"secret"
  endpoint: http://minio:9000
