apiVersion: v1
kind: ServiceAccount
metadata:
  name: no-loki
  namespace: "010"
  labels:
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: no-config-fc288bf72b
  namespace: "010"
  labels:
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
    zonestack.io/config: main
data:
  config.yaml: "auth_enabled: true\nanalytics:\n  reporting_enabled: false\nserver:\n  http_listen_port: 3100\n  grpc_listen_port: 9095\n  http_server_write_timeout: \"1860s\"\n  grpc_server_max_recv_msg_size: 104857600\n  grpc_server_max_send_msg_size: 104857600\n  grpc_server_max_concurrent_streams: 1000\ncommon:\n  path_prefix: /var/loki\n  replication_factor: 1\n  instance_addr: \"${POD_IP}\"\n  ring:\n    kvstore:\n      store: memberlist\n    zone_awareness_enabled: true\n    instance_availability_zone: \"${INSTANCE_AVAILABILITY_ZONE}\"\n    heartbeat_period: \"5s\"\n  compactor_grpc_address: \"no-compactor-grpc.010.svc.cluster.local:9095\"\n  storage:\n    object_store:\n      s3:\n        bucket_name: \"${OBJECT_STORE_BUCKETNAMES}\"\n        endpoint: \"${OBJECT_STORE_ENDPOINT#*://}\"\n        region: \"${OBJECT_STORE_REGION}\"\n        sse:\n          type: \"${OBJECT_STORE_SSE_TYPE}\"\n          kms_key_id: \"${OBJECT_STORE_SSE_KMS_KEY_ID}\"\n          kms_encryption_context: '${OBJECT_STORE_SSE_KMS_ENCRYPTION_CONTEXT}'\n        insecure: ${OBJECT_STORE_INSECURE##*https:*=}\n      storage_prefix: \"${PREFIX}\"\nmemberlist:\n  cluster_label: \"010/no\"\n  rejoin_interval: \"30s\"\n  join_members:\n  - \"no-gossip-ring.010.svc.cluster.local:7946\"\ningester:\n  shutdown_marker_path: /var/loki\n  wal:\n    dir: /var/loki/wal\n  lifecycler:\n    readiness_check_ring_health: false\n    unregister_on_shutdown: false\n    tokens_file_path: /var/loki/tokens\n  chunk_encoding: snappy\n  chunk_target_size: 2097152\ningester_client:\n  pool_config:\n    remote_timeout: \"5s\"\nfrontend:\n  tail_proxy_url: \"http://no-querier-http.010.svc.cluster.local:3100\"\n  compress_responses: true\n  max_outstanding_per_tenant: 4096\n  log_queries_longer_than: \"5s\"\nfrontend_worker:\n  frontend_address: \"no-query-frontend-grpc.010.svc.cluster.local:9095\"\nstorage_config:\n  use_thanos_objstore: true\n  tsdb_shipper:\n    active_index_directory: /var/loki/tsdb-index\n    cache_location: /var/loki/tsdb-cache\n    index_gateway_client:\n      server_address: \"dns+no-index-gateway-grpc.010.svc.cluster.local:9095\"\n      grpc_client_config:\n        connect_timeout: \"1s\"\n    query_ready_num_days: ${INDEX_READY_DAYS:-0}\nschema_config:\n  configs:\n  - from: \"2020-10-11\"\n    schema: v13\n    store: tsdb\n    object_store: s3\n    index:\n      prefix: index_\n      period: \"24h\"\nlimits_config:\n  allow_structured_metadata: true\n  cardinality_limit: 100000\n  deletion_mode: disabled\n  ingestion_burst_size_mb: 6\n  ingestion_rate_mb: 4\n  max_chunks_per_query: 2000000\n  max_entries_limit_per_query: 5000\n  max_global_streams_per_user: 0\n  max_label_name_length: 1024\n  max_label_names_per_series: 30\n  max_label_value_length: 2048\n  max_line_size: 256000\n  max_query_series: 500\n  per_stream_rate_limit: \"5MB\"\n  per_stream_rate_limit_burst: \"15MB\"\n  query_timeout: \"3m\"\n  retention_period: \"1d\"\n  retention_stream:\n  - period: \"1d\"\n    priority: 1\n    selector: \"{path=~`^\\\\\\\\$$\\\\\\\\{X\\\\\\\\}\\\\\\\\\\\\\\\\d$$`, job=\\\\\"$${POD_IP}\\\\\"}\"\n  shard_streams:\n    desired_rate: \"3MB\"\n    enabled: true\n    time_sharding_enabled: true\n  volume_max_series: 1000\n  split_queries_by_interval: \"30m\"\n  discover_service_name:\n  - \"no\"\n  - \"010\"\n  - \"$${POD_IP\"\n  - \"$${UNSET}\"\n  - \"$$(X)\"\n  - \"$$$$\"\n  - \"a\\\\\\\\/b\\\\\\\\\\\\\\\\c\"\n  - \"say \\\\\"it's\\\\\"\\\\n# é\"\ncompactor:\n  retention_enabled: true\n  delete_request_store: s3\nruntime_config:\n  file: /etc/loki/runtime/runtime-config.yaml\nquery_range:\n  cache_results: true\n  align_queries_with_step: true\n"
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: no-runtime-config
  namespace: "010"
  labels:
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
    zonestack.io/config: runtime
data:
  runtime-config.yaml: |
    overrides:
      "*it's(1)!":
        ingestion_rate_mb: 9
        blocked_queries:
        - pattern: "{a=\"${X}\"}\n|= `\\`"
      "010":
        ingestion_rate_mb: 8
      "no":
        ingestion_rate_mb: 7
---
apiVersion: v1
kind: Service
metadata:
  name: no-gossip-ring
  namespace: "010"
  labels:
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
    loki.grafana.com/gossip: "true"
  ports:
  - name: gossip-ring
    port: 7946
    protocol: TCP
    targetPort: 7946
---
apiVersion: v1
kind: Service
metadata:
  name: no-distributor-http
  namespace: "010"
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: metrics
    port: 3100
    protocol: TCP
    targetPort: 3100
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: Service
metadata:
  name: no-distributor-grpc
  namespace: "010"
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: v1
kind: Service
metadata:
  name: no-ingester-http
  namespace: "010"
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: metrics
    port: 3100
    protocol: TCP
    targetPort: 3100
---
apiVersion: v1
kind: Service
metadata:
  name: no-ingester-grpc
  namespace: "010"
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: v1
kind: Service
metadata:
  name: no-querier-http
  namespace: "010"
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: metrics
    port: 3100
    protocol: TCP
    targetPort: 3100
---
apiVersion: v1
kind: Service
metadata:
  name: no-querier-grpc
  namespace: "010"
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: v1
kind: Service
metadata:
  name: no-query-frontend-http
  namespace: "010"
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: metrics
    port: 3100
    protocol: TCP
    targetPort: 3100
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: Service
metadata:
  name: no-query-frontend-grpc
  namespace: "010"
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: v1
kind: Service
metadata:
  name: no-index-gateway-http
  namespace: "010"
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: metrics
    port: 3100
    protocol: TCP
    targetPort: 3100
---
apiVersion: v1
kind: Service
metadata:
  name: no-index-gateway-grpc
  namespace: "010"
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: v1
kind: Service
metadata:
  name: no-compactor-http
  namespace: "010"
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: metrics
    port: 3100
    protocol: TCP
    targetPort: 3100
---
apiVersion: v1
kind: Service
metadata:
  name: no-compactor-grpc
  namespace: "010"
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: no-distributor
  namespace: "010"
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: no-ingester
  namespace: "010"
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: no-querier
  namespace: "010"
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: no-query-frontend
  namespace: "010"
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: no-index-gateway
  namespace: "010"
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: no-distributor
  namespace: "010"
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: distributor
        app.kubernetes.io/instance: "no"
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        loki.grafana.com/availability-zone-labels: "on"
    spec:
      serviceAccountName: no-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: distributor
                  app.kubernetes.io/instance: "no"
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: "on"
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: distributor
            app.kubernetes.io/instance: "no"
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=distributor
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -shutdown-delay=10s
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        - name: HTTP_PROXY
          value: "http://user:$$(POD_IP)@proxy"
        - name: http_proxy
          value: "http://user:$$(POD_IP)@proxy"
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        - name: gossip-ring
          containerPort: 7946
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /ready
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/loki/config
          readOnly: true
        - name: runtime-config
          mountPath: /etc/loki/runtime
          readOnly: true
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/loki
      volumes:
      - name: config
        configMap:
          name: no-config-fc288bf72b
      - name: runtime-config
        configMap:
          name: no-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: no-ingester-010
  namespace: "010"
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
    zonestack.io/pinned-to: "010"
  annotations:
    zonestack.io/desired-replicas: "1"
    zonestack.io/max-unavailable: "33%"
    zonestack.io/min-time-between-zone-downscales: "12h"
    zonestack.io/pinned-to: "010"
    zonestack.io/replication-factor: "1"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
      zonestack.io/pinned-to: "010"
  serviceName: no-ingester-grpc
  podManagementPolicy: Parallel
  updateStrategy:
    type: OnDelete
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      volumeMode: Filesystem
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: "10Gi"
  template:
    metadata:
      labels:
        app.kubernetes.io/component: ingester
        app.kubernetes.io/instance: "no"
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        float: "1e3"
        loki.grafana.com/gossip: "true"
        loki.grafana.com/zone-aware: enabled
        octal: "010"
        "y": "no"
        zonestack.io/pinned-to: "010"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,zone-gate
        loki.grafana.com/availability-zone: "010"
        loki.grafana.com/availability-zone-labels: "on"
        note: "${X} $(X) \"two\"\nlines: 'here'"
    spec:
      serviceAccountName: no-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 600
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      nodeSelector:
        "on": "010"
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: ingester
                  app.kubernetes.io/instance: "no"
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: "on"
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Ignore
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: ingester
            app.kubernetes.io/instance: "no"
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
            zonestack.io/pinned-to: "010"
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=ingester
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -ingester.wal-replay-memory-ceiling=512MB
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_id
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_secret
        - name: OBJECT_STORE_BUCKETNAMES
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketnames
        - name: OBJECT_STORE_ENDPOINT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: endpoint
        - name: OBJECT_STORE_REGION
          valueFrom:
            secretKeyRef:
              name: bucket
              key: region
              optional: true
        - name: OBJECT_STORE_SSE_TYPE
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_type
              optional: true
        - name: OBJECT_STORE_SSE_KMS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_key_id
              optional: true
        - name: OBJECT_STORE_SSE_KMS_ENCRYPTION_CONTEXT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_encryption_context
              optional: true
        - name: OBJECT_STORE_INSECURE
          value: "true #$(OBJECT_STORE_ENDPOINT)=false"
        - name: HTTP_PROXY
          value: "http://user:$$(POD_IP)@proxy"
        - name: http_proxy
          value: "http://user:$$(POD_IP)@proxy"
        - name: PREFIX
          value: logs
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        - name: gossip-ring
          containerPort: 7946
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /ready
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/loki/config
          readOnly: true
        - name: runtime-config
          mountPath: /etc/loki/runtime
          readOnly: true
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/loki
        - name: zone-gate
          mountPath: /var/run/zone
          subPathExpr: "$(INSTANCE_AVAILABILITY_ZONE)"
      volumes:
      - name: config
        configMap:
          name: no-config-fc288bf72b
      - name: runtime-config
        configMap:
          name: no-runtime-config
      - name: tmp
        emptyDir: {}
      - name: zone-gate
        emptyDir: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: no-querier
  namespace: "010"
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: querier
        app.kubernetes.io/instance: "no"
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        loki.grafana.com/availability-zone-labels: "on"
    spec:
      serviceAccountName: no-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: querier
                  app.kubernetes.io/instance: "no"
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: "on"
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: querier
            app.kubernetes.io/instance: "no"
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=querier
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -compactor.retention-enabled=false
        - -distributor.client-cleanup-period=1s
        - -shutdown-delay=10s
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_id
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_secret
        - name: OBJECT_STORE_BUCKETNAMES
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketnames
        - name: OBJECT_STORE_ENDPOINT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: endpoint
        - name: OBJECT_STORE_REGION
          valueFrom:
            secretKeyRef:
              name: bucket
              key: region
              optional: true
        - name: OBJECT_STORE_SSE_TYPE
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_type
              optional: true
        - name: OBJECT_STORE_SSE_KMS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_key_id
              optional: true
        - name: OBJECT_STORE_SSE_KMS_ENCRYPTION_CONTEXT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_encryption_context
              optional: true
        - name: OBJECT_STORE_INSECURE
          value: "true #$(OBJECT_STORE_ENDPOINT)=false"
        - name: HTTP_PROXY
          value: "http://user:$$(POD_IP)@proxy"
        - name: http_proxy
          value: "http://user:$$(POD_IP)@proxy"
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        - name: gossip-ring
          containerPort: 7946
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /ready
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/loki/config
          readOnly: true
        - name: runtime-config
          mountPath: /etc/loki/runtime
          readOnly: true
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/loki
      volumes:
      - name: config
        configMap:
          name: no-config-fc288bf72b
      - name: runtime-config
        configMap:
          name: no-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: no-query-frontend
  namespace: "010"
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: query-frontend
        app.kubernetes.io/instance: "no"
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        loki.grafana.com/availability-zone-labels: "on"
    spec:
      serviceAccountName: no-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: query-frontend
                  app.kubernetes.io/instance: "no"
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: "on"
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: query-frontend
            app.kubernetes.io/instance: "no"
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=query-frontend
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -compactor.retention-enabled=false
        - -server.grpc.keepalive.time=2s
        - -server.grpc.keepalive.timeout=3s
        - -shutdown-delay=10s
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        - name: HTTP_PROXY
          value: "http://user:$$(POD_IP)@proxy"
        - name: http_proxy
          value: "http://user:$$(POD_IP)@proxy"
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        startupProbe:
          httpGet:
            path: /ready
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 2147483647
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/loki/config
          readOnly: true
        - name: runtime-config
          mountPath: /etc/loki/runtime
          readOnly: true
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/loki
      volumes:
      - name: config
        configMap:
          name: no-config-fc288bf72b
      - name: runtime-config
        configMap:
          name: no-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: no-index-gateway
  namespace: "010"
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: no-index-gateway-grpc
  podManagementPolicy: Parallel
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      volumeMode: Filesystem
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: "10Gi"
  template:
    metadata:
      labels:
        app.kubernetes.io/component: index-gateway
        app.kubernetes.io/instance: "no"
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
        loki.grafana.com/availability-zone-labels: "on"
    spec:
      serviceAccountName: no-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 65
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: index-gateway
                  app.kubernetes.io/instance: "no"
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: "on"
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: index-gateway
            app.kubernetes.io/instance: "no"
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=index-gateway
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -shutdown-delay=35s
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        - name: INDEX_READY_DAYS
          valueFrom:
            configMapKeyRef:
              key: INDEX_READY_DAYS
              name: no-store-check
              optional: true
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_id
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_secret
        - name: OBJECT_STORE_BUCKETNAMES
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketnames
        - name: OBJECT_STORE_ENDPOINT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: endpoint
        - name: OBJECT_STORE_REGION
          valueFrom:
            secretKeyRef:
              name: bucket
              key: region
              optional: true
        - name: OBJECT_STORE_SSE_TYPE
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_type
              optional: true
        - name: OBJECT_STORE_SSE_KMS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_key_id
              optional: true
        - name: OBJECT_STORE_SSE_KMS_ENCRYPTION_CONTEXT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_encryption_context
              optional: true
        - name: OBJECT_STORE_INSECURE
          value: "true #$(OBJECT_STORE_ENDPOINT)=false"
        - name: HTTP_PROXY
          value: "http://user:$$(POD_IP)@proxy"
        - name: http_proxy
          value: "http://user:$$(POD_IP)@proxy"
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /ready
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/loki/config
          readOnly: true
        - name: runtime-config
          mountPath: /etc/loki/runtime
          readOnly: true
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/loki
      volumes:
      - name: config
        configMap:
          name: no-config-fc288bf72b
      - name: runtime-config
        configMap:
          name: no-runtime-config
      - name: tmp
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: no-compactor
  namespace: "010"
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: "no"
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: "no"
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: no-compactor-grpc
  podManagementPolicy: Parallel
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      volumeMode: Filesystem
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: "10Gi"
  template:
    metadata:
      labels:
        app.kubernetes.io/component: compactor
        app.kubernetes.io/instance: "no"
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: no-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: compactor
                  app.kubernetes.io/instance: "no"
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=compactor
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_id
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              name: bucket
              key: access_key_secret
        - name: OBJECT_STORE_BUCKETNAMES
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketnames
        - name: OBJECT_STORE_ENDPOINT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: endpoint
        - name: OBJECT_STORE_REGION
          valueFrom:
            secretKeyRef:
              name: bucket
              key: region
              optional: true
        - name: OBJECT_STORE_SSE_TYPE
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_type
              optional: true
        - name: OBJECT_STORE_SSE_KMS_KEY_ID
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_key_id
              optional: true
        - name: OBJECT_STORE_SSE_KMS_ENCRYPTION_CONTEXT
          valueFrom:
            secretKeyRef:
              name: bucket
              key: sse_kms_encryption_context
              optional: true
        - name: OBJECT_STORE_INSECURE
          value: "true #$(OBJECT_STORE_ENDPOINT)=false"
        - name: HTTP_PROXY
          value: "http://user:$$(POD_IP)@proxy"
        - name: http_proxy
          value: "http://user:$$(POD_IP)@proxy"
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        - name: gossip-ring
          containerPort: 7946
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /ready
            port: 3100
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3100
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/loki/config
          readOnly: true
        - name: runtime-config
          mountPath: /etc/loki/runtime
          readOnly: true
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /var/loki
      volumes:
      - name: config
        configMap:
          name: no-config-fc288bf72b
      - name: runtime-config
        configMap:
          name: no-runtime-config
      - name: tmp
        emptyDir: {}
