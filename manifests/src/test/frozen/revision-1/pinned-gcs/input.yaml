apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs}
spec:
  size: 1x.medium
  image: mirror.example/loki:3.7.6
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: gcs}
  replication:
    zones:
      - {topologyKey: topology.kubernetes.io/zone, values: [eu-1c, eu-1a, eu-1b]}
  rollout: {maxUnavailable: 50%}
  template:
    ingester:
      autoscaling:
        minReplicas: 12
        maxReplicas: 30
        behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 1800}]}}
    querier:
      autoscaling:
        maxReplicas: 30
        metrics:
          - type: Resource
            resource: {name: memory, target: {type: AverageValue, averageValue: 1.5Gi}}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketname: loki
  key.json: '{"type": "service_account", "private_key": "test-private"}'
---
kind: Cluster
evictionGuard: true
