# The nodeSelector fixes the other key, so the ingesters' zone is known.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs}
spec:
  size: 1x.extra-small
  storage:
    secret: {name: bucket, type: azure}
  replication:
    zones: [{topologyKey: region}, {topologyKey: zone, maxSkew: 3, values: [b, a, c]}]
  template:
    ingester: {nodeSelector: {region: eu}, resources: {limits: {memory: 600Mi}}}
    querier: {podAntiAffinity: {}}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  environment: AzureGlobal
  endpoint_suffix: blob.example
  container: loki
  account_name: logs
  account_key: dGVzdC1rZXk=
---
kind: Cluster
assignsUserIds: true
