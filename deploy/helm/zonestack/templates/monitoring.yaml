{{- /* Written by bundle/generate. Do not edit. */}}
{{- if $.Values.monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: zonestack
  labels: {{ merge ($.Values.monitoring.labels | default dict | deepCopy) (dict "app.kubernetes.io/name" "zonestack") | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: zonestack
  podMetricsEndpoints:
  - port: http
    honorLabels: true
{{- end }}
{{- if $.Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: zonestack
  labels: {{ merge ($.Values.monitoring.labels | default dict | deepCopy) (dict "app.kubernetes.io/name" "zonestack") | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  groups:
  - name: zonestack
    rules:
    - alert: ZonestackNoLeader
      expr: "absent(zonestack_leader == 1)"
      for: "5m"
      labels:
        severity: critical
      annotations:
        summary: "No zonestack replica leads, so no stack or rollout makes progress."
    - alert: ZonestackZonesDown
      expr: "max by (namespace, group) (zonestack_group_zones_down) >= 2"
      for: "5m"
      labels:
        severity: critical
      annotations:
        summary: "{{`{{`}} $labels.namespace }}/{{`{{`}} $labels.group }} has pods down in {{`{{`}} $value }} zones."
    - alert: ZonestackCertificateExpiring
      expr: "min(zonestack_certificate_expiry_timestamp_seconds > 0) - time() < 7 * 86400"
      for: "15m"
      labels:
        severity: critical
      annotations:
        summary: "The webhook certificate expires in {{`{{`}} $value | humanizeDuration }}."
    - alert: ZonestackZoneLost
      expr: "max by (namespace, stack) (zonestack_stack_condition{condition=\"ZoneLost\"}) == 1"
      for: "2m"
      labels:
        severity: critical
      annotations:
        summary: "Stack {{`{{`}} $labels.namespace }}/{{`{{`}} $labels.stack }} has lost a zone."
    - alert: ZonestackStoreFailing
      expr: "max by (namespace, stack) (zonestack_stack_condition{condition=\"StoreFailing\"}) == 1"
      for: "5m"
      labels:
        severity: critical
      annotations:
        summary: "The object store of {{`{{`}} $labels.namespace }}/{{`{{`}} $labels.stack }} refuses writes."
    - alert: ZonestackWebhookUnreachable
      expr: "max(zonestack_webhook_unreachable) == 1"
      for: "5m"
      labels:
        severity: critical
      annotations:
        summary: "The API server cannot reach the webhooks, so drains and downscales fail."
    - alert: ZonestackStackDegraded
      expr: "max by (namespace, stack) (zonestack_stack_condition{condition=\"Degraded\"}) == 1"
      for: "15m"
      labels:
        severity: warning
      annotations:
        summary: "Stack {{`{{`}} $labels.namespace }}/{{`{{`}} $labels.stack }} is degraded."
    - alert: ZonestackDisruptionHeld
      expr: "max by (namespace, group, action) (zonestack_group_held{reason!~\"Paused|TooSoon\"}) == 1"
      for: "30m"
      labels:
        severity: warning
      annotations:
        summary: "A {{`{{`}} $labels.action }} of {{`{{`}} $labels.namespace }}/{{`{{`}} $labels.group }} is held."
    - alert: ZonestackPodsWithoutZone
      expr: "max(zonestack_pods_without_zone) > 0"
      for: "5m"
      labels:
        severity: warning
      annotations:
        summary: "{{`{{`}} $value }} zone-aware pods are on a node and have no zone."
    - alert: ZonestackZoneMismatch
      expr: "max(zonestack_pods_zone_mismatch) > 0"
      for: "15m"
      labels:
        severity: warning
      annotations:
        summary: "{{`{{`}} $value }} pods carry another zone than their node now has."
    - alert: ZonestackWebhookSlow
      expr: "histogram_quantile(0.99, sum by (webhook, le) (rate(zonestack_webhook_duration_seconds_bucket[5m]))) > 1"
      for: "15m"
      labels:
        severity: warning
      annotations:
        summary: "1% of calls to the {{`{{`}} $labels.webhook }} webhook take over a second."
    - alert: ZonestackReconcileErrors
      expr: "sum by (controller) (rate(zonestack_reconcile_errors_total[10m])) > 0"
      for: "20m"
      labels:
        severity: warning
      annotations:
        summary: "The {{`{{`}} $labels.controller }} controller keeps failing."
    - alert: ZonestackRulesNotDelivered
      expr: "max by (namespace, stack, state) (zonestack_rule_resources{state=~\"invalid|pending\"}) > 0"
      for: "15m"
      labels:
        severity: warning
      annotations:
        summary: "{{`{{`}} $value }} of the rule resources of {{`{{`}} $labels.namespace }}/{{`{{`}} $labels.stack }} are {{`{{`}} $labels.state }}."
{{- end }}
{{- if $.Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: zonestack-dashboard
  labels: {{ merge ($.Values.monitoring.labels | default dict | deepCopy) (dict "app.kubernetes.io/name" "zonestack" "grafana_dashboard" "1") | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
data:
  zonestack.json: |
    {
      "uid": "zonestack-zones",
      "title": "Loki by zone (zonestack)",
      "tags": ["loki", "zonestack"],
      "schemaVersion": 39,
      "graphTooltip": 1,
      "refresh": "1m",
      "time": {"from": "now-3h", "to": "now"},
      "templating": {
        "list": [
          {"name": "datasource", "type": "datasource", "query": "prometheus"},
          {
            "name": "namespace", "type": "query", "refresh": 2, "sort": 1,
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "query": "label_values(up{stack=~\".+\", component=\"ingester\"}, namespace)"
          },
          {
            "name": "stack", "type": "query", "refresh": 2, "sort": 1,
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "query": "label_values(up{namespace=\"$namespace\", component=\"ingester\"}, stack)"
          },
          {
            "name": "zone", "type": "query", "refresh": 2, "sort": 1, "multi": true, "includeAll": true, "allValue": ".*", "current": {"text": "All", "value": "$__all"},
            "datasource": {"type": "prometheus", "uid": "${datasource}"},
            "query": "label_values(up{namespace=\"$namespace\", stack=\"$stack\"}, zone)"
          }
        ]
      },
      "panels": [
        {"id": 1, "type": "row", "title": "Zones", "gridPos": {"x": 0, "y": 0, "w": 24, "h": 1}},
        {
          "id": 2, "type": "timeseries", "title": "Active ingesters in the ring",
          "gridPos": {"x": 0, "y": 1, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}exported_zone}}",
            "expr": "min by (exported_zone) (loki_ring_zone_members{namespace=\"$namespace\", stack=\"$stack\", component=\"distributor\", name=\"ingester\", state=\"ACTIVE\", exported_zone=~\"$zone\"})"
          }]
        },
        {
          "id": 3, "type": "timeseries", "title": "Unhealthy ingesters in the ring",
          "gridPos": {"x": 8, "y": 1, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}exported_zone}}",
            "expr": "max by (exported_zone) (loki_ring_zone_members{namespace=\"$namespace\", stack=\"$stack\", component=\"distributor\", name=\"ingester\", state=\"Unhealthy\", exported_zone=~\"$zone\"})"
          }]
        },
        {
          "id": 4, "type": "timeseries", "title": "Pods that answer scrapes",
          "gridPos": {"x": 16, "y": 1, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}component}}",
            "expr": "sum by (zone, component) (up{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"})"
          }]
        },
        {"id": 5, "type": "row", "title": "Pushes", "gridPos": {"x": 0, "y": 9, "w": 24, "h": 1}},
        {
          "id": 6, "type": "timeseries", "title": "Pushes",
          "gridPos": {"x": 0, "y": 10, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}status_code}}",
            "expr": "sum by (zone, status_code) (rate(loki_request_duration_seconds_count{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"distributor\", route=~\"loki_api_v1_push|otlp_v1_logs\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 7, "type": "timeseries", "title": "Time of a push, 99th percentile",
          "gridPos": {"x": 8, "y": 10, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "histogram_quantile(0.99, sum by (zone, le) (rate(loki_request_duration_seconds_bucket{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"distributor\", route=~\"loki_api_v1_push|otlp_v1_logs\"}[$__rate_interval])))"
          }]
        },
        {
          "id": 8, "type": "timeseries", "title": "Bytes received",
          "gridPos": {"x": 16, "y": 10, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "Bps", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (rate(loki_distributor_bytes_received_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 9, "type": "timeseries", "title": "Lines discarded",
          "gridPos": {"x": 0, "y": 18, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "cps", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}reason}}",
            "expr": "sum by (zone, reason) (rate(loki_discarded_samples_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 10, "type": "timeseries", "title": "Time of a write in the ingester, 99th percentile",
          "gridPos": {"x": 8, "y": 18, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "histogram_quantile(0.99, sum by (zone, le) (rate(loki_request_duration_seconds_bucket{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"ingester\", route=\"/logproto.Pusher/Push\"}[$__rate_interval])))"
          }]
        },
        {
          "id": 11, "type": "timeseries", "title": "Streams in memory",
          "gridPos": {"x": 16, "y": 18, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (loki_ingester_memory_streams{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"})"
          }]
        },
        {"id": 12, "type": "row", "title": "Storage", "gridPos": {"x": 0, "y": 26, "w": 24, "h": 1}},
        {
          "id": 13, "type": "timeseries", "title": "Flushes",
          "gridPos": {"x": 0, "y": 27, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (rate(loki_ingester_chunks_flush_requests_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"ingester\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 14, "type": "timeseries", "title": "Failed flushes",
          "gridPos": {"x": 8, "y": 27, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (rate(loki_ingester_chunks_flush_failures_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"ingester\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 15, "type": "timeseries", "title": "Fullest ingester volume",
          "gridPos": {"x": 16, "y": 27, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "percentunit", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "max by (zone) (loki_ingester_wal_disk_usage_percent{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"ingester\"})"
          }]
        },
        {"id": 16, "type": "row", "title": "Queries", "gridPos": {"x": 0, "y": 35, "w": 24, "h": 1}},
        {
          "id": 17, "type": "timeseries", "title": "Queries",
          "gridPos": {"x": 0, "y": 36, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}status_code}}",
            "expr": "sum by (zone, status_code) (rate(loki_request_duration_seconds_count{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"query-frontend\", route=~\"loki_api_v1_.+\", route!=\"loki_api_v1_status_buildinfo\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 18, "type": "timeseries", "title": "Time of a query, 90th percentile",
          "gridPos": {"x": 12, "y": 36, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "histogram_quantile(0.9, sum by (zone, le) (rate(loki_request_duration_seconds_bucket{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", component=\"query-frontend\", route=~\"loki_api_v1_query|loki_api_v1_query_range\"}[$__rate_interval])))"
          }]
        },
        {"id": 19, "type": "row", "title": "Gateway", "gridPos": {"x": 0, "y": 44, "w": 24, "h": 1}},
        {
          "id": 20, "type": "timeseries", "title": "Requests",
          "gridPos": {"x": 0, "y": 45, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}code}}",
            "expr": "sum by (zone, code) (rate(zonestack_gateway_requests_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 21, "type": "timeseries", "title": "Time of a push through the gateway, 99th percentile",
          "gridPos": {"x": 12, "y": 45, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "histogram_quantile(0.99, sum by (zone, le) (rate(zonestack_gateway_request_duration_seconds_bucket{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\", route=~\"push|otlp\"}[$__rate_interval])))"
          }]
        },
        {"id": 22, "type": "row", "title": "Ruler", "gridPos": {"x": 0, "y": 53, "w": 24, "h": 1}},
        {
          "id": 23, "type": "timeseries", "title": "Evaluations",
          "gridPos": {"x": 0, "y": 54, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (rate(loki_prometheus_rule_evaluations_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 24, "type": "timeseries", "title": "Failed evaluations",
          "gridPos": {"x": 8, "y": 54, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (rate(loki_prometheus_rule_evaluation_failures_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 25, "type": "timeseries", "title": "Dropped notifications",
          "gridPos": {"x": 16, "y": 54, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}}",
            "expr": "sum by (zone) (rate(loki_prometheus_notifications_dropped_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {"id": 26, "type": "row", "title": "Loki's processes", "gridPos": {"x": 0, "y": 62, "w": 24, "h": 1}},
        {
          "id": 27, "type": "timeseries", "title": "Processor cores",
          "gridPos": {"x": 0, "y": 63, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "short", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}component}}",
            "expr": "sum by (zone, component) (rate(process_cpu_seconds_total{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"}[$__rate_interval]))"
          }]
        },
        {
          "id": 28, "type": "timeseries", "title": "Resident memory",
          "gridPos": {"x": 12, "y": 63, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "fieldConfig": {"defaults": {"unit": "bytes", "min": 0}, "overrides": []},
          "targets": [{
            "refId": "A", "legendFormat": "{{`{{`}}zone}} {{`{{`}}component}}",
            "expr": "sum by (zone, component) (process_resident_memory_bytes{namespace=\"$namespace\", stack=\"$stack\", zone=~\"$zone\"})"
          }]
        }
      ]
    }
{{- end }}
