apiVersion: v1
kind: ServiceAccount
metadata:
  name: logging-loki-loki
  namespace: openshift-logging
  labels:
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: logging-loki-config-2267dd2bc1
  namespace: openshift-logging
  labels:
    app.kubernetes.io/instance: logging-loki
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
      replication_factor: 1
      instance_addr: "${POD_IP}"
      ring:
        kvstore:
          store: memberlist
        heartbeat_period: "5s"
      compactor_grpc_address: "logging-loki-compactor-grpc.openshift-logging.svc.cluster.local:9095"
      storage:
        object_store:
          s3:
            bucket_name: loki
            endpoint: s3.openshift-storage.svc
    memberlist:
      cluster_label: openshift-logging/logging-loki
      rejoin_interval: "30s"
      join_members:
      - "logging-loki-gossip-ring.openshift-logging.svc.cluster.local:7946"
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
        tls_server_name: logging-loki-ingester-http.openshift-logging.svc.cluster.local
    frontend:
      tail_proxy_url: "https://logging-loki-querier-http.openshift-logging.svc.cluster.local:3100"
      compress_responses: true
      max_outstanding_per_tenant: 4096
      log_queries_longer_than: "5s"
      tail_tls_config:
        tls_cert_path: /etc/loki/tls/tls.crt
        tls_key_path: /etc/loki/tls/tls.key
        tls_ca_path: /etc/loki/tls/ca.crt
        tls_server_name: logging-loki-querier-http.openshift-logging.svc.cluster.local
    frontend_worker:
      frontend_address: "logging-loki-query-frontend-grpc.openshift-logging.svc.cluster.local:9095"
      grpc_client_config:
        tls_enabled: true
        tls_cert_path: /etc/loki/tls/tls.crt
        tls_key_path: /etc/loki/tls/tls.key
        tls_ca_path: /etc/loki/tls/ca.crt
        tls_server_name: logging-loki-query-frontend-http.openshift-logging.svc.cluster.local
    storage_config:
      use_thanos_objstore: true
      tsdb_shipper:
        active_index_directory: /var/loki/tsdb-index
        cache_location: /var/loki/tsdb-cache
        index_gateway_client:
          server_address: "dns+logging-loki-index-gateway-grpc.openshift-logging.svc.cluster.local:9095"
          grpc_client_config:
            connect_timeout: "1s"
            tls_enabled: true
            tls_cert_path: /etc/loki/tls/tls.crt
            tls_key_path: /etc/loki/tls/tls.key
            tls_ca_path: /etc/loki/tls/ca.crt
            tls_server_name: logging-loki-index-gateway-http.openshift-logging.svc.cluster.local
        query_ready_num_days: ${INDEX_READY_DAYS:-0}
    schema_config:
      configs:
      - from: "2020-10-11"
        schema: v13
        store: tsdb
        object_store: s3
        index:
          prefix: index_
          period: "24h"
    limits_config:
      allow_structured_metadata: true
      cardinality_limit: 100000
      deletion_mode: disabled
      ingestion_burst_size_mb: 6
      ingestion_rate_mb: 4
      max_chunks_per_query: 2000000
      max_entries_limit_per_query: 5000
      max_global_streams_per_user: 0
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
      tls_server_name: logging-loki-compactor-http.openshift-logging.svc.cluster.local
immutable: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: logging-loki-runtime-config
  namespace: openshift-logging
  labels:
    app.kubernetes.io/instance: logging-loki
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
              - k8s.container.name
              - k8s.cronjob.name
              - k8s.daemonset.name
              - k8s.deployment.name
              - k8s.job.name
              - k8s.node.name
              - k8s.pod.name
              - k8s.statefulset.name
              - kubernetes.container_name
              - kubernetes.host
              - kubernetes.pod_name
              - service.name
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
              - k8s.container.name
              - k8s.cronjob.name
              - k8s.daemonset.name
              - k8s.deployment.name
              - k8s.job.name
              - k8s.node.name
              - k8s.pod.name
              - k8s.statefulset.name
              - kubernetes.container_name
              - kubernetes.host
              - kubernetes.pod_name
              - service.name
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
              - k8s.container.name
              - k8s.cronjob.name
              - k8s.daemonset.name
              - k8s.deployment.name
              - k8s.job.name
              - k8s.node.name
              - k8s.pod.name
              - k8s.statefulset.name
              - kubernetes.container_name
              - kubernetes.host
              - kubernetes.pod_name
              - service.name
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-gossip-ring
  namespace: openshift-logging
  labels:
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-distributor
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 7946
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 3100
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logging-loki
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-distributor-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-distributor-grpc
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-ingester
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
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
    - port: 443
      protocol: TCP
  - to:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: openshift-storage
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: distributor
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logging-loki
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-ingester-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-ingester-grpc
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-querier
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: index-gateway
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: compactor
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 7946
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logging-loki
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
    - port: 443
      protocol: TCP
  - to:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: openshift-storage
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 3100
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logging-loki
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-querier-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-querier-grpc
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-query-frontend
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 9095
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: compactor
          app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: gateway
          app.kubernetes.io/instance: logging-loki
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-query-frontend-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-query-frontend-grpc
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-index-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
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
    - port: 443
      protocol: TCP
  - to:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: openshift-storage
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logging-loki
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-index-gateway-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-index-gateway-grpc
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-compactor
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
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
    - port: 443
      protocol: TCP
  - to:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: openshift-storage
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: querier
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
    ports:
    - port: 9095
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          app.kubernetes.io/instance: logging-loki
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-compactor-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  selector:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-compactor-grpc
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logging-loki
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
  name: logging-loki-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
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
          app.kubernetes.io/instance: logging-loki
          app.kubernetes.io/managed-by: zonestack
          app.kubernetes.io/name: loki
  - ports:
    - port: 3100
      protocol: TCP
    to:
    - podSelector:
        matchLabels:
          app.kubernetes.io/component: query-frontend
          app.kubernetes.io/instance: logging-loki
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
    - port: 6443
      protocol: TCP
    - port: 8443
      protocol: TCP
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
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  policyTypes:
  - Ingress
  - Egress
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: logging-loki-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
automountServiceAccountToken: false
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: logging-loki-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
data:
  gateway.yaml: |
    version: 1
    mode: openshift-logging
    listen:
      port: 8080
      metricsPort: 8081
      tls:
        certFile: /etc/gateway/tls/tls.crt
        keyFile: /etc/gateway/tls/tls.key
    loki:
      port: 3100
      distributor:
        service: logging-loki-distributor-http.openshift-logging.svc.cluster.local
        pods:
        - logging-loki-distributor-grpc.openshift-logging.svc.cluster.local
      queryFrontend:
        service: logging-loki-query-frontend-http.openshift-logging.svc.cluster.local
        pods:
        - logging-loki-query-frontend-grpc.openshift-logging.svc.cluster.local
      tls:
        certFile: /etc/loki/tls/tls.crt
        keyFile: /etc/loki/tls/tls.key
        caFile: /etc/loki/tls/ca.crt
      queryTimeoutSeconds: 180
    openshift:
      adminGroups: []
      apiServer: "https://kubernetes.default.svc"
      caFile: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
      tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
---
apiVersion: v1
kind: Service
metadata:
  name: logging-loki-gateway-http
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: logging-loki-gateway-http
spec:
  selector:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logging-loki-distributor
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logging-loki-ingester
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logging-loki-querier
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logging-loki-query-frontend
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logging-loki-index-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: logging-loki-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logging-loki-distributor
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: distributor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: distributor
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: distributor
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        zonestack.io/internal-ca-digest: "1746214455bd36d12a867dc5e08646fb25c5962867cabd32b5b3ad68f26683f4"
    spec:
      serviceAccountName: logging-loki-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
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
        - name: probes
          containerPort: 3101
          protocol: TCP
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
          name: logging-loki-config-2267dd2bc1
      - name: runtime-config
        configMap:
          name: logging-loki-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logging-loki-distributor-internal-tls
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logging-loki-ingester
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
  annotations:
    zonestack.io/desired-replicas: "1"
    zonestack.io/max-unavailable: "33%"
    zonestack.io/min-time-between-zone-downscales: "12h"
    zonestack.io/replication-factor: "1"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: logging-loki-ingester-grpc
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
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
        zonestack.io/internal-ca-digest: "1746214455bd36d12a867dc5e08646fb25c5962867cabd32b5b3ad68f26683f4"
        zonestack.io/restart-grace-seconds: "60"
        zonestack.io/secret-digest: "19c45deec50db8cbbf52067d03af33d04c0ec3d1dac05915ff369471cecaef60"
    spec:
      serviceAccountName: logging-loki-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 600
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
                  app.kubernetes.io/managed-by: zonestack
                  app.kubernetes.io/name: loki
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
          name: logging-loki-config-2267dd2bc1
      - name: runtime-config
        configMap:
          name: logging-loki-runtime-config
      - name: tmp
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logging-loki-ingester-internal-tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logging-loki-querier
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: querier
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: querier
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: querier
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        zonestack.io/internal-ca-digest: "1746214455bd36d12a867dc5e08646fb25c5962867cabd32b5b3ad68f26683f4"
        zonestack.io/secret-digest: "19c45deec50db8cbbf52067d03af33d04c0ec3d1dac05915ff369471cecaef60"
    spec:
      serviceAccountName: logging-loki-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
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
          name: logging-loki-config-2267dd2bc1
      - name: runtime-config
        configMap:
          name: logging-loki-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logging-loki-querier-internal-tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logging-loki-query-frontend
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: query-frontend
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: query-frontend
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  template:
    metadata:
      labels:
        app.kubernetes.io/component: query-frontend
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp,data
        zonestack.io/internal-ca-digest: "1746214455bd36d12a867dc5e08646fb25c5962867cabd32b5b3ad68f26683f4"
    spec:
      serviceAccountName: logging-loki-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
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
        - name: probes
          containerPort: 3101
          protocol: TCP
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
          name: logging-loki-config-2267dd2bc1
      - name: runtime-config
        configMap:
          name: logging-loki-runtime-config
      - name: tmp
        emptyDir: {}
      - name: data
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logging-loki-query-frontend-internal-tls
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logging-loki-index-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: index-gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: index-gateway
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: logging-loki-index-gateway-grpc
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
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
        zonestack.io/internal-ca-digest: "1746214455bd36d12a867dc5e08646fb25c5962867cabd32b5b3ad68f26683f4"
        zonestack.io/secret-digest: "19c45deec50db8cbbf52067d03af33d04c0ec3d1dac05915ff369471cecaef60"
    spec:
      serviceAccountName: logging-loki-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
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
              name: logging-loki-store-check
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
          name: logging-loki-config-2267dd2bc1
      - name: runtime-config
        configMap:
          name: logging-loki-runtime-config
      - name: tmp
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logging-loki-index-gateway-internal-tls
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logging-loki-compactor
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: logging-loki
      app.kubernetes.io/managed-by: zonestack
      app.kubernetes.io/name: loki
  serviceName: logging-loki-compactor-grpc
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
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
        loki.grafana.com/gossip: "true"
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
        zonestack.io/internal-ca-digest: "1746214455bd36d12a867dc5e08646fb25c5962867cabd32b5b3ad68f26683f4"
        zonestack.io/secret-digest: "19c45deec50db8cbbf52067d03af33d04c0ec3d1dac05915ff369471cecaef60"
    spec:
      serviceAccountName: logging-loki-loki
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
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
          name: logging-loki-config-2267dd2bc1
      - name: runtime-config
        configMap:
          name: logging-loki-runtime-config
      - name: tmp
        emptyDir: {}
      - name: internal-tls
        secret:
          secretName: logging-loki-compactor-internal-tls
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: logging-loki-gateway
  namespace: openshift-logging
  labels:
    app.kubernetes.io/component: gateway
    app.kubernetes.io/instance: logging-loki
    app.kubernetes.io/managed-by: zonestack
    app.kubernetes.io/name: loki
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
      app.kubernetes.io/instance: logging-loki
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
        app.kubernetes.io/instance: logging-loki
        app.kubernetes.io/managed-by: zonestack
        app.kubernetes.io/name: loki
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
    spec:
      serviceAccountName: logging-loki-gateway
      automountServiceAccountToken: true
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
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
                  app.kubernetes.io/instance: logging-loki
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
            app.kubernetes.io/instance: logging-loki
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
        - name: tls
          mountPath: /etc/gateway/tls
          readOnly: true
        - name: internal-tls
          mountPath: /etc/loki/tls
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: logging-loki-gateway
      - name: tmp
        emptyDir: {}
      - name: tls
        projected:
          sources:
          - secret:
              items:
              - key: tls.crt
                path: tls.crt
              name: logging-loki-gateway-http
          - secret:
              items:
              - key: tls.key
                path: tls.key
              name: logging-loki-gateway-http
      - name: internal-tls
        secret:
          secretName: logging-loki-gateway-internal-tls
