apiVersion: v1
kind: Pod
metadata:
  name: minio
  labels: {app.kubernetes.io/name: minio}
spec:
  nodeSelector: {topology.kubernetes.io/zone: %4$s}
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  initContainers:
    - name: bucket
      image: %2$s
      command: [mkdir, -p, /data/loki]
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: data, mountPath: /data}]
  containers:
    - name: minio
      image: %1$s
      args: [server, /data, --certs-dir, /tmp/certs]
      envFrom: [{configMapRef: {name: minio, optional: true}}]
      env:
        - {name: HOME, value: /tmp}
        - {name: MINIO_UPDATE, value: "off"}
        - {name: MINIO_BROWSER, value: "off"}
        - {name: MINIO_ROOT_USER, value: e2e}
        - {name: MINIO_ROOT_PASSWORD, value: %3$s}
      readinessProbe: {httpGet: {path: /minio/health/ready, port: 9000}, periodSeconds: 2}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: data, mountPath: /data}, {name: tmp, mountPath: /tmp}]
  volumes: [{name: data, emptyDir: {}}, {name: tmp, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: minio}
spec:
  selector: {app.kubernetes.io/name: minio}
  ports: [{port: 9000}]
