apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  endpoint: http://minio.%1$s.svc.cluster.local:9000
  bucketnames: loki
  region: e2e
  access_key_id: e2e
  access_key_secret: %2$s
---
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs}
spec:
  size: 1x.demo
  image: %3$s
  storageClassName: %4$s
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: s3}
  replication:
    factor: 3
    zones: [%5$s]
  rollout: {maxUnavailable: 2, minTimeBetweenZoneDownscales: 1s}
  template:
    ingester: {replicas: %6$s}
    distributor: {replicas: 2}
    queryFrontend: {replicas: %7$s}
    querier: {replicas: %7$s}
    indexGateway: {replicas: %7$s}
  # Shorter waits than Loki's own, and nothing else.
  config:
    ingester:
      lifecycler: {join_after: 1s, min_ready_duration: 2s}
    storage_config:
      tsdb_shipper: {resync_interval: 5s}
