# It names no zone: the scheduler spreads the pods over whichever zones the nodes have.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata:
  name: logs
spec:
  size: 1x.demo
  storage:
    schemas:
      - {version: v13, effectiveDate: "2024-01-01"}
    secret: {name: logs-bucket, type: s3}
  replication:
    factor: 3
    zones:
      - topologyKey: topology.kubernetes.io/zone
  template:
    ingester:
      replicas: 3
      resources: {requests: {cpu: 50m, memory: 128Mi}}
    distributor:
      replicas: 2
      resources: {requests: {cpu: 20m, memory: 64Mi}}
    querier:
      replicas: 2
      resources: {requests: {cpu: 20m, memory: 64Mi}}
    queryFrontend:
      replicas: 2
      resources: {requests: {cpu: 20m, memory: 64Mi}}
    indexGateway:
      replicas: 2
      resources: {requests: {cpu: 20m, memory: 64Mi}}
    compactor:
      resources: {requests: {cpu: 20m, memory: 64Mi}}
