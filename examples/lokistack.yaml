# Input for `zonestack convert`: a LokiStack, its RulerConfig and a rule.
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
    selector: {}
---
apiVersion: loki.grafana.com/v1
kind: RulerConfig
metadata:
  name: logs
  namespace: obs
spec:
  alertmanager:
    endpoints: ["http://alertmanager.obs.svc:9093"]
---
apiVersion: loki.grafana.com/v1
kind: AlertingRule
metadata:
  name: errors
  namespace: obs
spec:
  tenantID: application
  groups:
    - name: errors
      rules:
        - alert: ManyErrors
          expr: sum(rate({kubernetes_namespace_name="obs"} |= "error" [5m])) > 1
          labels: {severity: warning}
          annotations: {summary: Many errors, description: More than one error a second.}
