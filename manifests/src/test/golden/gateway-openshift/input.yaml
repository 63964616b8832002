# As the operator creates it on OpenShift, where internal TLS is its default.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logging-loki, namespace: openshift-logging}
spec:
  size: 1x.demo
  storage:
    secret: {name: bucket, type: s3}
  networkPolicies: {ruleSet: RestrictIngressEgress}
  tenants:
    mode: openshift-logging
    disableIngress: true # The tests' API server, which is given every golden object, has no Routes.
    openshift:
      adminGroups: []
      otlp: {enableConsoleLabels: true}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketnames: loki
  endpoint: https://s3.openshift-storage.svc
  access_key_id: test-id
  access_key_secret: test-secret
---
kind: Cluster
assignsUserIds: true
openShift: true
defaultInternalTls: true
