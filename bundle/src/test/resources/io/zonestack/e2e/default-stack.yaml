# A stack with the default replicas: three of each component, and one compactor.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs}
spec:
  size: 1x.demo
  image: %1$s
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: s3}
  replication:
    factor: 3
    zones: [%2$s]
  rollout: {minTimeBetweenZoneDownscales: %3$ss}
  config:
    storage_config:
      tsdb_shipper: {resync_interval: %4$ss}
