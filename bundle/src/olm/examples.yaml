# What a console offers as the starting point for each kind.
- apiVersion: zonestack.io/v1
  kind: ZoneStack
  metadata: {name: logs}
  spec:
    size: 1x.pico
    storageClassName: standard
    storage:
      schemas: [{version: v13, effectiveDate: "2024-01-01"}]
      secret: {name: bucket, type: s3}
    replication:
      factor: 3
      zones: [{topologyKey: topology.kubernetes.io/zone}]
- apiVersion: zonestack.io/v1
  kind: ZoneAutoscaler
  metadata: {name: web}
  spec:
    minReplicas: 3
    maxReplicas: 30
    members:
      - {name: a, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-a}}
      - {name: b, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-b}}
      - {name: c, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-c}}
- apiVersion: zonestack.io/v1
  kind: AlertingRule
  metadata: {name: errors}
  spec:
    tenantID: shop
    groups:
      - name: errors
        rules:
          - {alert: ManyErrors, expr: 'sum(rate({app="shop"} |= "error" [5m])) > 1', for: 5m}
- apiVersion: zonestack.io/v1
  kind: RecordingRule
  metadata: {name: lines}
  spec:
    tenantID: shop
    groups:
      - name: lines
        rules:
          - {record: "shop:lines:rate5m", expr: 'sum(rate({app="shop"}[5m]))'}
