# An Alertmanager that sends nothing on, and has no peers.
apiVersion: v1
kind: ConfigMap
metadata: {name: alertmanager}
data:
  alertmanager.yml: "{route: {receiver: nobody}, receivers: [{name: nobody}]}"
---
apiVersion: v1
kind: Pod
metadata:
  name: alertmanager
  labels: {app.kubernetes.io/name: alertmanager}
spec:
  nodeSelector: {topology.kubernetes.io/zone: %2$s}
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: alertmanager
      image: %1$s
      args: [--config.file=/config/alertmanager.yml, --storage.path=/data, --cluster.listen-address=]
      readinessProbe: {httpGet: {path: /-/ready, port: 9093}, periodSeconds: 2}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: config, mountPath: /config}, {name: data, mountPath: /data}]
  volumes: [{name: config, configMap: {name: alertmanager}}, {name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: alertmanager}
spec:
  selector: {app.kubernetes.io/name: alertmanager}
  ports: [{port: 9093}]
