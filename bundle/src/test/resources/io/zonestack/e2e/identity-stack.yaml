# A stack whose Secret has no key, and whose ingesters use every pod field.
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  endpoint: %2$s
  sts_endpoint: %2$s
  bucketnames: loki
  region: e2e
  role_arn: "%3$s"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: extra}
data: {INSTANCE_AVAILABILITY_ZONE: wrong, AWS_EC2_METADATA_DISABLED: "true"}
---
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs}
spec:
  size: 1x.demo
  image: %1$s
  serviceAccount: {name: trusted}
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: s3}
  replication:
    factor: 3
    zones: [{topologyKey: topology.kubernetes.io/zone}]
  template:
    distributor: {replicas: 1}
    queryFrontend: {replicas: 1}
    querier: {replicas: 1, envFrom: &extra [{configMapRef: {name: extra}}]}
    indexGateway: {replicas: 1, envFrom: *extra}
    compactor: {envFrom: *extra}
    ingester:
      replicas: 3
      envFrom: *extra
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
      volumes: [{name: scratch, emptyDir: {}}]
      volumeMounts: [{name: scratch, mountPath: /scratch}]
      sidecars:
        - name: witness
          image: %4$s
          command: [sh, -c, 'trap exit TERM; echo $INSTANCE_AVAILABILITY_ZONE; touch /scratch/up; sleep inf & wait']
          envFrom: *extra
          volumeMounts: [{name: scratch, mountPath: /scratch}]
          readinessProbe: {exec: {command: [test, -e, /scratch/up]}, periodSeconds: 2, timeoutSeconds: 10}
  config:
    ingester:
      lifecycler: {join_after: 1s, min_ready_duration: 2s}
    storage_config:
      tsdb_shipper: {resync_interval: 5s}
