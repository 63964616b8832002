# Input for `zonestack convert`. The ruler is left out.
apiVersion: loki.grafana.com/v1
kind: LokiStack
metadata:
  name: logs
  namespace: obs
spec:
  size: 1x.extra-small
  storageClassName: gp3
  storage:
    schemas:
      - {version: v13, effectiveDate: "2024-01-01"}
    secret: {name: logs-bucket, type: s3}
  replication:
    factor: 3
    zones:
      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1}
  limits:
    global:
      retention: {days: 14}
  tenants:
    mode: openshift-logging
  rules:
    enabled: true
