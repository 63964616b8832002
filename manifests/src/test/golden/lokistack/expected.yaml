apiVersion: v1
kind: ServiceAccount
metadata:
  name: logs-loki
  namespace: obs
  labels:
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: logs-config-c8d1879181
  namespace: obs
  labels:
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
    zonestack.io/config: main
data:
  config.yaml: |
    auth_enabled: true
    analytics:
      reporting_enabled: false
    server:
      http_listen_port: 3100
      grpc_listen_port: 9095
      http_server_write_timeout: "1860s"
      grpc_server_max_recv_msg_size: 104857600
      grpc_server_max_send_msg_size: 104857600
      grpc_server_max_concurrent_streams: 1000
    common:
      path_prefix: /var/loki
      replication_factor: 3
      ring:
        kvstore:
          store: memberlist
        heartbeat_period: "5s"
      compactor_grpc_address: "logs-compactor-grpc.obs.svc.cluster.local:9095"
      storage:
        object_store:
          gcs:
            bucket_name: "${OBJECT_STORE_BUCKETNAME}"
    memberlist:
      cluster_label: obs/logs
      rejoin_interval: "30s"
      join_members:
      - "logs-gossip-ring.obs.svc.cluster.local:7946"
    ingester:
      shutdown_marker_path: /var/loki
      wal:
        dir: /var/loki/wal
      lifecycler:
        readiness_check_ring_health: false
        unregister_on_shutdown: false
        tokens_file_path: /var/loki/tokens
      chunk_encoding: snappy
      chunk_target_size: 2097152
    ingester_client:
      pool_config:
        remote_timeout: "5s"
    frontend:
      tail_proxy_url: "http://logs-querier-http.obs.svc.cluster.local:3100"
      compress_responses: true
      max_outstanding_per_tenant: 4096
      log_queries_longer_than: "5s"
    frontend_worker:
      frontend_address: "logs-query-frontend-grpc.obs.svc.cluster.local:9095"
    storage_config:
      use_thanos_objstore: true
      boltdb_shipper:
        active_index_directory: /var/loki/boltdb-index
        cache_location: /var/loki/boltdb-cache
        index_gateway_client:
          server_address: "dns+logs-index-gateway-grpc.obs.svc.cluster.local:9095"
          grpc_client_config:
            connect_timeout: "1s"
        query_ready_num_days: ${INDEX_READY_DAYS:-0}
    schema_config:
      configs:
      - from: "2020-10-11"
        schema: v11
        store: boltdb-shipper
        object_store: gcs
        index:
          prefix: index_
          period: "24h"
    limits_config:
      allow_structured_metadata: false
      cardinality_limit: 100000
      deletion_mode: disabled
      ingestion_burst_size_mb: 6
      ingestion_rate_mb: 4
      max_chunks_per_query: 2000000
      max_entries_limit_per_query: 5000
      max_global_streams_per_user: 10000
      max_label_name_length: 1024
      max_label_names_per_series: 30
      max_label_value_length: 2048
      max_line_size: 256000
      max_query_series: 500
      per_stream_rate_limit: "5MB"
      per_stream_rate_limit_burst: "15MB"
      query_timeout: "3m"
      shard_streams:
        desired_rate: "3MB"
        enabled: true
        time_sharding_enabled: true
      volume_max_series: 1000
      split_queries_by_interval: "30m"
    compactor:
      retention_enabled: true
      delete_request_store: gcs
    runtime_config:
      file: /etc/loki/runtime/runtime-config.yaml
    query_range:
      cache_results: true
      align_queries_with_step: true
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: logs-runtime-config
  namespace: obs
  labels:
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
    zonestack.io/config: runtime
data:
  runtime-config.yaml: |
    overrides:
      application:
        otlp_config:
          resource_attributes:
            ignore_defaults: true
            attributes_config:
            - action: index_label
              attributes:
              - k8s.namespace.name
              - kubernetes.namespace_name
              - log_source
              - log_type
              - openshift.cluster.uid
              - openshift.log.source
              - openshift.log.type
              - k8s.pod.name
      audit:
        otlp_config:
          resource_attributes:
            ignore_defaults: true
            attributes_config:
            - action: index_label
              attributes:
              - k8s.namespace.name
              - kubernetes.namespace_name
              - log_source
              - log_type
              - openshift.cluster.uid
              - openshift.log.source
              - openshift.log.type
              - k8s.pod.name
      infrastructure:
        otlp_config:
          resource_attributes:
            ignore_defaults: true
            attributes_config:
            - action: index_label
              attributes:
              - k8s.namespace.name
              - kubernetes.namespace_name
              - log_source
              - log_type
              - openshift.cluster.uid
              - openshift.log.source
              - openshift.log.type
              - k8s.pod.name
---
apiVersion: v1
kind: Service
metadata:
  name: logs-gossip-ring
  namespace: obs
  labels:
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/instance: logs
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
  name: logs-distributor-http
  namespace: obs
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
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
  name: logs-distributor-grpc
  namespace: obs
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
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
  name: logs-ingester-http
  namespace: obs
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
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
  name: logs-ingester-grpc
  namespace: obs
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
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
  name: logs-querier-http
  namespace: obs
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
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
  name: logs-querier-grpc
  namespace: obs
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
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
  name: logs-query-frontend-http
  namespace: obs
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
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
  name: logs-query-frontend-grpc
  namespace: obs
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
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
  name: logs-index-gateway-http
  namespace: obs
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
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
  name: logs-index-gateway-grpc
  namespace: obs
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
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
  name: logs-compactor-http
  namespace: obs
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logs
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
  name: logs-compactor-grpc
  namespace: obs
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: grpclb
    port: 9095
    protocol: TCP
    targetPort: 9095
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: logs-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: logs-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
data:
  gateway.yaml: |
    version: 1
    mode: openshift-logging
    listen:
      port: 8080
      metricsPort: 8081
    loki:
      port: 3100
      distributor:
        service: logs-distributor-http.obs.svc.cluster.local
        pods:
        - logs-distributor-grpc.obs.svc.cluster.local
      queryFrontend:
        service: logs-query-frontend-http.obs.svc.cluster.local
        pods:
        - logs-query-frontend-grpc.obs.svc.cluster.local
      queryTimeoutSeconds: 180
    openshift:
      adminGroups:
      - "system:cluster-admins"
      - cluster-admin
      - dedicated-admin
      apiServer: "https://kubernetes.default.svc"
      caFile: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
      tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
---
apiVersion: v1
kind: Service
metadata:
  name: logs-gateway-http
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  ports:
  - name: public
    port: 8080
    protocol: TCP
    targetPort: 8080
  - name: metrics
    port: 8081
    protocol: TCP
    targetPort: 8081
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logs-distributor
  namespace: obs
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logs-ingester
  namespace: obs
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logs-querier
  namespace: obs
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logs-query-frontend
  namespace: obs
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logs-index-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logs-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logs-distributor
  namespace: obs
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: distributor
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
    spec:
      serviceAccountName: logs-loki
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
                  app.kubernetes.io/instance: logs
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
        resources:
          requests:
            cpu: "1"
            memory: "1Gi"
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
          name: logs-config-c8d1879181
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logs-ingester
  namespace: obs
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  annotations:
    zonestack.io/desired-replicas: "3"
    zonestack.io/max-unavailable: "33%"
    zonestack.io/min-time-between-zone-downscales: "12h"
    zonestack.io/replication-factor: "3"
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: logs-ingester-grpc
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
      storageClassName: gp3
      resources:
        requests:
          storage: "150Gi"
  template:
    metadata:
      labels:
        app.kubernetes.io/component: ingester
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: logs-loki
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
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: ingester
                  app.kubernetes.io/instance: logs
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=ingester
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -ingester.wal-replay-memory-ceiling=2688MB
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
        - name: GOOGLE_APPLICATION_CREDENTIALS
          value: /etc/loki/gcs/key.json
        - name: OBJECT_STORE_BUCKETNAME
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketname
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
        resources:
          requests:
            cpu: "1"
            memory: "5376Mi"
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
        - name: gcs-key
          mountPath: /etc/loki/gcs
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-c8d1879181
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: gcs-key
        secret:
          secretName: bucket
          items:
          - key: key.json
            path: key.json
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logs-querier
  namespace: obs
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: querier
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
    spec:
      serviceAccountName: logs-loki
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
                  app.kubernetes.io/instance: logs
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
        - -querier.max-concurrent=3
        - -store.chunks-cache.embedded-cache.max-size-mb=500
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
        - name: GOOGLE_APPLICATION_CREDENTIALS
          value: /etc/loki/gcs/key.json
        - name: OBJECT_STORE_BUCKETNAME
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketname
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
        resources:
          requests:
            cpu: "1500m"
            memory: "3Gi"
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
        - name: gcs-key
          mountPath: /etc/loki/gcs
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-c8d1879181
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: gcs-key
        secret:
          secretName: bucket
          items:
          - key: key.json
            path: key.json
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logs-query-frontend
  namespace: obs
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: query-frontend
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
    spec:
      serviceAccountName: logs-loki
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
                  app.kubernetes.io/instance: logs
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
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        resources:
          requests:
            cpu: "1"
            memory: "1Gi"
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
          name: logs-config-c8d1879181
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logs-index-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: logs-index-gateway-grpc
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
      storageClassName: gp3
      resources:
        requests:
          storage: "50Gi"
  template:
    metadata:
      labels:
        app.kubernetes.io/component: index-gateway
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: logs-loki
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
                  app.kubernetes.io/instance: logs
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
        - name: INDEX_READY_DAYS
          valueFrom:
            configMapKeyRef:
              key: INDEX_READY_DAYS
              name: logs-store-check
              optional: true
        - name: GOOGLE_APPLICATION_CREDENTIALS
          value: /etc/loki/gcs/key.json
        - name: OBJECT_STORE_BUCKETNAME
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketname
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        resources:
          requests:
            cpu: "500m"
            memory: "1Gi"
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
        - name: gcs-key
          mountPath: /etc/loki/gcs
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-c8d1879181
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: gcs-key
        secret:
          secretName: bucket
          items:
          - key: key.json
            path: key.json
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logs-compactor
  namespace: obs
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: logs-compactor-grpc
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
      storageClassName: gp3
      resources:
        requests:
          storage: "10Gi"
  template:
    metadata:
      labels:
        app.kubernetes.io/component: compactor
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: logs-loki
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
                  app.kubernetes.io/instance: logs
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      containers:
      - name: loki
        image: "docker.io/grafana/loki:3.7.6"
        args:
        - -target=compactor
        - -config.file=/etc/loki/config/config.yaml
        - -config.expand-env=true
        - -compactor.apply-retention-interval=24h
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
        - name: GOOGLE_APPLICATION_CREDENTIALS
          value: /etc/loki/gcs/key.json
        - name: OBJECT_STORE_BUCKETNAME
          valueFrom:
            secretKeyRef:
              name: bucket
              key: bucketname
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
        resources:
          requests:
            cpu: "1"
            memory: "2Gi"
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
        - name: gcs-key
          mountPath: /etc/loki/gcs
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-c8d1879181
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: gcs-key
        secret:
          secretName: bucket
          items:
          - key: key.json
            path: key.json
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logs-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  strategy:
    rollingUpdate:
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: gateway
        app.kubernetes.io/instance: logs
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: logs-gateway
      automountServiceAccountToken: true
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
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
                  app.kubernetes.io/component: gateway
                  app.kubernetes.io/instance: logs
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: gateway
            app.kubernetes.io/instance: logs
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
      containers:
      - name: gateway
        image: "localhost/zonestack:0.2.0"
        args:
        - "--config"
        - /etc/gateway/config/gateway.yaml
        ports:
        - name: public
          containerPort: 8080
          protocol: TCP
        - name: metrics
          containerPort: 8081
          protocol: TCP
        resources:
          requests:
            cpu: "500m"
            memory: "500Mi"
        readinessProbe:
          httpGet:
            path: /ready
            port: 8081
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /live
            port: 8081
          periodSeconds: 30
          timeoutSeconds: 5
          failureThreshold: 10
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        command:
        - java
        - "@/app/gateway/jvm.options"
        - -jar
        - /app/gateway/zonestack-gateway.jar
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/gateway/config
          readOnly: true
        - name: tmp
          mountPath: /tmp
      volumes:
      - name: config
        configMap:
          name: logs-gateway
      - name: tmp
        emptyDir: {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: logs
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  rules:
  - http:
      paths:
      - backend:
          service:
            name: logs-gateway-http
            port:
              name: public
        path: /api/logs/v1
        pathType: Prefix
