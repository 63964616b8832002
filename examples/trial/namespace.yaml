apiVersion: v1
kind: Namespace
metadata:
  name: zonestack-trial
  labels: {pod-security.kubernetes.io/enforce: restricted}
