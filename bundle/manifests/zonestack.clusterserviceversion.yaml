# Written by bundle/generate. Do not edit.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  annotations:
    capabilities: "Basic Install"
    categories: "Logging & Tracing"
    description: "Runs Grafana Loki and other replicated services across availability zones."
    operatorframework.io/suggested-namespace: zonestack-system
    containerImage: "localhost/zonestack:0.2.0"
    alm-examples: |
      [
        {
          "apiVersion": "zonestack.io/v1",
          "kind": "ZoneStack",
          "metadata": {
            "name": "logs"
          },
          "spec": {
            "size": "1x.pico",
            "storageClassName": "standard",
            "storage": {
              "schemas": [
                {
                  "version": "v13",
                  "effectiveDate": "2024-01-01"
                }
              ],
              "secret": {
                "name": "bucket",
                "type": "s3"
              }
            },
            "replication": {
              "factor": 3,
              "zones": [
                {
                  "topologyKey": "topology.kubernetes.io/zone"
                }
              ]
            }
          }
        },
        {
          "apiVersion": "zonestack.io/v1",
          "kind": "ZoneAutoscaler",
          "metadata": {
            "name": "web"
          },
          "spec": {
            "minReplicas": 3,
            "maxReplicas": 30,
            "members": [
              {
                "name": "a",
                "scaleTargetRef": {
                  "apiVersion": "apps/v1",
                  "kind": "Deployment",
                  "name": "web-a"
                }
              },
              {
                "name": "b",
                "scaleTargetRef": {
                  "apiVersion": "apps/v1",
                  "kind": "Deployment",
                  "name": "web-b"
                }
              },
              {
                "name": "c",
                "scaleTargetRef": {
                  "apiVersion": "apps/v1",
                  "kind": "Deployment",
                  "name": "web-c"
                }
              }
            ]
          }
        },
        {
          "apiVersion": "zonestack.io/v1",
          "kind": "AlertingRule",
          "metadata": {
            "name": "errors"
          },
          "spec": {
            "tenantID": "shop",
            "groups": [
              {
                "name": "errors",
                "rules": [
                  {
                    "alert": "ManyErrors",
                    "expr": "sum(rate({app=\"shop\"} |= \"error\" [5m])) > 1",
                    "for": "5m"
                  }
                ]
              }
            ]
          }
        },
        {
          "apiVersion": "zonestack.io/v1",
          "kind": "RecordingRule",
          "metadata": {
            "name": "lines"
          },
          "spec": {
            "tenantID": "shop",
            "groups": [
              {
                "name": "lines",
                "rules": [
                  {
                    "record": "shop:lines:rate5m",
                    "expr": "sum(rate({app=\"shop\"}[5m]))"
                  }
                ]
              }
            ]
          }
        }
      ]
  name: zonestack.v0.2.0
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
  keywords:
  - loki
  - logging
  - "availability zones"
  - rollout
  - autoscaling
  maturity: alpha
  provider:
    name: zonestack
  minKubeVersion: "1.30.0"
  installModes:
  - type: OwnNamespace
    supported: true
  - type: SingleNamespace
    supported: true
  - type: MultiNamespace
    supported: true
  - type: AllNamespaces
    supported: true
  customresourcedefinitions:
    owned:
    - kind: ZoneStack
      displayName: "Zone Stack"
      description: "A Grafana Loki installation that is spread across availability zones."
      resources:
      - kind: ConfigMap
        version: v1
        name: ""
      - kind: Deployment
        version: v1
        name: ""
      - kind: HorizontalPodAutoscaler
        version: v2
        name: ""
      - kind: Ingress
        version: v1
        name: ""
      - kind: NetworkPolicy
        version: v1
        name: ""
      - kind: PodDisruptionBudget
        version: v1
        name: ""
      - kind: PodMonitor
        version: v1
        name: ""
      - kind: PrometheusRule
        version: v1
        name: ""
      - kind: Route
        version: v1
        name: ""
      - kind: Secret
        version: v1
        name: ""
      - kind: Service
        version: v1
        name: ""
      - kind: ServiceAccount
        version: v1
        name: ""
      - kind: StatefulSet
        version: v1
        name: ""
      name: zonestacks.zonestack.io
      version: v1
      specDescriptors:
      - path: clusterDomain
        displayName: "Cluster domain"
        description: "The cluster's DNS domain. Default: cluster.local."
      - path: config
        displayName: Config
        description: "Merged over Loki's configuration: maps merge and other values replace. It cannot undo zone awareness. It is stored in a ConfigMap, so give secrets as ${NAME} and set NAME in each component's env."
      - path: hashRing
        displayName: "Hash ring"
        description: "How Loki's components find each other."
      - path: image
        displayName: Image
        description: "The Loki image. Default: the operator's default at the time the stack was first applied."
      - path: imagePullSecrets
        displayName: "Image pull secrets"
        description: "The Secrets with which the pods pull their images."
      - path: internalTLS
        displayName: "Internal t l s"
        description: "Mutual TLS between the stack's components."
      - path: limits
        displayName: Limits
        description: "Ingestion, query and retention limits."
      - path: managementState
        displayName: "Management state"
        description: "Unmanaged makes the operator leave the stack's objects as they are. Default: Managed."
      - path: monitoring
        displayName: Monitoring
        description: "A scrape and alerts for the Prometheus Operator."
      - path: networkPolicies
        displayName: "Network policies"
        description: "NetworkPolicies that admit only the stack's own traffic."
      - path: proxy
        displayName: Proxy
        description: "The proxy through which Loki reaches the object store."
      - path: replication
        displayName: Replication
        description: "How many copies of each line the ingesters hold, and in which zones."
      - path: rollout
        displayName: Rollout
        description: "How ingesters are replaced and removed."
      - path: ruler
        displayName: Ruler
        description: "Where the ruler sends alerts and recorded series."
      - path: rules
        displayName: Rules
        description: "Adds a ruler, and selects the AlertingRules and RecordingRules that it runs."
      - path: serviceAccount
        displayName: "Service account"
        description: "The ServiceAccount of Loki's pods."
      - path: size
        displayName: Size
        description: "Sets the default replicas, resource requests, volume sizes and ingestion limits."
      - path: storage
        displayName: Storage
        description: "The object store that holds chunks and the index."
      - path: storage.secret.name
        displayName: "Storage secret name"
        description: "The name of a Secret in the stack's namespace."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes:Secret"
      - path: storage.tls.caName
        displayName: "Storage tls ca name"
        description: "The name of a ConfigMap in the stack's namespace."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes:ConfigMap"
      - path: storageClassName
        displayName: "Storage class name"
        description: "The storage class of all volumes; the empty text means no class. Default: the cluster's."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes:StorageClass"
      - path: template
        displayName: Template
        description: "Replicas, resources and placement of each component."
      - path: templateRevision
        displayName: "Template revision"
        description: "The version of the pod templates. Changing it rolls the pods whose templates differ. Default: the latest at the time the stack was first applied."
      - path: tenants
        displayName: Tenants
        description: "Adds a gateway that authenticates callers and decides which tenants they may use."
      statusDescriptors:
      - path: allowedNodeLabels
        displayName: "Allowed node labels"
        description: "The operator's --allowed-node-labels, if it limits them. zonestack diff reads it."
      - path: applied
        displayName: Applied
        description: "The settings in force that an edit may not freely change."
      - path: components
        displayName: Components
        description: "The pods of each component."
      - path: conditions
        displayName: Conditions
        description: "Ready, Progressing, Degraded, Warning, ZoneLost and StoreFailing."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
      - path: defaultGatewayImage
        displayName: "Default gateway image"
        description: "The operator's own image, which the gateway runs unless the spec pins one. zonestack diff reads it."
      - path: defaultImage
        displayName: "Default image"
        description: "The operator's default image when the stack was first applied. It is used while the spec names none."
      - path: faults
        displayName: Faults
        description: "The pods and ring entries that are down, by their node or by Loki's ring."
      - path: image
        displayName: Image
        description: "The Loki image in use."
      - path: internalTLS
        displayName: "Internal t l s"
        description: "Whether mutual TLS between the components is in force. It is used while the spec does not say."
      - path: newerImage
        displayName: "Newer image"
        description: "The operator's default image, when the stack keeps another that it resolved earlier."
      - path: newerTemplateRevision
        displayName: "Newer template revision"
        description: "The latest version of the pod templates, when the stack is on an older one. Set spec.templateRevision to take it."
      - path: observedGeneration
        displayName: "Observed generation"
        description: "The generation of the spec that this status describes."
      - path: operatorNamespace
        displayName: "Operator namespace"
        description: "The operator's namespace, which the NetworkPolicies admit. zonestack diff reads it."
      - path: replicas
        displayName: Replicas
        description: "The number of ingester pods, for the scale subresource."
      - path: ringRead
        displayName: "Ring read"
        description: "Whether the operator can read Loki's ring. Unset until it has tried, and while no ingester is ready."
      - path: selector
        displayName: Selector
        description: "The label selector of the ingester pods, for the scale subresource."
      - path: stillRunning
        displayName: "Still running"
        description: "The ingesters that Loki's ring shows as ACTIVE although their pod has no living node."
      - path: summary
        displayName: Summary
        description: "The columns of kubectl get."
      - path: templateRevision
        displayName: "Template revision"
        description: "The version of the pod templates that is in force."
      - path: transition
        displayName: Transition
        description: "The change of zones, or the recovery from a lost volume, that is under way."
      - path: unsynced
        displayName: Unsynced
        description: "Set while queries may miss lines that a removed ingester has flushed. It says until when."
      - path: zones
        displayName: Zones
        description: "The ingesters of each zone."
    - kind: ZoneAutoscaler
      displayName: "Zone Autoscaler"
      description: "One autoscaling range that workloads in several zones or clusters share."
      resources:
      - kind: HorizontalPodAutoscaler
        version: v2
        name: ""
      name: zoneautoscalers.zonestack.io
      version: v1
      specDescriptors:
      - path: behavior
        displayName: Behavior
        description: "The behavior of each member's HorizontalPodAutoscaler, as in autoscaling/v2."
      - path: maxReplicas
        displayName: "Max replicas"
        description: "The most replicas of all members together."
      - path: members
        displayName: Members
        description: "The workloads that share the range. Each gets the HorizontalPodAutoscaler NAME-MEMBER. When the range is too small for all, the first ones are served."
      - path: metrics
        displayName: Metrics
        description: "The metrics of each member's HorizontalPodAutoscaler, as in autoscaling/v2. Defaults to 80% average CPU utilization."
      - path: minReplicas
        displayName: "Min replicas"
        description: "The fewest replicas of all members together. Defaults to 1. A member with a share keeps at least one replica, so the total can be higher."
      - path: rebalanceAfter
        displayName: "Rebalance after"
        description: "How long a member must go without scaling before room moves to or from it, such as 90s or 1h30m. Defaults to 2m."
      - path: sharing
        displayName: Sharing
        description: "Balanced, the default, moves room to the members that need it. Equal divides the range evenly and keeps it so, for members that each hold a full copy."
      statusDescriptors:
      - path: conditions
        displayName: Conditions
        description: "Ready, Degraded and OverMaximum."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
      - path: currentReplicas
        displayName: "Current replicas"
        description: "The replicas of all members together."
      - path: desiredReplicas
        displayName: "Desired replicas"
        description: "The replicas that the members' autoscalers ask for together."
      - path: members
        displayName: Members
        description: "Each member, and each former member that is not cleaned up yet."
      - path: observedGeneration
        displayName: "Observed generation"
        description: "The generation of the spec that this status describes."
      - path: summary
        displayName: Summary
        description: "The reason of the Ready condition."
    - kind: AlertingRule
      displayName: "Alerting Rule"
      description: "Alerts on a tenant's logs, for the stacks that select it."
      name: alertingrules.zonestack.io
      version: v1
      specDescriptors:
      - path: groups
        displayName: Groups
        description: "The groups of rules."
      - path: tenantID
        displayName: "Tenant i d"
        description: "The tenant whose logs the rules read."
      statusDescriptors:
      - path: conditions
        displayName: Conditions
        description: "Ready and Degraded."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
      - path: observedGeneration
        displayName: "Observed generation"
        description: "The generation of the spec that this status describes."
      - path: summary
        displayName: Summary
        description: "The reason of the Ready condition."
    - kind: RecordingRule
      displayName: "Recording Rule"
      description: "Series computed from a tenant's logs, for the stacks that select it."
      name: recordingrules.zonestack.io
      version: v1
      specDescriptors:
      - path: groups
        displayName: Groups
        description: "The groups of rules."
      - path: tenantID
        displayName: "Tenant i d"
        description: "The tenant whose logs the rules read."
      statusDescriptors:
      - path: conditions
        displayName: Conditions
        description: "Ready and Degraded."
        x-descriptors:
        - "urn:alm:descriptor:io.kubernetes.conditions"
      - path: observedGeneration
        displayName: "Observed generation"
        description: "The generation of the spec that this status describes."
      - path: summary
        displayName: Summary
        description: "The reason of the Ready condition."
  version: "0.2.0"
  replaces: zonestack.v0.1.0
  icon:
  - mediatype: "image/svg+xml"
    base64data: "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+CiAgPHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxNjMyNGYiLz4KICA8cGF0aCBmaWxsPSIjNGNjOWE3IiBkPSJNMTAgMTRoMTJ2MTBIMTB6bTAgMTNoMTJ2MTBIMTB6bTAgMTNoMTJ2MTBIMTB6Ii8+CiAgPHBhdGggZmlsbD0iI2Y0Yjk0MiIgZD0iTTI2IDE0aDEydjEwSDI2em0wIDEzaDEydjEwSDI2em0wIDEzaDEydjEwSDI2eiIvPgogIDxwYXRoIGZpbGw9IiM2ZmIxZmMiIGQ9Ik00MiAxNGgxMnYxMEg0MnptMCAxM2gxMnYxMEg0MnptMCAxM2gxMnYxMEg0MnoiLz4KPC9zdmc+Cg=="
  relatedImages:
  - name: operator
    image: "localhost/zonestack:0.2.0"
  - name: loki
    image: "docker.io/grafana/loki:3.7.6"
  install:
    strategy: deployment
    spec:
      clusterPermissions:
      - serviceAccountName: zonestack
        rules:
        - apiGroups:
          - ""
          resources:
          - namespaces
          - nodes
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - persistentvolumes
          verbs:
          - get
        - apiGroups:
          - config.openshift.io
          resourceNames:
          - cluster
          resources:
          - proxies
          verbs:
          - get
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - zonestack
          resources:
          - mutatingwebhookconfigurations
          - validatingwebhookconfigurations
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - zonestack-gateway-authorizer
          resources:
          - clusterrolebindings
          verbs:
          - get
          - create
          - patch
          - delete
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - zonestack-gateway-authorizer
          resources:
          - clusterroles
          verbs:
          - get
          - bind
        - apiGroups:
          - authorization.k8s.io
          resources:
          - subjectaccessreviews
          verbs:
          - create
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - clusterroles
          verbs:
          - get
          - list
      permissions:
      - serviceAccountName: zonestack
        rules:
        - apiGroups:
          - ""
          resources:
          - pods
          verbs:
          - get
          - list
          - watch
          - patch
          - delete
        - apiGroups:
          - ""
          resources:
          - pods/log
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
        - apiGroups:
          - ""
          resources:
          - secrets
          verbs:
          - get
          - create
          - update
          - delete
        - apiGroups:
          - networking.k8s.io
          resources:
          - ingresses
          - networkpolicies
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - route.openshift.io
          resources:
          - routes
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - monitoring.coreos.com
          resources:
          - podmonitors
          - prometheusrules
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - ""
          resources:
          - configmaps
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
          - update
        - apiGroups:
          - ""
          resources:
          - serviceaccounts
          - services
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - ""
          resources:
          - persistentvolumeclaims
          verbs:
          - get
          - list
          - watch
          - patch
        - apiGroups:
          - apps
          resources:
          - deployments
          - statefulsets
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - apps
          resources:
          - statefulsets/status
          verbs:
          - patch
        - apiGroups:
          - apps
          resources:
          - replicasets
          verbs:
          - get
          - list
          - watch
          - patch
        - apiGroups:
          - apps
          resources:
          - deployments/scale
          - replicasets/scale
          - statefulsets/scale
          verbs:
          - get
          - patch
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - autoscaling
          resources:
          - horizontalpodautoscalers
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - rollout-operator.grafana.com
          resources:
          - zoneawarepoddisruptionbudgets
          verbs:
          - list
          - watch
        - apiGroups:
          - zonestack.io
          resources:
          - zonestacks
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - zonestack.io
          resources:
          - alertingrules
          - recordingrules
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - zonestack.io
          resources:
          - alertingrules/status
          - recordingrules/status
          verbs:
          - patch
        - apiGroups:
          - zonestack.io
          resources:
          - zoneautoscalers
          verbs:
          - get
          - list
          - watch
          - create
          - patch
          - delete
        - apiGroups:
          - zonestack.io
          resources:
          - zoneautoscalers/status
          - zonestacks/status
          verbs:
          - patch
        - apiGroups:
          - zonestack.io
          resources:
          - zonestacks/finalizers
          verbs:
          - update
      deployments:
      - name: zonestack
        label:
          app.kubernetes.io/name: zonestack
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/name: zonestack
          strategy:
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 0
            type: RollingUpdate
          template:
            metadata:
              annotations:
                cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: tmp
              labels:
                app.kubernetes.io/name: zonestack
            spec:
              containers:
              - args:
                - run
                env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
                - name: ZONESTACK_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: ZONESTACK_LOG_FORMAT
                  value: json
                - name: ZONESTACK_TOKEN_REVIEW_NAMESPACES
                  value: netobserv,openshift-logging
                - name: ZONESTACK_WATCH_NAMESPACES
                  valueFrom:
                    fieldRef:
                      fieldPath: "metadata.annotations['olm.targetNamespaces']"
                - name: RELATED_IMAGE_LOKI
                  value: "docker.io/grafana/loki:3.7.6"
                image: "localhost/zonestack:0.2.0"
                livenessProbe:
                  failureThreshold: 3
                  httpGet:
                    path: /healthz
                    port: http
                  periodSeconds: 10
                  timeoutSeconds: 5
                name: operator
                ports:
                - containerPort: 8080
                  name: http
                - containerPort: 9443
                  name: webhook
                readinessProbe:
                  failureThreshold: 3
                  httpGet:
                    path: /readyz
                    port: http
                  periodSeconds: 2
                  timeoutSeconds: 5
                resources:
                  limits:
                    memory: "384Mi"
                  requests:
                    cpu: "100m"
                    memory: "192Mi"
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
                startupProbe:
                  failureThreshold: 90
                  httpGet:
                    path: /healthz
                    port: http
                  periodSeconds: 2
                  timeoutSeconds: 5
                terminationMessagePolicy: FallbackToLogsOnError
                volumeMounts:
                - mountPath: /tmp
                  name: tmp
              enableServiceLinks: false
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: zonestack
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
              volumes:
              - emptyDir:
                  sizeLimit: "64Mi"
                name: tmp
