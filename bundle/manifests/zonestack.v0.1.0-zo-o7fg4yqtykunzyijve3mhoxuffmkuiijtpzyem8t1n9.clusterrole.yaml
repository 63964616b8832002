# Written by bundle/generate. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack.v0.1.0-zo-o7fg4yqtykunzyijve3mhoxuffmkuiijtpzyem8t1n9
