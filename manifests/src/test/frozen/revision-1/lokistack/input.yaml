# As kubectl prints it.
apiVersion: loki.grafana.com/v1
kind: LokiStack
metadata:
  name: logs
  namespace: obs
  resourceVersion: "4711"
  uid: 0b0e5c54-6a0e-4b8e-9d7c-1f1f6a3f0a11
spec:
  managementState: Managed
  size: 1x.extra-small
  storageClassName: gp3
  storage:
    secret: {name: bucket, type: gcs}
  hashRing: {type: memberlist, memberlist: {instanceAddrType: default}}
  replicationFactor: 3
  limits:
    global:
      otlp: {streamLabels: {resourceAttributes: [{name: k8s.pod.name}]}}
  template:
    gateway: {replicas: 2}
    ingester: {replicas: 0}
  tenants: {mode: openshift-logging}
status:
  conditions: []
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketname: loki
  key.json: '{"type": "service_account", "private_key": "test-private"}'
