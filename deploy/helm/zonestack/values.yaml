# Written by bundle/generate. Do not edit.

# The operator's image. Gateways run it too.
image:
  # Its name, with no tag or digest.
  repository: localhost/zonestack
  # Empty for the chart's appVersion, or for no tag if there is a digest.
  tag: ""
  # Pins the image, as sha256:HEX.
  digest: ""
  # Always, IfNotPresent or Never. Empty leaves it to Kubernetes.
  pullPolicy: ""

# Secrets in the operator's namespace, as [{name: NAME}]. A stack names its own.
imagePullSecrets: []

# The CustomResourceDefinitions. Helm never deletes them.
crds:
  # If false, apply them yourself before each install and upgrade.
  enabled: true

# The flags of `zonestack run`, which docs/operating.md describes.
settings:
  # The only namespaces that it serves and has rights in; they must exist. Empty for all.
  watchNamespaces: []
  # Where gateways may review tokens, and stacks may take other namespaces' rules. Empty for nowhere.
  tokenReviewNamespaces:
  - netobserv
  - openshift-logging
  # json or text.
  logFormat: json
  # debug, info, warn or error.
  # logLevel: "info"
  # The image of new stacks that name none.
  # lokiImage: "registry.example.com/loki:3.7.6"
  # The image of gateways that name none, in place of the operator's.
  # gatewayImage: "registry.example.com/zonestack:0.2.0"
  # The node labels that may be copied onto pods; a final * matches any rest. Unset for all.
  # allowedNodeLabels: ["topology.kubernetes.io/*"]
  # Where each zone's last downscale is kept.
  # zoneTracker: "s3://BUCKET/PREFIX?region=eu-central-1"
  # The API servers that a ZoneAutoscaler may reach.
  # memberClusters: ["https://eu-2.example.com:6443"]
  # A file of authorities, from extraVolumes. Webhook callers need a certificate from one.
  # webhookClientCa: "/etc/client-ca/ca.crt"
  # If true, evictions and hand-made downscales are not guarded.
  # noWebhooks: false
  # The webhook certificate is renewed after two thirds of this.
  # certificateLifetime: "8760h"
  # How long the standby waits for a silent leader.
  # leaseDuration: "15s"
  # A watch that stalls this long is replaced.
  # watchTimeout: "60s"
  # How often each stack's Secrets and CAs are read.
  # secretPollInterval: "10s"

# Adds a NetworkPolicy that lets only these address ranges call the webhooks.
apiServerCidrs: []

# Of each of the two replicas. The heap may grow to half of the memory limit.
resources:
  limits:
    memory: "384Mi"
  requests:
    cpu: "100m"
    memory: "192Mi"

# These five place the pods, and are written as in a pod's spec.
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
topologySpreadConstraints:
- labelSelector:
    matchLabels:
      app.kubernetes.io/name: zonestack
  matchLabelKeys:
  - pod-template-hash
  maxSkew: 1
  topologyKey: topology.kubernetes.io/zone
  whenUnsatisfiable: ScheduleAnyway
- labelSelector:
    matchLabels:
      app.kubernetes.io/name: zonestack
  matchLabelKeys:
  - pod-template-hash
  maxSkew: 1
  topologyKey: kubernetes.io/hostname
  whenUnsatisfiable: ScheduleAnyway

# These add to the pods, for example the credentials of a zone tracker's store.
podLabels: {}
podAnnotations: {}
serviceAccount:
  annotations: {}
extraEnv: []

# Each is a configMap, secret, projected, csi or emptyDir.
extraVolumes: []
extraVolumeMounts: []

# The first two need the Prometheus Operator's CRDs.
monitoring:
  # A PodMonitor for the operator.
  podMonitor: false
  # A PrometheusRule with the operator's alerts.
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # Added to all three, for whatever your Prometheus and Grafana select by.
  labels: {}
