# The written part of the ClusterServiceVersion. bundle/generate adds the rest.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  annotations:
    capabilities: Basic Install
    categories: Logging & Tracing
    description: Runs Grafana Loki and other replicated services across availability zones.
    operatorframework.io/suggested-namespace: zonestack-system
spec:
  displayName: zonestack
  description: |
    zonestack runs Grafana Loki and other replicated services across availability zones.

    - A pod knows its zone before its first instruction runs.
    - No rollout, eviction or downscale takes two zones down at once.
    - One autoscaling range is shared across zones, so a lost zone's load lands in the others.

    ## Before you install

    A stack needs an S3, GCS or Azure bucket, and nodes labelled with their zone. With `tenants`
    it gets an authenticating gateway and mutual TLS between its components. Without them, whoever
    can reach its Services can read and write logs.

    Install the operator once per cluster. It registers two webhook configurations named
    `zonestack`, which go when it is uninstalled. Stacks keep running without it.

    ## Before you uninstall

    **Deleting the CRDs deletes every stack, without a flush.** Deleting the Subscription and the
    ClusterServiceVersion keeps the CRDs. **Under OLM v1, deleting the ClusterExtension deletes
    them.** To keep the stacks, delete it with `--cascade=orphan`, which leaves the operator running.
  keywords: [loki, logging, availability zones, rollout, autoscaling]
  maturity: alpha
  provider:
    name: zonestack
  # Webhook matchConditions are stable from this release.
  minKubeVersion: 1.30.0
  installModes:
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: true}
    - {type: MultiNamespace, supported: true}
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      - kind: ZoneStack
        displayName: Zone Stack
        description: A Grafana Loki installation that is spread across availability zones.
        resources:
          - {kind: ConfigMap, version: v1, name: ""}
          - {kind: Deployment, version: v1, name: ""}
          - {kind: HorizontalPodAutoscaler, version: v2, name: ""}
          - {kind: Ingress, version: v1, name: ""}
          - {kind: NetworkPolicy, version: v1, name: ""}
          - {kind: PodDisruptionBudget, version: v1, name: ""}
          - {kind: PodMonitor, version: v1, name: ""}
          - {kind: PrometheusRule, version: v1, name: ""}
          - {kind: Route, version: v1, name: ""}
          - {kind: Secret, version: v1, name: ""}
          - {kind: Service, version: v1, name: ""}
          - {kind: ServiceAccount, version: v1, name: ""}
          - {kind: StatefulSet, version: v1, name: ""}
      - kind: ZoneAutoscaler
        displayName: Zone Autoscaler
        description: One autoscaling range that workloads in several zones or clusters share.
        resources:
          - {kind: HorizontalPodAutoscaler, version: v2, name: ""}
      - kind: AlertingRule
        displayName: Alerting Rule
        description: Alerts on a tenant's logs, for the stacks that select it.
      - kind: RecordingRule
        displayName: Recording Rule
        description: Series computed from a tenant's logs, for the stacks that select it.
