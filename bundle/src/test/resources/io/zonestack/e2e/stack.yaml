apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs}
spec:
  size: 1x.demo
  image: %1$s
  storageClassName: %2$s
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: s3}
  replication:
    factor: 3
    zones: [%3$s]
  rollout: {maxUnavailable: 2, minTimeBetweenZoneDownscales: 1s}
  template:
    ingester: {replicas: %4$s}
    distributor: {replicas: 2}
    queryFrontend: {replicas: %5$s}
    querier: {replicas: %5$s}
    indexGateway: {replicas: %5$s}
  # Shorter waits than Loki's own, and nothing else.
  config:
    ingester:
      lifecycler: {join_after: 1s, min_ready_duration: 2s}
    storage_config:
      tsdb_shipper: {resync_interval: 5s}
