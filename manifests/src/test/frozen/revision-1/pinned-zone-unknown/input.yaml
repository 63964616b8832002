# Nothing fixes the second key, so the ingesters' zone is not known in advance.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs}
spec:
  size: 1x.small
  storage:
    secret: {name: bucket, type: azure}
  replication:
    factor: 1
    zones: [{topologyKey: zone, values: [a, b]}, {topologyKey: rack}]
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  environment: AzureUSGovernment
  container: loki
  account_name: logs
  account_key: dGVzdC1rZXk=
