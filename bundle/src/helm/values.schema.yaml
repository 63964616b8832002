# The source of the chart's values.schema.json and values.yaml. bundle/generate completes it:
# - an object refuses any property that is not listed;
# - a definition that is not here is taken from the Kubernetes type of that name;
# - the image, the resources, the spread and two settings get the defaults of `zonestack install`.
# In values.yaml, a property that has an example in place of a default is commented out.
$schema: http://json-schema.org/draft-07/schema#
required: [image, crds, settings, serviceAccount, monitoring]
properties:
  image:
    description: The operator's image. Gateways run it too.
    required: [repository]
    properties:
      repository:
        description: Its name, with no tag or digest.
        type: string
        pattern: '^(\w[-\w.]*(:[0-9]+)?/)?[a-z0-9][-a-z0-9._/]*$'
      tag:
        description: Empty for the chart's appVersion, or for no tag if there is a digest.
        type: string
        pattern: '^(\w[-\w.]{0,127})?$'
        default: ""
      digest:
        description: Pins the image, as sha256:HEX.
        type: string
        pattern: '^(sha256:[0-9a-f]{64})?$'
      pullPolicy:
        description: Always, IfNotPresent or Never. Empty leaves it to Kubernetes.
        enum: ["", Always, IfNotPresent, Never]
        default: ""
  imagePullSecrets:
    description: "Secrets in the operator's namespace, as [{name: NAME}]. A stack names its own."
    type: array
    items: {required: [name], properties: {name: {type: string, minLength: 1}}}
    default: []
  crds:
    description: The CustomResourceDefinitions. Helm never deletes them.
    required: [enabled]
    properties:
      enabled:
        description: If false, apply them yourself before each install and upgrade.
        type: boolean
        default: true
  settings:
    description: The flags of `zonestack run`, which docs/operating.md describes.
    required: [tokenReviewNamespaces]
    properties:
      watchNamespaces:
        description: The only namespaces that it serves and has rights in; they must exist. Empty for all.
        $ref: "#/definitions/namespaces"
        default: []
      tokenReviewNamespaces:
        description: Where gateways may review tokens, and stacks may take other namespaces' rules. Empty for nowhere.
        $ref: "#/definitions/namespaces"
      logFormat:
        description: json or text.
        enum: [json, text]
      logLevel:
        description: debug, info, warn or error.
        enum: [debug, info, warn, error]
        examples: [info]
      lokiImage:
        description: The image of new stacks that name none.
        $ref: "#/definitions/image"
        examples: ["registry.example.com/loki:3.7.6"]
      gatewayImage:
        description: The image of gateways that name none, in place of the operator's.
        $ref: "#/definitions/image"
        examples: ["registry.example.com/zonestack:0.2.0"]
      allowedNodeLabels:
        description: The node labels that may be copied onto pods; a final * matches any rest. Unset for all.
        type: array
        minItems: 1
        items: {type: string, pattern: '^([-\w./]+\*?|\*)$'}
        examples: [["topology.kubernetes.io/*"]]
      zoneTracker:
        description: Where each zone's last downscale is kept.
        type: string
        pattern: '^(configmap|(configmap|s3|gs|azblob)://.+)$'
        examples: ["s3://BUCKET/PREFIX?region=eu-central-1"]
      memberClusters:
        description: The API servers that a ZoneAutoscaler may reach.
        type: array
        items: {type: string, pattern: '^https://[^\s,@?#]+$'}
        examples: [["https://eu-2.example.com:6443"]]
      webhookClientCa:
        description: A file of authorities, from extraVolumes. Webhook callers need a certificate from one.
        type: string
        pattern: ^/
        examples: [/etc/client-ca/ca.crt]
      noWebhooks:
        description: If true, evictions and hand-made downscales are not guarded.
        type: boolean
        examples: [false]
      certificateLifetime:
        description: The webhook certificate is renewed after two thirds of this.
        $ref: "#/definitions/duration"
        examples: [8760h]
      leaseDuration:
        description: How long the standby waits for a silent leader.
        $ref: "#/definitions/duration"
        examples: [15s]
      watchTimeout:
        description: A watch that stalls this long is replaced.
        $ref: "#/definitions/duration"
        examples: [60s]
      secretPollInterval:
        description: How often each stack's Secrets and CAs are read.
        $ref: "#/definitions/duration"
        examples: [10s]
  apiServerCidrs:
    description: Adds a NetworkPolicy that lets only these address ranges call the webhooks.
    type: array
    items:
      type: string
      pattern: '^(((25[0-5]|(2[0-4]|1\d|[1-9])?\d)\.){3}(25[0-5]|(2[0-4]|1\d|[1-9])?\d)/(3[0-2]|[12]?\d)|([0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F]{0,4}/(12[0-8]|(1[01]|[1-9])?\d))$'
    default: []
  resources:
    description: Of each of the two replicas. The heap may grow to half of the memory limit.
    $ref: "#/definitions/ResourceRequirements"
  nodeSelector:
    description: These five place the pods, and are written as in a pod's spec.
    $ref: "#/definitions/strings"
    default: {}
  tolerations:
    type: array
    items: {$ref: "#/definitions/Toleration"}
    default: []
  affinity:
    $ref: "#/definitions/Affinity"
    default: {}
  priorityClassName:
    type: string
    default: ""
  topologySpreadConstraints:
    type: array
    items: {$ref: "#/definitions/TopologySpreadConstraint"}
  podLabels:
    description: These add to the pods, for example the credentials of a zone tracker's store.
    type: object
    properties: {app.kubernetes.io/name: {const: zonestack}}
    additionalProperties: {type: string}
    default: {}
  podAnnotations:
    $ref: "#/definitions/strings"
    default: {}
  serviceAccount:
    properties:
      annotations:
        $ref: "#/definitions/strings"
        default: {}
  extraEnv:
    type: array
    items: {allOf: [{$ref: "#/definitions/EnvVar"}, {required: [name]}]}
    default: []
  extraVolumes:
    description: Each is a configMap, secret, projected, csi or emptyDir.
    type: array
    items:
      required: [name]
      properties:
        name: {type: string}
        configMap: {$ref: "#/definitions/ConfigMapVolumeSource"}
        secret: {$ref: "#/definitions/SecretVolumeSource"}
        projected: {$ref: "#/definitions/ProjectedVolumeSource"}
        csi: {$ref: "#/definitions/CSIVolumeSource"}
        emptyDir: {$ref: "#/definitions/EmptyDirVolumeSource"}
    default: []
  extraVolumeMounts:
    type: array
    items: {$ref: "#/definitions/VolumeMount"}
    default: []
  monitoring:
    description: The first two need the Prometheus Operator's CRDs.
    properties:
      podMonitor:
        description: A PodMonitor for the operator.
        type: boolean
        default: false
      alerts:
        description: A PrometheusRule with the operator's alerts.
        type: boolean
        default: false
      dashboard:
        description: A ConfigMap for Grafana's sidecar.
        type: boolean
        default: false
      labels:
        description: Added to all three, for whatever your Prometheus and Grafana select by.
        $ref: "#/definitions/strings"
        default: {}
  # Helm passes these to a chart that another one depends on.
  global: {type: object}
  enabled: {type: boolean}
definitions:
  strings:
    type: object
    additionalProperties: {type: string}
  namespaces:
    type: array
    items: {type: string, pattern: '^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$'}
  image:
    type: string
    pattern: '^\w[-\w.:/@]{0,511}$'
  duration:
    type: string
    pattern: '^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$'
  Quantity:
    type: [string, number]
    pattern: '^([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$'
    minimum: 0
