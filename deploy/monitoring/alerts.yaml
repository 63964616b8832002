# Each alert has an entry in docs/runbook.md, and a case in test/operator.yaml.
# Without the Prometheus Operator, what stands under spec is a plain rule file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: zonestack
  labels: {app.kubernetes.io/name: zonestack}
spec:
  groups:
    - name: zonestack
      rules:
        - alert: ZonestackNoLeader
          expr: absent(zonestack_leader == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No zonestack replica leads, so no stack or rollout makes progress.
        - alert: ZonestackZonesDown
          expr: max by (namespace, group) (zonestack_group_zones_down) >= 2
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.namespace }}/{{ $labels.group }} has pods down in {{ $value }} zones."
        - alert: ZonestackCertificateExpiring
          expr: min(zonestack_certificate_expiry_timestamp_seconds > 0) - time() < 7 * 86400
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: "The webhook certificate expires in {{ $value | humanizeDuration }}."
        - alert: ZonestackZoneLost
          expr: max by (namespace, stack) (zonestack_stack_condition{condition="ZoneLost"}) == 1
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: "Stack {{ $labels.namespace }}/{{ $labels.stack }} has lost a zone."
        - alert: ZonestackStoreFailing
          expr: max by (namespace, stack) (zonestack_stack_condition{condition="StoreFailing"}) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "The object store of {{ $labels.namespace }}/{{ $labels.stack }} refuses writes."
        - alert: ZonestackWebhookUnreachable
          expr: max(zonestack_webhook_unreachable) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: The API server cannot reach the webhooks, so drains and downscales fail.
        - alert: ZonestackStackDegraded
          expr: max by (namespace, stack) (zonestack_stack_condition{condition="Degraded"}) == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Stack {{ $labels.namespace }}/{{ $labels.stack }} is degraded."
        - alert: ZonestackDisruptionHeld
          expr: max by (namespace, group, action) (zonestack_group_held{reason!~"Paused|TooSoon"}) == 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "A {{ $labels.action }} of {{ $labels.namespace }}/{{ $labels.group }} is held."
        - alert: ZonestackPodsWithoutZone
          expr: max(zonestack_pods_without_zone) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} zone-aware pods are on a node and have no zone."
        - alert: ZonestackZoneMismatch
          expr: max(zonestack_pods_zone_mismatch) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} pods carry another zone than their node now has."
        - alert: ZonestackWebhookSlow
          expr: >-
            histogram_quantile(0.99,
            sum by (webhook, le) (rate(zonestack_webhook_duration_seconds_bucket[5m]))) > 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "1% of calls to the {{ $labels.webhook }} webhook take over a second."
        - alert: ZonestackReconcileErrors
          expr: sum by (controller) (rate(zonestack_reconcile_errors_total[10m])) > 0
          for: 20m
          labels: {severity: warning}
          annotations:
            summary: "The {{ $labels.controller }} controller keeps failing."
        - alert: ZonestackRulesNotDelivered
          expr: max by (namespace, stack, state) (zonestack_rule_resources{state=~"invalid|pending"}) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $value }} of the rule resources of {{ $labels.namespace }}/{{ $labels.stack }} are {{ $labels.state }}."
