# kubectl apply --server-side -k deploy/monitoring
# Needs the Prometheus Operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: zonestack-system
resources:
  - podmonitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: zonestack-dashboard
    files: [zonestack.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      # Grafana's sidecar loads the ConfigMaps that have this label.
      labels: {app.kubernetes.io/name: zonestack, grafana_dashboard: "1"}
