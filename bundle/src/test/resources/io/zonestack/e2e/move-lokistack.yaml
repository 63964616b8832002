# The stack that is moved. `convert` makes both ZoneStacks of it: the stand-in and its successor.
apiVersion: loki.grafana.com/v1
kind: LokiStack
metadata: {name: logs, namespace: %2$s}
spec:
  size: 1x.demo
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: s3}
  replication:
    factor: 3
    zones: [{topologyKey: topology.kubernetes.io/zone}]
  tenants:
    mode: passthrough
    disableIngress: true
  template:
    distributor: {replicas: 1}
    querier: {replicas: 1}
    queryFrontend: {replicas: 1}
    indexGateway: {replicas: 1}
    gateway: {replicas: 1}
  # A LokiStack has none of the fields below. They keep the test short.
  image: %1$s
  internalTLS: {enabled: false}
  config:
    compactor: {compaction_interval: 20s}
    ingester:
      lifecycler: {min_ready_duration: 2s}
    storage_config:
      tsdb_shipper: {resync_interval: %3$s}
