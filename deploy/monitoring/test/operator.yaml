# Cases for `promtool test rules`, for ../alerts.yaml. AlertsTest runs them.
# All is well for 40 minutes, and then the trouble starts.
rule_files: [rules.yaml]
evaluation_interval: 5m
tests:
  - name: ZonestackNoLeader
    interval: 1m
    input_series:
      - series: zonestack_leader{pod="a"}
        values: 1x40 0x50
      - series: zonestack_leader{pod="b"}
        values: 0x90
    alert_rule_test:
      - {alertname: ZonestackNoLeader, eval_time: 40m}
      - alertname: ZonestackNoLeader
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No zonestack replica leads, so no stack or rollout makes progress."}
  - name: ZonestackZonesDown
    interval: 1m
    input_series:
      - series: zonestack_group_zones_down{namespace="obs", group="stack/logs"}
        values: 1x40 2x50
    alert_rule_test:
      - {alertname: ZonestackZonesDown, eval_time: 40m}
      - alertname: ZonestackZonesDown
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, group: stack/logs}
            exp_annotations: {summary: "obs/stack/logs has pods down in 2 zones."}
  - name: ZonestackCertificateExpiring
    interval: 1m
    input_series:
      - series: zonestack_certificate_expiry_timestamp_seconds{pod="a"}
        values: 9000000x40 90000x50
      - series: zonestack_certificate_expiry_timestamp_seconds{pod="b"}
        values: 0x90
    alert_rule_test:
      - {alertname: ZonestackCertificateExpiring, eval_time: 40m}
      - alertname: ZonestackCertificateExpiring
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The webhook certificate expires in 1d 0h 0m 0s."}
  - name: ZonestackZoneLost
    interval: 1m
    input_series:
      - series: zonestack_stack_condition{namespace="obs", stack="logs", condition="ZoneLost"}
        values: 0x40 1x50
      - series: zonestack_stack_condition{namespace="obs", stack="logs", condition="Degraded"}
        values: 1x90
    alert_rule_test:
      - {alertname: ZonestackZoneLost, eval_time: 40m}
      - alertname: ZonestackZoneLost
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs}
            exp_annotations: {summary: "Stack obs/logs has lost a zone."}
  - name: ZonestackStoreFailing
    interval: 1m
    input_series:
      - series: zonestack_stack_condition{namespace="obs", stack="logs", condition="StoreFailing"}
        values: 0x40 1x50
      - series: zonestack_stack_condition{namespace="obs", stack="logs", condition="Degraded"}
        values: 1x90
    alert_rule_test:
      - {alertname: ZonestackStoreFailing, eval_time: 40m}
      - alertname: ZonestackStoreFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: obs, stack: logs}
            exp_annotations: {summary: "The object store of obs/logs refuses writes."}
  - name: ZonestackWebhookUnreachable
    interval: 1m
    input_series:
      - series: zonestack_webhook_unreachable
        values: 0x40 1x50
    alert_rule_test:
      - {alertname: ZonestackWebhookUnreachable, eval_time: 40m}
      - alertname: ZonestackWebhookUnreachable
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The API server cannot reach the webhooks, so drains and downscales fail."}
  - name: ZonestackStackDegraded
    interval: 1m
    input_series:
      - series: zonestack_stack_condition{namespace="obs", stack="logs", condition="Degraded"}
        values: 0x40 1x50
      - series: zonestack_stack_condition{namespace="obs", stack="logs", condition="ZoneLost"}
        values: 1x90
    alert_rule_test:
      - {alertname: ZonestackStackDegraded, eval_time: 40m}
      - alertname: ZonestackStackDegraded
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs}
            exp_annotations: {summary: "Stack obs/logs is degraded."}
  - name: ZonestackDisruptionHeld
    interval: 1m
    input_series:
      - series: zonestack_group_held{namespace="obs", group="stack/logs", action="rollout", reason="Paused"}
        values: 1x40 stale
      - series: zonestack_group_held{namespace="obs", group="stack/logs", action="downscale", reason="TooSoon"}
        values: 1x90
      - series: zonestack_group_held{namespace="obs", group="stack/logs", action="rollout", reason="OtherZoneShort"}
        values: _x41 1x50
    alert_rule_test:
      - {alertname: ZonestackDisruptionHeld, eval_time: 40m}
      - alertname: ZonestackDisruptionHeld
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, group: stack/logs, action: rollout}
            exp_annotations: {summary: "A rollout of obs/stack/logs is held."}
  - name: ZonestackPodsWithoutZone
    interval: 1m
    input_series:
      - series: zonestack_pods_without_zone
        values: 0x40 2x50
    alert_rule_test:
      - {alertname: ZonestackPodsWithoutZone, eval_time: 40m}
      - alertname: ZonestackPodsWithoutZone
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "2 zone-aware pods are on a node and have no zone."}
  - name: ZonestackZoneMismatch
    interval: 1m
    input_series:
      - series: zonestack_pods_zone_mismatch
        values: 0x40 2x50
    alert_rule_test:
      - {alertname: ZonestackZoneMismatch, eval_time: 40m}
      - alertname: ZonestackZoneMismatch
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "2 pods carry another zone than their node now has."}
  - name: ZonestackWebhookSlow
    interval: 1m
    input_series:
      - series: zonestack_webhook_duration_seconds_bucket{webhook="binding", le="0.5"}
        values: 0+60x40 2400x50
      - series: zonestack_webhook_duration_seconds_bucket{webhook="binding", le="2.0"}
        values: 0+60x90
      - series: zonestack_webhook_duration_seconds_bucket{webhook="binding", le="+Inf"}
        values: 0+60x90
    alert_rule_test:
      - {alertname: ZonestackWebhookSlow, eval_time: 40m}
      - alertname: ZonestackWebhookSlow
        eval_time: 65m
        exp_alerts:
          - exp_labels: {severity: warning, webhook: binding}
            exp_annotations: {summary: "1% of calls to the binding webhook take over a second."}
  - name: ZonestackRulesNotDelivered
    interval: 1m
    input_series:
      - series: zonestack_rule_resources{namespace="obs", stack="logs", state="delivered"}
        values: 5x90
      - series: zonestack_rule_resources{namespace="obs", stack="logs", state="pending"}
        values: 0x35 1x4 0x50
      - series: zonestack_rule_resources{namespace="obs", stack="logs", state="invalid"}
        values: 0x40 2x50
    alert_rule_test:
      - {alertname: ZonestackRulesNotDelivered, eval_time: 40m}
      - alertname: ZonestackRulesNotDelivered
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: obs, stack: logs, state: invalid}
            exp_annotations: {summary: "2 of the rule resources of obs/logs are invalid."}
  - name: ZonestackReconcileErrors
    interval: 1m
    input_series:
      - series: zonestack_reconcile_errors_total{controller="stack"}
        values: 0x25 3x14 4+1x50
    alert_rule_test:
      - {alertname: ZonestackReconcileErrors, eval_time: 40m}
      - alertname: ZonestackReconcileErrors
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning, controller: stack}
            exp_annotations: {summary: "The stack controller keeps failing."}
