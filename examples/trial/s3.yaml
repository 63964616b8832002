# The trial's bucket: rclone serves one volume as S3. Not for real logs.
apiVersion: v1
kind: Secret
metadata:
  name: logs-bucket
stringData:
  bucketnames: loki
  endpoint: http://s3:9000
  region: trial
  access_key_id: trial
  access_key_secret: not-a-secret
---
apiVersion: v1
kind: Service
metadata:
  name: s3
spec:
  selector: {app.kubernetes.io/name: s3}
  ports: [{port: 9000}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: s3
spec:
  serviceName: s3
  selector:
    matchLabels: {app.kubernetes.io/name: s3}
  template:
    metadata:
      labels: {app.kubernetes.io/name: s3}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001 # on OpenShift, remove this line and the next
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: s3
          image: rclone/rclone:1.73.3
          args: [serve, s3, /buckets, "--addr=:9000", "--auth-key=$(KEY_ID),$(KEY)", --config=]
          env:
            - name: KEY_ID
              valueFrom: {secretKeyRef: {name: logs-bucket, key: access_key_id}}
            - name: KEY
              valueFrom: {secretKeyRef: {name: logs-bucket, key: access_key_secret}}
          readinessProbe: {tcpSocket: {port: 9000}, periodSeconds: 2}
          resources: {requests: {cpu: 10m, memory: 64Mi}}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          # Each folder in /buckets is a bucket, so this mount makes the bucket "loki".
          volumeMounts: [{name: data, mountPath: /buckets/loki, subPath: loki}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 10Gi}}
