apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs}
spec:
  size: 1x.pico
  storage:
    schemas:
      - {version: v13, effectiveDate: "2024-01-01"}
      - {version: v11, effectiveDate: "2020-10-11"}
      - {version: v12, effectiveDate: "2022-06-01"}
    secret: {name: bucket, type: azure}
  hashRing: {type: memberlist, memberlist: {enableIPv6: true}}
  replication: {factor: 2}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  environment: AzureChinaCloud
  container: loki
  account_name: logs
  account_key: dGVzdC1rZXk=
---
kind: Cluster
