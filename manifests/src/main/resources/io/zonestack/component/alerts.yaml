# The alerts of one stack. $STACK becomes the matchers of its series, and $ZONES the number of zones
# that should have ingesters. Each alert has an entry in docs/runbook.md, and a case in
# deploy/monitoring/test/stack.yaml.
groups:
  - name: scrapes
    rules:
      - alert: ZonestackIngestersNotScraped
        expr: absent(up{$STACK, component="ingester"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Prometheus finds no ingester of {{ $labels.stack }}."
      - alert: ZonestackScrapesFailing
        expr: count by (namespace, stack, component, zone) (up{$STACK} == 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Scrapes fail for {{ $value }} of the {{ $labels.component }} pods of {{ $labels.stack }}."
  - name: requests
    rules:
      - alert: ZonestackPushErrors
        expr: >-
          sum by (namespace, stack) (rate(loki_request_duration_seconds_count{$STACK,
          component="distributor", route=~"loki_api_v1_push|otlp_v1_logs", status_code=~"5.."}[5m]))
          / sum by (namespace, stack) (rate(loki_request_duration_seconds_count{$STACK,
          component="distributor", route=~"loki_api_v1_push|otlp_v1_logs"}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the pushes to {{ $labels.stack }} fail."
      - alert: ZonestackQueryErrors
        expr: >-
          sum by (namespace, stack) (rate(loki_request_duration_seconds_count{$STACK,
          component="query-frontend", route=~"loki_api_v1_.+", status_code=~"5.."}[5m]))
          / sum by (namespace, stack) (rate(loki_request_duration_seconds_count{$STACK,
          component="query-frontend", route=~"loki_api_v1_.+",
          route!="loki_api_v1_status_buildinfo"}[5m])) > 0.1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the queries to {{ $labels.stack }} fail."
      - alert: ZonestackPushesSlow
        expr: >-
          histogram_quantile(0.99, sum by (namespace, stack, zone, le)
          (rate(loki_request_duration_seconds_bucket{$STACK,
          component="distributor", route=~"loki_api_v1_push|otlp_v1_logs"}[5m]))) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "1% of the pushes to {{ $labels.stack }} take over a second."
      - alert: ZonestackQueriesSlow
        expr: >-
          histogram_quantile(0.9, sum by (namespace, stack, le)
          (rate(loki_request_duration_seconds_bucket{$STACK,
          component="query-frontend", route=~"loki_api_v1_query|loki_api_v1_query_range"}[5m]))) > 25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "10% of the queries to {{ $labels.stack }} take over 25 seconds."
      - alert: ZonestackLinesDiscarded
        expr: >-
          sum by (namespace, stack, tenant, reason) (rate(loki_discarded_samples_total{$STACK}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stack }} keeps refusing lines of {{ $labels.tenant }}: {{ $labels.reason }}."
      - alert: ZonestackPanics
        expr: sum by (namespace, stack, component) (increase(loki_panic_total{$STACK}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A request made the {{ $labels.component }} of {{ $labels.stack }} panic."
  - name: ingesters
    rules:
      - alert: ZonestackFlushesFailing
        expr: >-
          sum by (namespace, stack, zone) (rate(loki_ingester_chunks_flush_failures_total{$STACK}[10m]))
          / sum by (namespace, stack, zone) (rate(loki_ingester_chunks_flush_requests_total{$STACK}[10m]))
          > 0.25
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the flushes of {{ $labels.stack }} fail."
      # Despite its name, the metric runs from 0 to 1. At 0.9 the ingester refuses pushes.
      - alert: ZonestackIngesterVolumeFilling
        expr: >-
          max by (namespace, stack, zone, pod)
          (loki_ingester_wal_disk_usage_percent{$STACK, component="ingester"}) > 0.8
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The volume of {{ $labels.pod }} is {{ $value | humanizePercentage }} full."
      - alert: ZonestackRingMembersUnhealthy
        expr: >-
          max by (namespace, stack)
          (loki_ring_members{$STACK, component="distributor", name="ingester", state="Unhealthy"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of the ingesters in the ring of {{ $labels.stack }} are unhealthy."
      # Each distributor has its own view of the ring, and the worst one counts.
      - alert: ZonestackRingZoneMissing
        expr: >-
          min by (namespace, stack) (sum by (namespace, stack, pod)
          (loki_ring_zone_members{$STACK, component="distributor", name="ingester", state="ACTIVE"}
          > bool 0)) < $ZONES
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The ring of {{ $labels.stack }} has active ingesters in only {{ $value }} of its zones."
  - name: gateway
    rules:
      - alert: ZonestackGatewayErrors
        expr: >-
          sum by (namespace, stack, route) (rate(zonestack_gateway_requests_total{$STACK, code=~"5.."}[5m]))
          / sum by (namespace, stack, route) (rate(zonestack_gateway_requests_total{$STACK}[5m])) > 0.1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The gateway of {{ $labels.stack }} fails {{ $value | humanizePercentage }} of {{ $labels.route }} requests."
      - alert: ZonestackGatewayConfigRejected
        expr: min by (namespace, stack) (zonestack_gateway_config_last_reload_successful{$STACK}) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The gateway of {{ $labels.stack }} cannot load its new configuration."
  - name: ruler
    rules:
      - alert: ZonestackRuleEvaluationsFailing
        expr: >-
          sum by (namespace, stack, user, rule_group)
          (rate(loki_prometheus_rule_evaluation_failures_total{$STACK}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Rules of {{ $labels.user }} keep failing in {{ $labels.stack }}."
      - alert: ZonestackNotificationsFailing
        expr: >-
          sum by (namespace, stack, user)
          (rate(loki_prometheus_notifications_dropped_total{$STACK}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Alerts of {{ $labels.user }} in {{ $labels.stack }} do not reach an Alertmanager."
