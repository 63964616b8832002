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
  name: logs-config-11755d3886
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
      http_tls_config:
        cert_file: /etc/loki/tls/tls.crt
        key_file: /etc/loki/tls/tls.key
        client_auth_type: RequireAndVerifyClientCert
        client_ca_file: /etc/loki/tls/ca.crt
      grpc_tls_config:
        cert_file: /etc/loki/tls/tls.crt
        key_file: /etc/loki/tls/tls.key
        client_auth_type: RequireAndVerifyClientCert
        client_ca_file: /etc/loki/tls/ca.crt
    common:
      path_prefix: /var/loki
      replication_factor: 3
      instance_addr: "${POD_IP}"
      ring:
        kvstore:
          store: memberlist
        zone_awareness_enabled: true
        instance_availability_zone: "${INSTANCE_AVAILABILITY_ZONE}"
        heartbeat_period: "5s"
      compactor_grpc_address: "logs-compactor-grpc.obs.svc.cluster.local:9095"
      storage:
        object_store:
          s3:
            bucket_name: "${OBJECT_STORE_BUCKETNAMES}"
            endpoint: "${OBJECT_STORE_ENDPOINT#*://}"
            region: "${OBJECT_STORE_REGION}"
            sse:
              type: "${OBJECT_STORE_SSE_TYPE}"
              kms_key_id: "${OBJECT_STORE_SSE_KMS_KEY_ID}"
              kms_encryption_context: '${OBJECT_STORE_SSE_KMS_ENCRYPTION_CONTEXT}'
            insecure: ${OBJECT_STORE_INSECURE##*https:*=}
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
      grpc_client_config:
        tls_enabled: true
        tls_cert_path: /etc/loki/tls/tls.crt
        tls_key_path: /etc/loki/tls/tls.key
        tls_ca_path: /etc/loki/tls/ca.crt
        tls_server_name: logs-ingester-http.obs.svc.cluster.local
    frontend:
      tail_proxy_url: "https://logs-querier-http.obs.svc.cluster.local:3100"
      compress_responses: true
      max_outstanding_per_tenant: 4096
      log_queries_longer_than: "5s"
      tail_tls_config:
        tls_cert_path: /etc/loki/tls/tls.crt
        tls_key_path: /etc/loki/tls/tls.key
        tls_ca_path: /etc/loki/tls/ca.crt
        tls_server_name: logs-querier-http.obs.svc.cluster.local
    frontend_worker:
      frontend_address: "logs-query-frontend-grpc.obs.svc.cluster.local:9095"
      grpc_client_config:
        tls_enabled: true
        tls_cert_path: /etc/loki/tls/tls.crt
        tls_key_path: /etc/loki/tls/tls.key
        tls_ca_path: /etc/loki/tls/ca.crt
        tls_server_name: logs-query-frontend-http.obs.svc.cluster.local
    storage_config:
      use_thanos_objstore: true
      boltdb_shipper:
        active_index_directory: /var/loki/boltdb-index
        cache_location: /var/loki/boltdb-cache
        index_gateway_client:
          server_address: "dns+logs-index-gateway-grpc.obs.svc.cluster.local:9095"
          grpc_client_config:
            connect_timeout: "1s"
            tls_enabled: true
            tls_cert_path: /etc/loki/tls/tls.crt
            tls_key_path: /etc/loki/tls/tls.key
            tls_ca_path: /etc/loki/tls/ca.crt
            tls_server_name: logs-index-gateway-http.obs.svc.cluster.local
        query_ready_num_days: ${INDEX_READY_DAYS:-0}
      tsdb_shipper:
        active_index_directory: /var/loki/tsdb-index
        cache_location: /var/loki/tsdb-cache
        index_gateway_client:
          server_address: "dns+logs-index-gateway-grpc.obs.svc.cluster.local:9095"
          grpc_client_config:
            connect_timeout: "1s"
            tls_enabled: true
            tls_cert_path: /etc/loki/tls/tls.crt
            tls_key_path: /etc/loki/tls/tls.key
            tls_ca_path: /etc/loki/tls/ca.crt
            tls_server_name: logs-index-gateway-http.obs.svc.cluster.local
        query_ready_num_days: ${INDEX_READY_DAYS:-0}
    schema_config:
      configs:
      - from: "2022-01-01"
        schema: v12
        store: boltdb-shipper
        object_store: s3
        index:
          prefix: index_
          period: "24h"
      - from: "2024-01-01"
        schema: v13
        store: tsdb
        object_store: s3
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
      delete_request_store: s3
    runtime_config:
      file: /etc/loki/runtime/runtime-config.yaml
    query_range:
      cache_results: true
      align_queries_with_step: true
    internal_server:
      enable: true
      http_listen_address: ""
      http_listen_port: 3101
    compactor_grpc_client:
      tls_enabled: true
      tls_cert_path: /etc/loki/tls/tls.crt
      tls_key_path: /etc/loki/tls/tls.key
      tls_ca_path: /etc/loki/tls/ca.crt
      tls_server_name: logs-compactor-http.obs.svc.cluster.local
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
      "010":
        query_timeout: "10m"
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-distributor
  namespace: obs
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: ingester
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 7946
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: gateway
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 3100
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
    ports:
    - port: 7946
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: zonestack-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: zonestack
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 3100
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
  trafficDistribution: PreferClose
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-ingester
  namespace: obs
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 7946
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  - ports:
    - port: 80
      protocol: TCP
    - port: 443
      protocol: TCP
    - port: 9000
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: distributor
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
    ports:
    - port: 7946
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: zonestack-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: zonestack
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 3100
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-querier
  namespace: obs
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: ingester
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: index-gateway
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: compactor
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 7946
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  - ports:
    - port: 80
      protocol: TCP
    - port: 443
      protocol: TCP
    - port: 9000
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 3100
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
    ports:
    - port: 7946
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: zonestack-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: zonestack
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 3100
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-query-frontend
  namespace: obs
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 3100
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: compactor
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: gateway
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 3100
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: zonestack-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: zonestack
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 3100
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
  trafficDistribution: PreferClose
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-index-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  - ports:
    - port: 80
      protocol: TCP
    - port: 443
      protocol: TCP
    - port: 9000
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: zonestack-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: zonestack
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 3100
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-compactor
  namespace: obs
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 7946
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  - ports:
    - port: 80
      protocol: TCP
    - port: 443
      protocol: TCP
    - port: 9000
      protocol: TCP
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
          loki.grafana.com/gossip: "true"
    ports:
    - port: 7946
      protocol: TCP
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: zonestack-system
      podSelector:
        matchLabels:
          app.kubernetes.io/name: zonestack
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 3100
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: logs-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  egress:
  - ports:
    - port: 3100
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: distributor
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 3100
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logs
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
    - port: 5353
      protocol: UDP
    - port: 5353
      protocol: TCP
  - ports:
    - port: 443
      protocol: TCP
    - port: 8443
      protocol: TCP
  - to:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: sso
  ingress:
  - ports:
    - port: 8080
      protocol: TCP
  - from:
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - monitoring
          - openshift-monitoring
          - openshift-user-workload-monitoring
      podSelector:
        matchExpressions:
        - key: app.kubernetes.io/name
          operator: In
          values:
          - prometheus
          - prometheus-agent
    ports:
    - port: 8081
      protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/component: gateway
      app.kubernetes.io/instance: logs
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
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
    mode: static
    listen:
      port: 8080
      metricsPort: 8081
      tls:
        certFile: /etc/gateway/tls/tls.crt
        keyFile: /etc/gateway/tls/tls.key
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
      tls:
        certFile: /etc/loki/tls/tls.crt
        keyFile: /etc/loki/tls/tls.key
        caFile: /etc/loki/tls/ca.crt
      queryTimeoutSeconds: 600
    tenants:
    - name: shop
      id: "010"
      oidc:
        issuerURL: "https://keycloak.sso.svc:8443/realms/shop"
        clientIDFile: /etc/gateway/tenants/shop.client-id
        caFile: /etc/gateway/tenants/shop.issuer-ca
        usernameClaim: email
        groupClaim: groups
    - name: "no"
      id: edge
      mTLS:
        caFile: /etc/gateway/tenants/no.client-ca
    roles:
    - name: readers
      resources:
      - logs
      tenants:
      - shop
      - "no"
      permissions:
      - read
    - name: writers
      resources:
      - logs
      - metrics
      tenants:
      - "no"
      permissions:
      - write
    roleBindings:
    - name: people
      roles:
      - readers
      subjects:
      - name: "ann@example.com"
        kind: user
      - name: "${HOME}: #1"
        kind: group
    - name: devices
      roles:
      - writers
      subjects:
      - name: "true"
        kind: group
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
  - appProtocol: https
    name: public
    port: 8080
    protocol: TCP
    targetPort: 8080
  - name: metrics
    port: 8081
    protocol: TCP
    targetPort: 8081
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: Service
metadata:
  name: old-gateway-http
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
  - appProtocol: https
    name: public
    port: 8080
    protocol: TCP
    targetPort: 8080
  trafficDistribution: PreferClose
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
  replicas: 3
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
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        loki.grafana.com/availability-zone-labels: topology.kubernetes.io/zone
        zonestack.io/internal-ca-digest: unknown
    spec:
      serviceAccountName: logs-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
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
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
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
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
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
        - name: probes
          containerPort: 3101
          protocol: TCP
        resources:
          requests:
            cpu: "500m"
            memory: "500Mi"
        readinessProbe:
          httpGet:
            path: /ready
            port: 3101
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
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
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-11755d3886
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logs-distributor-internal-tls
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
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,zone-gate
        loki.grafana.com/availability-zone-labels: topology.kubernetes.io/zone
        zonestack.io/internal-ca-digest: unknown
        zonestack.io/restart-grace-seconds: "60"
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
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Ignore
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
        - -ingester.wal-replay-memory-ceiling=1536MB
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
        - name: probes
          containerPort: 3101
          protocol: TCP
        resources:
          requests:
            cpu: "500m"
            memory: "3Gi"
        readinessProbe:
          httpGet:
            path: /ready
            port: 3101
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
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
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
        - name: zone-gate
          mountPath: /var/run/zone
          subPathExpr: "$(INSTANCE_AVAILABILITY_ZONE)"
      volumes:
      - name: config
        configMap:
          name: logs-config-11755d3886
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logs-ingester-internal-tls
      - name: zone-gate
        emptyDir: {}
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
  replicas: 3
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
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        loki.grafana.com/availability-zone-labels: topology.kubernetes.io/zone
        zonestack.io/internal-ca-digest: unknown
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
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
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
        - -store.chunks-cache.embedded-cache.max-size-mb=256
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
        - name: probes
          containerPort: 3101
          protocol: TCP
        resources:
          requests:
            cpu: "750m"
            memory: "1536Mi"
        readinessProbe:
          httpGet:
            path: /ready
            port: 3101
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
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
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-11755d3886
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logs-querier-internal-tls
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
  replicas: 3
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
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        loki.grafana.com/availability-zone-labels: topology.kubernetes.io/zone
        zonestack.io/internal-ca-digest: unknown
    spec:
      serviceAccountName: logs-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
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
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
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
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        - name: probes
          containerPort: 3101
          protocol: TCP
        resources:
          requests:
            cpu: "500m"
            memory: "500Mi"
        readinessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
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
            port: 3101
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
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-11755d3886
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logs-query-frontend-internal-tls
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
  replicas: 3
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
        loki.grafana.com/zone-aware: enabled
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
        loki.grafana.com/availability-zone-labels: topology.kubernetes.io/zone
        zonestack.io/internal-ca-digest: unknown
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
                  app.kubernetes.io/component: index-gateway
                  app.kubernetes.io/instance: logs
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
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
        - name: INSTANCE_AVAILABILITY_ZONE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: "metadata.annotations['loki.grafana.com/availability-zone']"
        - name: INDEX_READY_DAYS
          valueFrom:
            configMapKeyRef:
              key: INDEX_READY_DAYS
              name: logs-store-check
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
        ports:
        - name: metrics
          containerPort: 3100
          protocol: TCP
        - name: grpclb
          containerPort: 9095
          protocol: TCP
        - name: probes
          containerPort: 3101
          protocol: TCP
        resources:
          requests:
            cpu: "150m"
            memory: "250Mi"
        readinessProbe:
          httpGet:
            path: /ready
            port: 3101
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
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
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-11755d3886
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logs-index-gateway-internal-tls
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
        zonestack.io/internal-ca-digest: unknown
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
        - name: probes
          containerPort: 3101
          protocol: TCP
        resources:
          requests:
            cpu: "500m"
            memory: "500Mi"
        readinessProbe:
          httpGet:
            path: /ready
            port: 3101
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet:
            path: /loki/api/v1/status/buildinfo
            port: 3101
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
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-config-11755d3886
      - name: runtime-config
        configMap:
          name: logs-runtime-config
      - name: tmp
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logs-compactor-internal-tls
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
  annotations:
    zonestack.io/autoscaled: "true"
spec:
  replicas: 3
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
      automountServiceAccountToken: false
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
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        nodeTaintsPolicy: Honor
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/component: gateway
            app.kubernetes.io/instance: logs
            app.kubernetes.io/managed-by: zonestack
            app.kubernetes.io/name: loki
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
        image: "registry.example/zonestack:pinned"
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
        - name: tenants
          mountPath: /etc/gateway/tenants
          readOnly: true
        - name: tls
          mountPath: /etc/gateway/tls
          readOnly: true
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logs-gateway
      - name: tmp
        emptyDir: {}
      - name: tenants
        projected:
          sources:
          - configMap:
              items:
              - key: service-ca.crt
                path: no.client-ca
              name: edge-ca
          - secret:
              items:
              - key: clientID
                path: shop.client-id
              name: shop-oidc
          - configMap:
              items:
              - key: ca.crt
                path: shop.issuer-ca
              name: sso-ca
      - name: tls
        projected:
          sources:
          - configMap:
              items:
              - key: chain.pem
                path: tls.crt
              name: logs-cert
          - secret:
              items:
              - key: key.pem
                path: tls.key
              name: logs-key
      - name: internal-tls
        secret:
          secretName: logs-gateway-internal-tls
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: logs-gateway
  namespace: obs
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logs
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  minReplicas: 3
  maxReplicas: 6
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: logs-gateway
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
