# Cases for `promtool test rules`, for the stack obs/logs with three zones. AlertsTest runs them.
# All is well for 40 minutes, and then the trouble starts.
rule_files: [rules.yaml]
evaluation_interval: 5m
tests:
  - name: ZonestackIngestersNotScraped
    interval: 1m
    input_series:
      - series: up{namespace="obs", stack="logs", component="ingester"}
        values: 1x40 stale
      - series: up{namespace="obs", stack="logs", component="querier"}
        values: 1x90
      - series: up{namespace="other", stack="logs", component="ingester"}
        values: 1x90
    alert_rule_test:
      - {alertname: ZonestackIngestersNotScraped, eval_time: 40m}
      - alertname: ZonestackIngestersNotScraped
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, component: ingester}
            exp_annotations: {summary: "Prometheus finds no ingester of logs."}
  - name: ZonestackScrapesFailing
    interval: 1m
    input_series:
      - series: up{namespace="obs", stack="logs", component="querier", zone="a"}
        values: 1x30 0x9 0x50
      - series: up{namespace="obs", stack="logs", component="querier", zone="b"}
        values: 1x90
      - series: up{namespace="obs", stack="other", component="querier"}
        values: 0x90
    alert_rule_test:
      - {alertname: ZonestackScrapesFailing, eval_time: 40m}
      - alertname: ZonestackScrapesFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, component: querier, zone: a}
            exp_annotations: {summary: "Scrapes fail for 1 of the querier pods of logs."}
  - name: ZonestackPushErrors
    interval: 1m
    input_series:
      - series: loki_request_duration_seconds_count{namespace="obs", stack="logs", component="distributor", route="loki_api_v1_push", status_code="204"}
        values: 0+540x90
      - series: loki_request_duration_seconds_count{namespace="obs", stack="logs", component="distributor", route="loki_api_v1_push", status_code="500"}
        values: 0+1x40 100+60x50
    alert_rule_test:
      - {alertname: ZonestackPushErrors, eval_time: 40m}
      - alertname: ZonestackPushErrors
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs}
            exp_annotations: {summary: "10% of the pushes to logs fail."}
  - name: ZonestackQueryErrors
    interval: 1m
    input_series:
      - series: loki_request_duration_seconds_count{namespace="obs", stack="logs", component="query-frontend", route="loki_api_v1_query_range", status_code="200"}
        values: 0+60x90
      - series: loki_request_duration_seconds_count{namespace="obs", stack="logs", component="query-frontend", route="loki_api_v1_query_range", status_code="500"}
        values: 0+1x40 100+60x50
      - series: loki_request_duration_seconds_count{namespace="obs", stack="logs", component="query-frontend", route="loki_api_v1_status_buildinfo", status_code="200"}
        values: 0+6000x90
    alert_rule_test:
      - {alertname: ZonestackQueryErrors, eval_time: 40m}
      - alertname: ZonestackQueryErrors
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs}
            exp_annotations: {summary: "50% of the queries to logs fail."}
  - name: ZonestackPushesSlow
    interval: 1m
    input_series:
      - series: loki_request_duration_seconds_bucket{namespace="obs", stack="logs", component="distributor", route="loki_api_v1_push", zone="a", le="0.5"}
        values: 0+60x40 2400x50
      - series: loki_request_duration_seconds_bucket{namespace="obs", stack="logs", component="distributor", route="loki_api_v1_push", zone="a", le="5"}
        values: 0+60x90
      - series: loki_request_duration_seconds_bucket{namespace="obs", stack="logs", component="distributor", route="loki_api_v1_push", zone="a", le="+Inf"}
        values: 0+60x90
    alert_rule_test:
      - {alertname: ZonestackPushesSlow, eval_time: 40m}
      - alertname: ZonestackPushesSlow
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, zone: a}
            exp_annotations: {summary: "1% of the pushes to logs take over a second."}
  - name: ZonestackQueriesSlow
    interval: 1m
    input_series:
      - series: loki_request_duration_seconds_bucket{namespace="obs", stack="logs", component="query-frontend", route="loki_api_v1_query_range", le="25"}
        values: 0+60x40 2400x50
      - series: loki_request_duration_seconds_bucket{namespace="obs", stack="logs", component="query-frontend", route="loki_api_v1_query_range", le="50"}
        values: 0+60x90
      - series: loki_request_duration_seconds_bucket{namespace="obs", stack="logs", component="query-frontend", route="loki_api_v1_query_range", le="+Inf"}
        values: 0+60x90
    alert_rule_test:
      - {alertname: ZonestackQueriesSlow, eval_time: 40m}
      - alertname: ZonestackQueriesSlow
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs}
            exp_annotations: {summary: "10% of the queries to logs take over 25 seconds."}
  - name: ZonestackLinesDiscarded
    interval: 1m
    input_series:
      - series: loki_discarded_samples_total{namespace="obs", stack="logs", tenant="shop", reason="rate_limited"}
        values: 0x30 9x9 60+60x50
    alert_rule_test:
      - {alertname: ZonestackLinesDiscarded, eval_time: 40m}
      - alertname: ZonestackLinesDiscarded
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, tenant: shop, reason: rate_limited}
            exp_annotations: {summary: "logs keeps refusing lines of shop: rate_limited."}
  - name: ZonestackPanics
    interval: 1m
    input_series:
      - series: loki_panic_total{namespace="obs", stack="logs", component="querier"}
        values: 1x40 2x50
    alert_rule_test:
      - {alertname: ZonestackPanics, eval_time: 40m}
      - alertname: ZonestackPanics
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, component: querier}
            exp_annotations: {summary: "A request made the querier of logs panic."}
  - name: ZonestackFlushesFailing
    interval: 1m
    input_series:
      - series: loki_ingester_chunks_flush_requests_total{namespace="obs", stack="logs", zone="a"}
        values: 0+120x90
      - series: loki_ingester_chunks_flush_failures_total{namespace="obs", stack="logs", zone="a"}
        values: 0+1x40 100+60x50
    alert_rule_test:
      - {alertname: ZonestackFlushesFailing, eval_time: 40m}
      - alertname: ZonestackFlushesFailing
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs, zone: a}
            exp_annotations: {summary: "50% of the flushes of logs fail."}
  - name: ZonestackIngesterVolumeFilling
    interval: 1m
    input_series:
      - series: loki_ingester_wal_disk_usage_percent{namespace="obs", stack="logs", component="ingester", zone="a", pod="logs-ingester-0"}
        values: 0.7x40 0.85x50
    alert_rule_test:
      - {alertname: ZonestackIngesterVolumeFilling, eval_time: 40m}
      - alertname: ZonestackIngesterVolumeFilling
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs, zone: a, pod: logs-ingester-0}
            exp_annotations: {summary: "The volume of logs-ingester-0 is 85% full."}
  - name: ZonestackRingMembersUnhealthy
    interval: 1m
    input_series:
      - series: loki_ring_members{namespace="obs", stack="logs", component="distributor", name="ingester", state="Unhealthy"}
        values: 0x40 1x50
    alert_rule_test:
      - {alertname: ZonestackRingMembersUnhealthy, eval_time: 40m}
      - alertname: ZonestackRingMembersUnhealthy
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs}
            exp_annotations: {summary: "1 of the ingesters in the ring of logs are unhealthy."}
  - name: ZonestackRingZoneMissing
    interval: 1m
    input_series:
      - series: loki_ring_zone_members{namespace="obs", stack="logs", component="distributor", pod="d-0", name="ingester", exported_zone="a", state="ACTIVE"}
        values: 2x90
      - series: loki_ring_zone_members{namespace="obs", stack="logs", component="distributor", pod="d-0", name="ingester", exported_zone="b", state="ACTIVE"}
        values: 2x90
      - series: loki_ring_zone_members{namespace="obs", stack="logs", component="distributor", pod="d-0", name="ingester", exported_zone="c", state="ACTIVE"}
        values: 2x20 1x19 0x50
      - series: loki_ring_zone_members{namespace="obs", stack="logs", component="distributor", pod="d-1", name="ingester", exported_zone="a", state="ACTIVE"}
        values: 2x90
      - series: loki_ring_zone_members{namespace="obs", stack="logs", component="distributor", pod="d-1", name="ingester", exported_zone="b", state="ACTIVE"}
        values: 2x90
      - series: loki_ring_zone_members{namespace="obs", stack="logs", component="distributor", pod="d-1", name="ingester", exported_zone="c", state="ACTIVE"}
        values: 2x90
    alert_rule_test:
      - {alertname: ZonestackRingZoneMissing, eval_time: 40m}
      - alertname: ZonestackRingZoneMissing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs}
            exp_annotations: {summary: "The ring of logs has active ingesters in only 2 of its zones."}
  - name: ZonestackGatewayErrors
    interval: 1m
    input_series:
      - series: zonestack_gateway_requests_total{namespace="obs", stack="logs", route="push", code="200"}
        values: 0+60x90
      - series: zonestack_gateway_requests_total{namespace="obs", stack="logs", route="push", code="502"}
        values: 0+1x40 100+60x50
    alert_rule_test:
      - {alertname: ZonestackGatewayErrors, eval_time: 40m}
      - alertname: ZonestackGatewayErrors
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs, route: push}
            exp_annotations: {summary: "The gateway of logs fails 50% of push requests."}
  - name: ZonestackGatewayConfigRejected
    interval: 1m
    input_series:
      - series: zonestack_gateway_config_last_reload_successful{namespace="obs", stack="logs", pod="g-0"}
        values: 1x40 0x50
      - series: zonestack_gateway_config_last_reload_successful{namespace="obs", stack="logs", pod="g-1"}
        values: 1x90
    alert_rule_test:
      - {alertname: ZonestackGatewayConfigRejected, eval_time: 40m}
      - alertname: ZonestackGatewayConfigRejected
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs}
            exp_annotations: {summary: "The gateway of logs cannot load its new configuration."}
  - name: ZonestackRuleEvaluationsFailing
    interval: 1m
    input_series:
      - series: loki_prometheus_rule_evaluation_failures_total{namespace="obs", stack="logs", user="shop", rule_group="web"}
        values: 0x27 1x12 2+1x50
    alert_rule_test:
      - {alertname: ZonestackRuleEvaluationsFailing, eval_time: 40m}
      - alertname: ZonestackRuleEvaluationsFailing
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, user: shop, rule_group: web}
            exp_annotations: {summary: "Rules of shop keep failing in logs."}
  - name: ZonestackNotificationsFailing
    interval: 1m
    input_series:
      - series: loki_prometheus_notifications_dropped_total{namespace="obs", stack="logs", user="shop"}
        values: 0x30 1x9 2+1x50
    alert_rule_test:
      - {alertname: ZonestackNotificationsFailing, eval_time: 40m}
      - alertname: ZonestackNotificationsFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs, user: shop}
            exp_annotations: {summary: "Alerts of shop in logs do not reach an Alertmanager."}
