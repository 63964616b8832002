# A small stack with an ingester StatefulSet pinned to each of three zones.
# Put in your own bucket, keys and zones.
apiVersion: v1
kind: Secret
metadata:
  name: logs-bucket
stringData:
  bucketnames: loki
  endpoint: http://minio:9000
  access_key_id: example
  access_key_secret: example-secret
---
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
      - topologyKey: topology.kubernetes.io/region
      - topologyKey: topology.kubernetes.io/zone
        values: [eu-central-1a, eu-central-1b, eu-central-1c]
  template:
    ingester:
      replicas: 6
      resources: {requests: {cpu: 100m, memory: 256Mi}}
    distributor:
      replicas: 3
      resources: {requests: {cpu: 50m, memory: 128Mi}}
    querier:
      replicas: 3
      resources: {requests: {cpu: 50m, memory: 128Mi}}
    # Without `replicas`, these two get a pod in each zone too, so that queries outlive any zone.
    queryFrontend:
      replicas: 2
      resources: {requests: {cpu: 50m, memory: 128Mi}}
    indexGateway:
      replicas: 2
      resources: {requests: {cpu: 50m, memory: 128Mi}}
    compactor:
      resources: {requests: {cpu: 50m, memory: 128Mi}}
