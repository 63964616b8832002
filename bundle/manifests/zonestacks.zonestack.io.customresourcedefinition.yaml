# Written by bundle/generate. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: zonestacks.zonestack.io
spec:
  group: zonestack.io
  names:
    kind: ZoneStack
    plural: zonestacks
    shortNames:
    - zs
    singular: zonestack
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.summary.ready"
      name: Ready
      priority: 0
      type: string
    - jsonPath: ".status.summary.reason"
      name: Reason
      priority: 0
      type: string
    - jsonPath: ".status.summary.ingesters"
      name: Ingesters
      priority: 0
      type: string
    - jsonPath: ".status.summary.zones"
      name: Zones
      priority: 0
      type: integer
    - jsonPath: ".spec.size"
      name: Size
      priority: 0
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "A Grafana Loki installation that is spread over availability zones."
        properties:
          spec:
            properties:
              clusterDomain:
                description: "The cluster's DNS domain. Default: cluster.local."
                type: string
              config:
                description: "Merged over Loki's configuration: maps merge and other values replace. It cannot undo zone awareness. It is stored in a ConfigMap, so give secrets as ${NAME} and set NAME in each component's env."
                type: object
                x-kubernetes-preserve-unknown-fields: true
              hashRing:
                description: "How Loki's components find each other."
                properties:
                  memberlist:
                    description: "Settings of the gossip protocol."
                    properties:
                      enableIPv6:
                        description: "Lets the rings use IPv6 addresses. Needs podIP. Default: false."
                        type: boolean
                      instanceAddrType:
                        description: "The address that a pod advertises: podIP, or default to let Loki search its private interfaces. Default: podIP."
                        enum:
                        - default
                        - podIP
                        type: string
                    type: object
                  type:
                    description: "The ring's store. Default: memberlist."
                    enum:
                    - memberlist
                    type: string
                type: object
              image:
                description: "The Loki image. Default: the operator's default at the time the stack was first applied."
                type: string
              imagePullSecrets:
                description: "The Secrets with which the pods pull their images."
                items:
                  properties:
                    name:
                      description: "The Secret's name."
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 16
                type: array
              internalTLS:
                description: "Mutual TLS between the stack's components."
                properties:
                  enabled:
                    description: "Makes every component require a certificate of the stack's CA. Changing it on a live stack fails requests until all pods have restarted. Default: true for a stack that the operator creates with tenants, else false."
                    type: boolean
                type: object
              limits:
                description: "Ingestion, query and retention limits."
                properties:
                  global:
                    description: "Limits of every tenant. Loki reads them at start, so a change restarts its pods."
                    properties:
                      ingestion:
                        description: "Limits on writes. 0 means the default."
                        properties:
                          ingestionBurstSize:
                            description: "MB in a burst, for each distributor. Default: by size."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          ingestionRate:
                            description: "MB a second. Default: by size."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxGlobalStreamsPerTenant:
                            description: "Active streams. Default: by size."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxLabelNameLength:
                            description: "Characters in a label's name. Default: 1024."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxLabelNamesPerSeries:
                            description: "Labels of one stream. Default: 30."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxLabelValueLength:
                            description: "Characters in a label's value. Default: 2048."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxLineSize:
                            description: "Bytes in a line. Default: 256000."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          perStreamDesiredRate:
                            description: "MB a second above which a stream is sharded. Default: 3."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          perStreamRateLimit:
                            description: "MB a second for one stream. Default: 5."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          perStreamRateLimitBurst:
                            description: "MB in a burst for one stream. Default: 15."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                        type: object
                      otlp:
                        description: "What becomes of the attributes of OTLP lines. A tenant's lists add to the global ones. Default: Loki's choice of stream labels, or OpenShift's in the mode openshift-logging."
                        properties:
                          drop:
                            description: "The attributes that are not stored."
                            properties:
                              logAttributes:
                                description: "Attributes of the line."
                                items:
                                  properties:
                                    name:
                                      description: "The attribute's name, such as k8s.pod.name."
                                      type: string
                                    regex:
                                      description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                      type: boolean
                                  required:
                                  - name
                                  type: object
                                type: array
                              resourceAttributes:
                                description: "Attributes of the resource."
                                items:
                                  properties:
                                    name:
                                      description: "The attribute's name, such as k8s.pod.name."
                                      type: string
                                    regex:
                                      description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                      type: boolean
                                  required:
                                  - name
                                  type: object
                                type: array
                              scopeAttributes:
                                description: "Attributes of the scope."
                                items:
                                  properties:
                                    name:
                                      description: "The attribute's name, such as k8s.pod.name."
                                      type: string
                                    regex:
                                      description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                      type: boolean
                                  required:
                                  - name
                                  type: object
                                type: array
                            type: object
                          streamLabels:
                            description: "The attributes that become stream labels, in place of Loki's."
                            properties:
                              resourceAttributes:
                                description: "Attributes of the resource."
                                items:
                                  properties:
                                    name:
                                      description: "The attribute's name, such as k8s.pod.name."
                                      type: string
                                    regex:
                                      description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                      type: boolean
                                  required:
                                  - name
                                  type: object
                                type: array
                            type: object
                        type: object
                      queries:
                        description: "Limits on reads. 0 means the default."
                        properties:
                          blocked:
                            description: "Queries that are refused."
                            items:
                              properties:
                                hash:
                                  description: "The query's 32-bit FNV-1 hash, which Loki logs as query_hash."
                                  maximum: 4294967295
                                  minimum: -2147483648
                                  type: integer
                                pattern:
                                  description: "The query's text."
                                  type: string
                                regex:
                                  description: "Whether pattern is a regular expression. Default: false."
                                  type: boolean
                                types:
                                  description: "The kinds of query that the rule covers. Default: all."
                                  items:
                                    enum:
                                    - filter
                                    - limited
                                    - metric
                                    type: string
                                  type: array
                              type: object
                            type: array
                          cardinalityLimit:
                            description: "The cardinality limit of index queries. Default: 100000."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxChunksPerQuery:
                            description: "Chunks that one query may fetch. Default: 2000000."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxEntriesLimitPerQuery:
                            description: "Lines in one answer. Default: 5000."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxQuerySeries:
                            description: "Series in a metric query's answer. Default: 500."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          maxVolumeSeries:
                            description: "Series in a volume query's answer. Default: 1000."
                            maximum: 2147483647
                            minimum: 0
                            type: integer
                          queryTimeout:
                            description: "How long a query may run, such as 90s. Default: 3m."
                            type: string
                        type: object
                      retention:
                        description: "When the compactor deletes lines. Default: never."
                        properties:
                          days:
                            description: "Days to keep lines."
                            maximum: 100000
                            minimum: 1
                            type: integer
                          streams:
                            description: "Other periods for some streams."
                            items:
                              properties:
                                days:
                                  description: "Days to keep these streams."
                                  maximum: 100000
                                  minimum: 1
                                  type: integer
                                priority:
                                  description: "Where several rules match, the highest wins. Default: 1."
                                  maximum: 2147483647
                                  minimum: 0
                                  type: integer
                                selector:
                                  description: "A LogQL stream selector, such as {namespace=\"dev\"}."
                                  type: string
                              required:
                              - days
                              - selector
                              type: object
                            type: array
                        required:
                        - days
                        type: object
                    type: object
                  tenants:
                    additionalProperties:
                      properties:
                        ingestion:
                          description: "Limits on writes. 0 means the default."
                          properties:
                            ingestionBurstSize:
                              description: "MB in a burst, for each distributor. Default: by size."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            ingestionRate:
                              description: "MB a second. Default: by size."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxGlobalStreamsPerTenant:
                              description: "Active streams. Default: by size."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxLabelNameLength:
                              description: "Characters in a label's name. Default: 1024."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxLabelNamesPerSeries:
                              description: "Labels of one stream. Default: 30."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxLabelValueLength:
                              description: "Characters in a label's value. Default: 2048."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxLineSize:
                              description: "Bytes in a line. Default: 256000."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            perStreamDesiredRate:
                              description: "MB a second above which a stream is sharded. Default: 3."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            perStreamRateLimit:
                              description: "MB a second for one stream. Default: 5."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            perStreamRateLimitBurst:
                              description: "MB in a burst for one stream. Default: 15."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                          type: object
                        otlp:
                          description: "What becomes of the attributes of OTLP lines. A tenant's lists add to the global ones. Default: Loki's choice of stream labels, or OpenShift's in the mode openshift-logging."
                          properties:
                            drop:
                              description: "The attributes that are not stored."
                              properties:
                                logAttributes:
                                  description: "Attributes of the line."
                                  items:
                                    properties:
                                      name:
                                        description: "The attribute's name, such as k8s.pod.name."
                                        type: string
                                      regex:
                                        description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                        type: boolean
                                    required:
                                    - name
                                    type: object
                                  type: array
                                resourceAttributes:
                                  description: "Attributes of the resource."
                                  items:
                                    properties:
                                      name:
                                        description: "The attribute's name, such as k8s.pod.name."
                                        type: string
                                      regex:
                                        description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                        type: boolean
                                    required:
                                    - name
                                    type: object
                                  type: array
                                scopeAttributes:
                                  description: "Attributes of the scope."
                                  items:
                                    properties:
                                      name:
                                        description: "The attribute's name, such as k8s.pod.name."
                                        type: string
                                      regex:
                                        description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                        type: boolean
                                    required:
                                    - name
                                    type: object
                                  type: array
                              type: object
                            streamLabels:
                              description: "The attributes that become stream labels, in place of Loki's."
                              properties:
                                resourceAttributes:
                                  description: "Attributes of the resource."
                                  items:
                                    properties:
                                      name:
                                        description: "The attribute's name, such as k8s.pod.name."
                                        type: string
                                      regex:
                                        description: "Whether name is a regular expression, which must match a whole name. Default: false."
                                        type: boolean
                                    required:
                                    - name
                                    type: object
                                  type: array
                              type: object
                          type: object
                        queries:
                          description: "Limits on reads. 0 means the default."
                          properties:
                            blocked:
                              description: "Queries that are refused."
                              items:
                                properties:
                                  hash:
                                    description: "The query's 32-bit FNV-1 hash, which Loki logs as query_hash."
                                    maximum: 4294967295
                                    minimum: -2147483648
                                    type: integer
                                  pattern:
                                    description: "The query's text."
                                    type: string
                                  regex:
                                    description: "Whether pattern is a regular expression. Default: false."
                                    type: boolean
                                  types:
                                    description: "The kinds of query that the rule covers. Default: all."
                                    items:
                                      enum:
                                      - filter
                                      - limited
                                      - metric
                                      type: string
                                    type: array
                                type: object
                              type: array
                            cardinalityLimit:
                              description: "The cardinality limit of index queries. Default: 100000."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxChunksPerQuery:
                              description: "Chunks that one query may fetch. Default: 2000000."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxEntriesLimitPerQuery:
                              description: "Lines in one answer. Default: 5000."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxQuerySeries:
                              description: "Series in a metric query's answer. Default: 500."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            maxVolumeSeries:
                              description: "Series in a volume query's answer. Default: 1000."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            queryTimeout:
                              description: "How long a query may run, such as 90s. Default: 3m."
                              type: string
                          type: object
                        retention:
                          description: "When the compactor deletes lines. Default: never."
                          properties:
                            days:
                              description: "Days to keep lines."
                              maximum: 100000
                              minimum: 1
                              type: integer
                            streams:
                              description: "Other periods for some streams."
                              items:
                                properties:
                                  days:
                                    description: "Days to keep these streams."
                                    maximum: 100000
                                    minimum: 1
                                    type: integer
                                  priority:
                                    description: "Where several rules match, the highest wins. Default: 1."
                                    maximum: 2147483647
                                    minimum: 0
                                    type: integer
                                  selector:
                                    description: "A LogQL stream selector, such as {namespace=\"dev\"}."
                                    type: string
                                required:
                                - days
                                - selector
                                type: object
                              type: array
                          required:
                          - days
                          type: object
                      type: object
                    description: "Limits by tenant id, over the global ones. A change restarts nothing."
                    type: object
                type: object
              managementState:
                description: "Unmanaged makes the operator leave the stack's objects as they are. Default: Managed."
                enum:
                - Managed
                - Unmanaged
                type: string
              monitoring:
                description: "A scrape and alerts for the Prometheus Operator."
                properties:
                  enabled:
                    description: "Makes a PodMonitor and a PrometheusRule. Default: false."
                    type: boolean
                  labels:
                    additionalProperties:
                      type: string
                    description: "More labels for both, such as those that a Prometheus selects by."
                    maxProperties: 16
                    type: object
                  prometheusNamespaces:
                    description: "The namespaces from which the NetworkPolicies admit Prometheus. Default: monitoring, openshift-monitoring and openshift-user-workload-monitoring."
                    items:
                      type: string
                    maxItems: 16
                    type: array
                  zoneFromNode:
                    description: "Takes the zone of a pod that has none, such as the gateway's, from its node. Prometheus must be allowed to list and watch Nodes. Default: false."
                    type: boolean
                type: object
              networkPolicies:
                description: "NetworkPolicies that admit only the stack's own traffic."
                properties:
                  ruleSet:
                    description: "Which policies to make. Default: None."
                    enum:
                    - None
                    - RestrictIngressEgress
                    type: string
                type: object
              proxy:
                description: "The proxy through which Loki reaches the object store."
                properties:
                  httpProxy:
                    description: "Sets HTTP_PROXY."
                    type: string
                  httpsProxy:
                    description: "Sets HTTPS_PROXY."
                    type: string
                  noProxy:
                    description: "Sets NO_PROXY. List .cluster.local and the pod network."
                    type: string
                type: object
              replication:
                description: "How many copies of each line the ingesters hold, and in which zones."
                properties:
                  factor:
                    description: "Copies of each line. With 2, one lost zone fails writes. Default: 3, or 1 for 1x.demo."
                    maximum: 100
                    minimum: 1
                    type: integer
                  keepTrafficInZone:
                    description: "Sends pushes and queries to pods in the client's own zone, and raises the default replicas of the components that serve them to the factor. Default: true with zones from template revision 2, else false. With zones and tenants, the Services do so on revision 1 too."
                    type: boolean
                  zones:
                    description: "The node labels whose values, joined in this order, name a pod's zone. The keys cannot change on a live stack."
                    items:
                      properties:
                        maxSkew:
                          description: "How unevenly a component's pods may spread over this label's values. Default: 1."
                          maximum: 10000
                          minimum: 1
                          type: integer
                        topologyKey:
                          description: "A node label key, such as topology.kubernetes.io/zone."
                          type: string
                        values:
                          description: "On one key at most: an ingester StatefulSet is pinned to each of these label values. Values can be added, removed and replaced on a live stack."
                          items:
                            type: string
                          maxItems: 32
                          type: array
                      required:
                      - topologyKey
                      type: object
                    maxItems: 8
                    type: array
                type: object
              rollout:
                description: "How ingesters are replaced and removed."
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: "How many ingesters of one zone may be down at once: a number, or a percentage of the zone that is rounded down but never to zero. Default: 33%."
                    x-kubernetes-int-or-string: true
                  minReadySeconds:
                    description: "How long a replaced ingester must stay ready before the rollout goes on. Default: 0."
                    maximum: 3600
                    minimum: 0
                    type: integer
                  minTimeBetweenZoneDownscales:
                    description: "The least time between the downscales of two zones, such as 90m. Under 10m gets a warning. Default: 12h."
                    type: string
                  paused:
                    description: "Stops the replacement of outdated ingesters. Default: false."
                    type: boolean
                type: object
              ruler:
                description: "Where the ruler sends alerts and recorded series."
                properties:
                  alertmanager:
                    description: "Where alerts go."
                    properties:
                      client:
                        description: "TLS and credentials."
                        properties:
                          basicAuth:
                            description: "A user and a password. Excludes headerAuth."
                            properties:
                              passwordSecret:
                                description: "The key of a Secret that holds the password."
                                properties:
                                  key:
                                    description: "The key that holds the value."
                                    type: string
                                  secretName:
                                    description: "A Secret in the stack's namespace."
                                    type: string
                                required:
                                - key
                                - secretName
                                type: object
                              username:
                                description: "The user's name."
                                type: string
                            required:
                            - passwordSecret
                            - username
                            type: object
                          headerAuth:
                            description: "A token in the header Authorization. Excludes basicAuth."
                            properties:
                              credentialsFile:
                                description: "A file in the pod that holds it. Excludes credentialsSecret."
                                type: string
                              credentialsSecret:
                                description: "The key of a Secret that holds the token."
                                properties:
                                  key:
                                    description: "The key that holds the value."
                                    type: string
                                  secretName:
                                    description: "A Secret in the stack's namespace."
                                    type: string
                                required:
                                - key
                                - secretName
                                type: object
                              type:
                                description: "The word before the token. Default: Bearer."
                                type: string
                            type: object
                          tls:
                            description: "Files in the pod, which template.ruler.volumes can provide."
                            properties:
                              caPath:
                                description: "The CA of the server. Default: the public CAs."
                                type: string
                              certPath:
                                description: "The client's certificate. Needs keyPath."
                                type: string
                              insecureSkipVerify:
                                description: "Accepts any certificate. Default: false."
                                type: boolean
                              keyPath:
                                description: "The certificate's key."
                                type: string
                              serverName:
                                description: "The name in the server's certificate. Default: its host."
                                type: string
                            type: object
                        type: object
                      discovery:
                        description: "Finds the Alertmanagers in DNS."
                        properties:
                          enableSRV:
                            description: "Reads each endpoint's host as an SRV name, _PORT._tcp.HOST. Default: false."
                            type: boolean
                          refreshInterval:
                            description: "How often the names are looked up. Default: 1m."
                            type: string
                        type: object
                      enableV2:
                        description: "Accepted and not used: Loki speaks only version 2 of the API."
                        type: boolean
                      endpoints:
                        description: "The URL of each Alertmanager; each gets every alert. Default: OpenShift's own in the OpenShift modes there, and none elsewhere."
                        items:
                          type: string
                        maxItems: 32
                        type: array
                      externalLabels:
                        additionalProperties:
                          type: string
                        description: "Labels for every alert that does not have them."
                        type: object
                      externalUrl:
                        description: "The start of the link in each alert, such as Grafana's URL."
                        type: string
                      notificationQueue:
                        description: "When alerts are sent, and how many may wait."
                        properties:
                          capacity:
                            description: "How many alerts of a tenant may wait. Default: 10000."
                            maximum: 10000000
                            minimum: 0
                            type: integer
                          forGracePeriod:
                            description: "The least time for which such an alert stays pending. Default: 10m."
                            type: string
                          forOutageTolerance:
                            description: "The longest outage after which a pending alert keeps its age. Default: 1h."
                            type: string
                          resendDelay:
                            description: "The least time before an alert is sent again. Default: 1m."
                            type: string
                          timeout:
                            description: "How long an Alertmanager has to answer. Default: 10s."
                            type: string
                        type: object
                      relabelConfigs:
                        description: "Changes the labels of alerts, or drops alerts."
                        items:
                          properties:
                            action:
                              description: "What to do. Default: replace."
                              enum:
                              - drop
                              - hashmod
                              - keep
                              - labeldrop
                              - labelkeep
                              - labelmap
                              - replace
                              type: string
                            modulus:
                              description: "The number of buckets, for hashmod."
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            regex:
                              description: "What the joined values must match, in RE2. Default: (.*)."
                              type: string
                            replacement:
                              description: "The value to write. Default: $1."
                              type: string
                            separator:
                              description: "What joins them. Default: a semicolon."
                              type: string
                            sourceLabels:
                              description: "The labels whose values are joined and matched."
                              items:
                                type: string
                              type: array
                            targetLabel:
                              description: "The label to write, for replace and hashmod."
                              type: string
                          type: object
                        maxItems: 100
                        type: array
                    type: object
                  evaluationInterval:
                    description: "How often a group with no interval is evaluated. Default: 1m."
                    type: string
                  overrides:
                    additionalProperties:
                      properties:
                        alertmanager:
                          description: "Replaces spec.ruler.alertmanager for the tenant. externalUrl, externalLabels and all of notificationQueue but timeout cannot differ by tenant."
                          properties:
                            client:
                              description: "TLS and credentials."
                              properties:
                                basicAuth:
                                  description: "A user and a password. Excludes headerAuth."
                                  properties:
                                    passwordSecret:
                                      description: "The key of a Secret that holds the password."
                                      properties:
                                        key:
                                          description: "The key that holds the value."
                                          type: string
                                        secretName:
                                          description: "A Secret in the stack's namespace."
                                          type: string
                                      required:
                                      - key
                                      - secretName
                                      type: object
                                    username:
                                      description: "The user's name."
                                      type: string
                                  required:
                                  - passwordSecret
                                  - username
                                  type: object
                                headerAuth:
                                  description: "A token in the header Authorization. Excludes basicAuth."
                                  properties:
                                    credentialsFile:
                                      description: "A file in the pod that holds it. Excludes credentialsSecret."
                                      type: string
                                    credentialsSecret:
                                      description: "The key of a Secret that holds the token."
                                      properties:
                                        key:
                                          description: "The key that holds the value."
                                          type: string
                                        secretName:
                                          description: "A Secret in the stack's namespace."
                                          type: string
                                      required:
                                      - key
                                      - secretName
                                      type: object
                                    type:
                                      description: "The word before the token. Default: Bearer."
                                      type: string
                                  type: object
                                tls:
                                  description: "Files in the pod, which template.ruler.volumes can provide."
                                  properties:
                                    caPath:
                                      description: "The CA of the server. Default: the public CAs."
                                      type: string
                                    certPath:
                                      description: "The client's certificate. Needs keyPath."
                                      type: string
                                    insecureSkipVerify:
                                      description: "Accepts any certificate. Default: false."
                                      type: boolean
                                    keyPath:
                                      description: "The certificate's key."
                                      type: string
                                    serverName:
                                      description: "The name in the server's certificate. Default: its host."
                                      type: string
                                  type: object
                              type: object
                            discovery:
                              description: "Finds the Alertmanagers in DNS."
                              properties:
                                enableSRV:
                                  description: "Reads each endpoint's host as an SRV name, _PORT._tcp.HOST. Default: false."
                                  type: boolean
                                refreshInterval:
                                  description: "How often the names are looked up. Default: 1m."
                                  type: string
                              type: object
                            enableV2:
                              description: "Accepted and not used: Loki speaks only version 2 of the API."
                              type: boolean
                            endpoints:
                              description: "The URL of each Alertmanager; each gets every alert. Default: OpenShift's own in the OpenShift modes there, and none elsewhere."
                              items:
                                type: string
                              maxItems: 32
                              type: array
                            externalLabels:
                              additionalProperties:
                                type: string
                              description: "Labels for every alert that does not have them."
                              type: object
                            externalUrl:
                              description: "The start of the link in each alert, such as Grafana's URL."
                              type: string
                            notificationQueue:
                              description: "When alerts are sent, and how many may wait."
                              properties:
                                capacity:
                                  description: "How many alerts of a tenant may wait. Default: 10000."
                                  maximum: 10000000
                                  minimum: 0
                                  type: integer
                                forGracePeriod:
                                  description: "The least time for which such an alert stays pending. Default: 10m."
                                  type: string
                                forOutageTolerance:
                                  description: "The longest outage after which a pending alert keeps its age. Default: 1h."
                                  type: string
                                resendDelay:
                                  description: "The least time before an alert is sent again. Default: 1m."
                                  type: string
                                timeout:
                                  description: "How long an Alertmanager has to answer. Default: 10s."
                                  type: string
                              type: object
                            relabelConfigs:
                              description: "Changes the labels of alerts, or drops alerts."
                              items:
                                properties:
                                  action:
                                    description: "What to do. Default: replace."
                                    enum:
                                    - drop
                                    - hashmod
                                    - keep
                                    - labeldrop
                                    - labelkeep
                                    - labelmap
                                    - replace
                                    type: string
                                  modulus:
                                    description: "The number of buckets, for hashmod."
                                    maximum: 2147483647
                                    minimum: 0
                                    type: integer
                                  regex:
                                    description: "What the joined values must match, in RE2. Default: (.*)."
                                    type: string
                                  replacement:
                                    description: "The value to write. Default: $1."
                                    type: string
                                  separator:
                                    description: "What joins them. Default: a semicolon."
                                    type: string
                                  sourceLabels:
                                    description: "The labels whose values are joined and matched."
                                    items:
                                      type: string
                                    type: array
                                  targetLabel:
                                    description: "The label to write, for replace and hashmod."
                                    type: string
                                type: object
                              maxItems: 100
                              type: array
                          type: object
                      type: object
                    description: "Settings of single tenants, by tenant id."
                    type: object
                  pollInterval:
                    description: "How often the rulers look for changed rules. Default: 1m."
                    type: string
                  remoteWrite:
                    description: "Where the samples of recording rules go."
                    properties:
                      client:
                        description: "The server, and how to call it."
                        properties:
                          additionalHeaders:
                            additionalProperties:
                              type: string
                            description: "More headers. They are stored in a ConfigMap, so give no secret."
                            type: object
                          authorization:
                            description: "The kind of credentials. Default: none."
                            enum:
                            - basic
                            - bearer
                            - none
                            type: string
                          authorizationSecretName:
                            description: "A Secret with the keys username and password for basic, or bearer_token for bearer."
                            type: string
                          followRedirects:
                            description: "Follows redirects. Default: true."
                            type: boolean
                          name:
                            description: "Accepted and not used: Loki names each queue after its tenant."
                            type: string
                          proxyUrl:
                            description: "The URL of an HTTP proxy."
                            type: string
                          relabelConfigs:
                            description: "Changes the labels of samples, or drops samples."
                            items:
                              properties:
                                action:
                                  description: "What to do. Default: replace."
                                  enum:
                                  - drop
                                  - hashmod
                                  - keep
                                  - labeldrop
                                  - labelkeep
                                  - labelmap
                                  - replace
                                  type: string
                                modulus:
                                  description: "The number of buckets, for hashmod."
                                  maximum: 2147483647
                                  minimum: 0
                                  type: integer
                                regex:
                                  description: "What the joined values must match, in RE2. Default: (.*)."
                                  type: string
                                replacement:
                                  description: "The value to write. Default: $1."
                                  type: string
                                separator:
                                  description: "What joins them. Default: a semicolon."
                                  type: string
                                sourceLabels:
                                  description: "The labels whose values are joined and matched."
                                  items:
                                    type: string
                                  type: array
                                targetLabel:
                                  description: "The label to write, for replace and hashmod."
                                  type: string
                              type: object
                            maxItems: 100
                            type: array
                          timeout:
                            description: "How long the server has to answer. Default: 30s."
                            type: string
                          url:
                            description: "The URL to post to."
                            type: string
                        required:
                        - url
                        type: object
                      enabled:
                        description: "Sends the samples. Default: false, and they are lost."
                        type: boolean
                      queue:
                        description: "The samples on their way, for each tenant."
                        properties:
                          batchSendDeadline:
                            description: "How long a sample waits for others. Default: 5s."
                            type: string
                          capacity:
                            description: "The samples that each shard holds. Default: 10000."
                            maximum: 10000000
                            minimum: 0
                            type: integer
                          maxBackOffPeriod:
                            description: "The longest wait after a failure. Default: 5s."
                            type: string
                          maxSamplesPerSend:
                            description: "The most samples in a request. Default: 2000."
                            maximum: 10000000
                            minimum: 0
                            type: integer
                          maxShards:
                            description: "The most requests at once. Default: 50."
                            maximum: 100000
                            minimum: 0
                            type: integer
                          minBackOffPeriod:
                            description: "The first wait after a failure. Default: 30ms."
                            type: string
                          minShards:
                            description: "The least number of shards. Default: 1."
                            maximum: 100000
                            minimum: 0
                            type: integer
                        type: object
                      refreshPeriod:
                        description: "How often tenants' settings are read again. Default: 10s."
                        type: string
                    type: object
                type: object
              rules:
                description: "Adds a ruler, and selects the AlertingRules and RecordingRules that it runs."
                properties:
                  enabled:
                    description: "Runs the ruler."
                    type: boolean
                  namespaceSelector:
                    description: "Selects more namespaces to take rules from; {} selects all. Default: only the stack's own, which always counts."
                    properties:
                      matchExpressions:
                        description: "Requirements that must all hold."
                        items:
                          properties:
                            key:
                              description: "The label's key."
                              type: string
                            operator:
                              description: "In, NotIn, Exists or DoesNotExist."
                              type: string
                            values:
                              description: "The values, for In and NotIn."
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        maxItems: 64
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: "Labels that must have these values."
                        type: object
                    type: object
                  selector:
                    description: "Selects rules by their labels; {} selects all. Default: none."
                    properties:
                      matchExpressions:
                        description: "Requirements that must all hold."
                        items:
                          properties:
                            key:
                              description: "The label's key."
                              type: string
                            operator:
                              description: "In, NotIn, Exists or DoesNotExist."
                              type: string
                            values:
                              description: "The values, for In and NotIn."
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        maxItems: 64
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: "Labels that must have these values."
                        type: object
                    type: object
                  tenantNamespaces:
                    additionalProperties:
                      properties:
                        matchExpressions:
                          description: "Requirements that must all hold."
                          items:
                            properties:
                              key:
                                description: "The label's key."
                                type: string
                              operator:
                                description: "In, NotIn, Exists or DoesNotExist."
                                type: string
                              values:
                                description: "The values, for In and NotIn."
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          maxItems: 64
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: "Labels that must have these values."
                          type: object
                      type: object
                    description: "For each tenant, the other namespaces whose rules may read it. Default: none."
                    type: object
                required:
                - enabled
                type: object
              serviceAccount:
                description: "The ServiceAccount of Loki's pods."
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: "The annotations of an account that the stack creates. Changing them restarts the pods that use the object store."
                    type: object
                  name:
                    description: "The name that a cloud's trust is bound to. The stack creates the account. One that exists must list the stack in its annotation zonestack.io/allowed-stacks. Default: STACK-loki."
                    type: string
                type: object
              size:
                description: "Sets the default replicas, resource requests, volume sizes and ingestion limits."
                enum:
                - "1x.demo"
                - "1x.extra-small"
                - "1x.medium"
                - "1x.pico"
                - "1x.small"
                type: string
              storage:
                description: "The object store that holds chunks and the index."
                properties:
                  schemas:
                    description: "The index schemas by date. One that is in effect, or will be within two hours, cannot be added, changed or removed on a live stack. Default: v13 from 2020-10-11."
                    items:
                      properties:
                        effectiveDate:
                          description: "The first day of this schema in UTC, as YYYY-MM-DD."
                          type: string
                        version:
                          description: "The schema's version. Use v13 for new data."
                          enum:
                          - v11
                          - v12
                          - v13
                          type: string
                      required:
                      - effectiveDate
                      - version
                      type: object
                    maxItems: 64
                    type: array
                  secret:
                    description: "The Secret with the bucket and its keys."
                    properties:
                      credentialMode:
                        description: "With token, Loki logs in as the pods' ServiceAccount and needs no key. Default: token if the Secret names a role or a federated identity and has no key, else static."
                        enum:
                        - static
                        - token
                        type: string
                      name:
                        description: "The name of a Secret in the stack's namespace."
                        type: string
                      type:
                        description: "The kind of store. It cannot change on a live stack."
                        enum:
                        - azure
                        - gcs
                        - s3
                        type: string
                    required:
                    - name
                    - type
                    type: object
                  tls:
                    description: "A custom certificate authority, for s3 only."
                    properties:
                      caKey:
                        description: "The key of the PEM bundle in that ConfigMap. Default: service-ca.crt."
                        type: string
                      caName:
                        description: "The name of a ConfigMap in the stack's namespace."
                        type: string
                    required:
                    - caName
                    type: object
                required:
                - secret
                type: object
              storageClassName:
                description: "The storage class of all volumes; the empty text means no class. Default: the cluster's."
                type: string
              template:
                description: "Replicas, resources and placement of each component."
                properties:
                  compactor:
                    description: "Compacts the index and applies retention. It runs as one pod."
                    properties:
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      storageSize:
                        description: "The size of each pod's volume, such as 50Gi. Default: by size."
                        type: string
                      suspended:
                        description: "For the compactor only: runs no pod, while another Loki compacts the same bucket. Default: false."
                        type: boolean
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  distributor:
                    description: "Takes writes and passes them to the ingesters."
                    properties:
                      autoscaling:
                        description: "Scales the component with a HorizontalPodAutoscaler, in place of replicas."
                        properties:
                          behavior:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2."
                            properties:
                              scaleDown:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              scaleUp:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                          maxReplicas:
                            description: "The most pods, in all zones together."
                            maximum: 10000
                            minimum: 1
                            type: integer
                          metrics:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2. Default: 80% of the CPU request."
                            items:
                              properties:
                                containerResource:
                                  properties:
                                    container:
                                      type: string
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                external:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                object:
                                  properties:
                                    describedObject:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                pods:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                resource:
                                  properties:
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                type:
                                  type: string
                              type: object
                            type: array
                          minReplicas:
                            description: "The fewest pods, in all zones together. Default: the size's replicas."
                            maximum: 10000
                            minimum: 1
                            type: integer
                        required:
                        - maxReplicas
                        type: object
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  gateway:
                    description: "Authenticates callers. It runs only in a stack with tenants."
                    properties:
                      autoscaling:
                        description: "Scales the component with a HorizontalPodAutoscaler, in place of replicas."
                        properties:
                          behavior:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2."
                            properties:
                              scaleDown:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              scaleUp:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                          maxReplicas:
                            description: "The most pods, in all zones together."
                            maximum: 10000
                            minimum: 1
                            type: integer
                          metrics:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2. Default: 80% of the CPU request."
                            items:
                              properties:
                                containerResource:
                                  properties:
                                    container:
                                      type: string
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                external:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                object:
                                  properties:
                                    describedObject:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                pods:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                resource:
                                  properties:
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                type:
                                  type: string
                              type: object
                            type: array
                          minReplicas:
                            description: "The fewest pods, in all zones together. Default: the size's replicas."
                            maximum: 10000
                            minimum: 1
                            type: integer
                        required:
                        - maxReplicas
                        type: object
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      image:
                        description: "Pins the gateway's image. Default: the operator's own, so that the gateway follows its upgrades."
                        type: string
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      serviceAliases:
                        description: "The names of more Services in front of the gateway, such as the one that clients already use."
                        items:
                          type: string
                        maxItems: 16
                        type: array
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  indexGateway:
                    description: "Serves the index to the queriers."
                    properties:
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      storageSize:
                        description: "The size of each pod's volume, such as 50Gi. Default: by size."
                        type: string
                      suspended:
                        description: "For the compactor only: runs no pod, while another Loki compacts the same bucket. Default: false."
                        type: boolean
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  ingester:
                    description: "Holds recent lines and flushes them to the object store."
                    properties:
                      autoscaling:
                        description: "Scales the ingesters with an equal share of the range for each zone. Needs replication.zones[].values, and excludes replicas."
                        properties:
                          behavior:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2."
                            properties:
                              scaleDown:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              scaleUp:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                          maxReplicas:
                            description: "The most pods, in all zones together."
                            maximum: 10000
                            minimum: 1
                            type: integer
                          metrics:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2. Default: 80% of the CPU request."
                            items:
                              properties:
                                containerResource:
                                  properties:
                                    container:
                                      type: string
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                external:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                object:
                                  properties:
                                    describedObject:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                pods:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                resource:
                                  properties:
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                type:
                                  type: string
                              type: object
                            type: array
                          minReplicas:
                            description: "The fewest pods, in all zones together. Default: the size's replicas."
                            maximum: 10000
                            minimum: 1
                            type: integer
                        required:
                        - maxReplicas
                        type: object
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      storageSize:
                        description: "The size of each pod's volume, such as 50Gi. Default: by size."
                        type: string
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                    x-kubernetes-validations:
                    - message: "replicas and autoscaling exclude each other: remove one of them"
                      rule: "!has(self.autoscaling) || !has(self.replicas)"
                  querier:
                    description: "Runs queries."
                    properties:
                      autoscaling:
                        description: "Scales the component with a HorizontalPodAutoscaler, in place of replicas."
                        properties:
                          behavior:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2."
                            properties:
                              scaleDown:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              scaleUp:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                          maxReplicas:
                            description: "The most pods, in all zones together."
                            maximum: 10000
                            minimum: 1
                            type: integer
                          metrics:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2. Default: 80% of the CPU request."
                            items:
                              properties:
                                containerResource:
                                  properties:
                                    container:
                                      type: string
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                external:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                object:
                                  properties:
                                    describedObject:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                pods:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                resource:
                                  properties:
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                type:
                                  type: string
                              type: object
                            type: array
                          minReplicas:
                            description: "The fewest pods, in all zones together. Default: the size's replicas."
                            maximum: 10000
                            minimum: 1
                            type: integer
                        required:
                        - maxReplicas
                        type: object
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  queryFrontend:
                    description: "Takes queries and splits them among the queriers."
                    properties:
                      autoscaling:
                        description: "Scales the component with a HorizontalPodAutoscaler, in place of replicas."
                        properties:
                          behavior:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2."
                            properties:
                              scaleDown:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              scaleUp:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                          maxReplicas:
                            description: "The most pods, in all zones together."
                            maximum: 10000
                            minimum: 1
                            type: integer
                          metrics:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2. Default: 80% of the CPU request."
                            items:
                              properties:
                                containerResource:
                                  properties:
                                    container:
                                      type: string
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                external:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                object:
                                  properties:
                                    describedObject:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                pods:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                resource:
                                  properties:
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                type:
                                  type: string
                              type: object
                            type: array
                          minReplicas:
                            description: "The fewest pods, in all zones together. Default: the size's replicas."
                            maximum: 10000
                            minimum: 1
                            type: integer
                        required:
                        - maxReplicas
                        type: object
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  ruler:
                    description: "Evaluates rules. It runs only in a stack with rules.enabled."
                    properties:
                      autoscaling:
                        description: "Scales the component with a HorizontalPodAutoscaler, in place of replicas."
                        properties:
                          behavior:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2."
                            properties:
                              scaleDown:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              scaleUp:
                                properties:
                                  policies:
                                    items:
                                      properties:
                                        periodSeconds:
                                          type: integer
                                        type:
                                          type: string
                                        value:
                                          type: integer
                                      type: object
                                    type: array
                                  selectPolicy:
                                    type: string
                                  stabilizationWindowSeconds:
                                    type: integer
                                  tolerance:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                          maxReplicas:
                            description: "The most pods, in all zones together."
                            maximum: 10000
                            minimum: 1
                            type: integer
                          metrics:
                            description: "As in a HorizontalPodAutoscaler of autoscaling/v2. Default: 80% of the CPU request."
                            items:
                              properties:
                                containerResource:
                                  properties:
                                    container:
                                      type: string
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                external:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                object:
                                  properties:
                                    describedObject:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                pods:
                                  properties:
                                    metric:
                                      properties:
                                        name:
                                          type: string
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                type: object
                                              type: array
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                      type: object
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                resource:
                                  properties:
                                    name:
                                      type: string
                                    target:
                                      properties:
                                        averageUtilization:
                                          type: integer
                                        averageValue:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        type:
                                          type: string
                                        value:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                type:
                                  type: string
                              type: object
                            type: array
                          minReplicas:
                            description: "The fewest pods, in all zones together. Default: the size's replicas."
                            maximum: 10000
                            minimum: 1
                            type: integer
                        required:
                        - maxReplicas
                        type: object
                      env:
                        description: "More environment variables. The ones that zonestack sets are refused."
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                            valueFrom:
                              properties:
                                configMapKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                fieldRef:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      type: string
                                  type: object
                                fileKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    optional:
                                      type: boolean
                                    path:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                resourceFieldRef:
                                  properties:
                                    containerName:
                                      type: string
                                    divisor:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    resource:
                                      type: string
                                  type: object
                                secretKeyRef:
                                  properties:
                                    key:
                                      type: string
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                              type: object
                          type: object
                        type: array
                      envFrom:
                        description: "As in a container. The variables that zonestack sets take precedence."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      nodeAffinity:
                        description: "As in a pod. It narrows the nodes of each zone, and cannot leave out a zone that is needed."
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      nodeSelector:
                        additionalProperties:
                          type: string
                        description: "Labels that the pods' nodes must have."
                        type: object
                      podAnnotations:
                        additionalProperties:
                          type: string
                        description: "More pod annotations. The ones that zonestack sets are refused."
                        type: object
                      podAntiAffinity:
                        description: "Replaces the default, which prefers one pod of the component on each node."
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podLabels:
                        additionalProperties:
                          type: string
                        description: "More pod labels. The ones that zonestack sets or selects by are refused."
                        type: object
                      priorityClassName:
                        description: "The pods' priority class. Kubernetes' system- classes are refused."
                        type: string
                      replicas:
                        description: "The number of pods; for ingesters, the total of all zones. Default, and for 0: by size, or what autoscaling left if that is more."
                        maximum: 10000
                        minimum: 0
                        type: integer
                      resources:
                        description: "Requests and limits, merged by resource over the size's requests."
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              type: object
                            type: array
                          limits:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                          requests:
                            additionalProperties:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            type: object
                        type: object
                      sidecars:
                        description: "More containers, which start before the component's own and stop after it."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 8
                        type: array
                      terminationGracePeriodSeconds:
                        description: "How long a stopping pod has before it is killed. It must exceed the pod's shutdown delay. Default: that delay plus 30, or plus 5 for distributors, query frontends and index gateways with internalTLS; for ingesters 600, or 4800 on template revision 1; for the gateway 60."
                        maximum: 86400
                        minimum: 1
                        type: integer
                      tolerations:
                        description: "The pods' tolerations."
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                      volumeMounts:
                        description: "Mounts of those volumes in the component's own container."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                      volumes:
                        description: "More volumes, as in a pod: configMap, secret, projected, downwardAPI, emptyDir or csi."
                        items:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 32
                        type: array
                    type: object
                  useRequestsAsLimits:
                    description: "Gives each container limits equal to its requests, where it has none. Default: false."
                    type: boolean
                type: object
              templateRevision:
                description: "The version of the pod templates. Changing it rolls the pods whose templates differ. Default: the latest at the time the stack was first applied."
                maximum: 1000
                minimum: 1
                type: integer
              tenants:
                description: "Adds a gateway that authenticates callers and decides which tenants they may use."
                properties:
                  authentication:
                    description: "The tenants of the modes static and dynamic."
                    items:
                      properties:
                        mTLS:
                          description: "Callers show a client certificate. Ignored if oidc is set."
                          properties:
                            ca:
                              description: "The CA that signs the callers' certificates."
                              properties:
                                caKey:
                                  description: "The key of the PEM bundle in that ConfigMap. Default: service-ca.crt."
                                  type: string
                                caName:
                                  description: "The name of a ConfigMap in the stack's namespace."
                                  type: string
                              required:
                              - caName
                              type: object
                          required:
                          - ca
                          type: object
                        oidc:
                          description: "Callers send a bearer token of this issuer."
                          properties:
                            groupClaim:
                              description: "The claim that lists the user's groups. Default: none."
                              type: string
                            issuerCA:
                              description: "The CA of the issuer's server. Default: the public CAs."
                              properties:
                                caKey:
                                  description: "The key of the PEM bundle in that ConfigMap. Default: service-ca.crt."
                                  type: string
                                caName:
                                  description: "The name of a ConfigMap in the stack's namespace."
                                  type: string
                              required:
                              - caName
                              type: object
                            issuerURL:
                              description: "The issuer's URL, exactly as its tokens give it."
                              type: string
                            redirectURL:
                              description: "Accepted and not used: the gateway has no browser login."
                              type: string
                            secret:
                              description: "A Secret whose key clientID holds the audience that tokens must have."
                              properties:
                                name:
                                  description: "The name of a Secret in the stack's namespace."
                                  type: string
                              required:
                              - name
                              type: object
                            usernameClaim:
                              description: "The claim that names the user. Default: sub."
                              type: string
                          required:
                          - issuerURL
                          - secret
                          type: object
                        tenantId:
                          description: "The tenant's id in Loki, in the store and in spec.limits.tenants."
                          type: string
                        tenantName:
                          description: "The tenant's name in URLs and in roles."
                          type: string
                      required:
                      - tenantId
                      - tenantName
                      type: object
                    maxItems: 1000
                    type: array
                  authorization:
                    description: "Roles for the mode static, or an OPA server for the mode dynamic."
                    properties:
                      opa:
                        description: "The server that decides each request in the mode dynamic."
                        properties:
                          url:
                            description: "The URL of the decision, such as http://opa:8181/v1/data/loki/allow."
                            type: string
                        required:
                        - url
                        type: object
                      roleBindings:
                        description: "Who has which roles, for the mode static."
                        items:
                          properties:
                            name:
                              description: "The binding's name."
                              type: string
                            roles:
                              description: "The names of the roles."
                              items:
                                type: string
                              type: array
                            subjects:
                              description: "The users and groups that get them."
                              items:
                                properties:
                                  kind:
                                    description: "Whether the name is a user's or a group's."
                                    enum:
                                    - group
                                    - user
                                    type: string
                                  name:
                                    description: "The name, exactly as the token or the certificate has it."
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              type: array
                          required:
                          - name
                          - roles
                          - subjects
                          type: object
                        maxItems: 2000
                        type: array
                      roles:
                        description: "Sets of permissions, for the mode static."
                        items:
                          properties:
                            name:
                              description: "The role's name in roleBindings."
                              type: string
                            permissions:
                              description: "What the role allows. Neither implies the other."
                              items:
                                enum:
                                - read
                                - write
                                type: string
                              type: array
                            resources:
                              description: "The role grants nothing unless this lists logs."
                              items:
                                type: string
                              type: array
                            tenants:
                              description: "The tenants, by tenantName."
                              items:
                                type: string
                              type: array
                          required:
                          - name
                          - permissions
                          - resources
                          - tenants
                          type: object
                        maxItems: 2000
                        type: array
                    type: object
                  disableIngress:
                    description: "Leaves out the Ingress, or on OpenShift the Route. Default: false."
                    type: boolean
                  gateway:
                    description: "Settings of the gateway's server."
                    properties:
                      tls:
                        description: "The gateway's own certificate. Default: the service CA's on OpenShift, and plain HTTP elsewhere."
                        properties:
                          ca:
                            description: "Accepted and not used: nothing in the stack calls the gateway."
                            properties:
                              configMapName:
                                description: "A ConfigMap in the stack's namespace. Excludes secretName."
                                type: string
                              key:
                                description: "The key that holds the value."
                                type: string
                              secretName:
                                description: "A Secret in the stack's namespace. Excludes configMapName."
                                type: string
                            required:
                            - key
                            type: object
                          certificate:
                            description: "The PEM certificate, followed by its chain. Needs privateKey."
                            properties:
                              configMapName:
                                description: "A ConfigMap in the stack's namespace. Excludes secretName."
                                type: string
                              key:
                                description: "The key that holds the value."
                                type: string
                              secretName:
                                description: "A Secret in the stack's namespace. Excludes configMapName."
                                type: string
                            required:
                            - key
                            type: object
                          privateKey:
                            description: "The certificate's PEM key."
                            properties:
                              key:
                                description: "The key that holds the value."
                                type: string
                              secretName:
                                description: "A Secret in the stack's namespace."
                                type: string
                            required:
                            - key
                            - secretName
                            type: object
                        type: object
                    type: object
                  mode:
                    description: "How the gateway authenticates and authorizes callers. Default: openshift-logging."
                    enum:
                    - dynamic
                    - openshift-logging
                    - openshift-network
                    - passthrough
                    - static
                    type: string
                  openshift:
                    description: "Settings of the two OpenShift modes."
                    properties:
                      adminGroups:
                        description: "Groups whose members read every namespace, if they have a cluster-wide grant. Default: system:cluster-admins, cluster-admin and dedicated-admin."
                        items:
                          type: string
                        type: array
                      otlp:
                        description: "How the mode openshift-logging labels lines that come by OTLP."
                        properties:
                          enableConsoleLabels:
                            description: "Also makes stream labels of the pod, container, node, workload and service names, which OpenShift's console filters by. Default: false."
                            type: boolean
                        type: object
                    type: object
                  passthrough:
                    description: "Settings of the mode passthrough."
                    properties:
                      ca:
                        description: "The CA that signs the callers' certificates. Required when the gateway serves TLS."
                        properties:
                          configMapName:
                            description: "A ConfigMap in the stack's namespace. Excludes secretName."
                            type: string
                          key:
                            description: "The key that holds the value."
                            type: string
                          secretName:
                            description: "A Secret in the stack's namespace. Excludes configMapName."
                            type: string
                        required:
                        - key
                        type: object
                      defaultTenant:
                        description: "The tenant id of a request without X-Scope-OrgID. Default: it is refused."
                        type: string
                    type: object
                type: object
            required:
            - size
            - storage
            type: object
            x-kubernetes-validations:
            - fieldPath: ".replication.zones"
              message: "values lists fewer zones than spec.replication.factor (default: 3, or 1 for 1x.demo); add zones or lower the factor"
              optionalOldSelf: true
              rule: "self.?managementState.orValue('') == 'Unmanaged' || !has(self.replication) || !has(self.replication.zones) || self.replication.zones == oldSelf.?replication.?zones.orValue([]) && self.replication.?factor.orValue(self.size == '1x.demo' ? 1 : 3) == oldSelf.?replication.?factor.orValue(oldSelf.?size.orValue('') == '1x.demo' ? 1 : 3) || self.replication.zones.all(z, !has(z.values) || size(z.values) == 0 || size(z.values) >= self.replication.?factor.orValue(self.size == '1x.demo' ? 1 : 3))"
            - fieldPath: ".replication.zones"
              message: "a value is repeated; list each of values once"
              optionalOldSelf: true
              rule: "self.?managementState.orValue('') == 'Unmanaged' || !has(self.replication) || !has(self.replication.zones) || self.replication.zones == oldSelf.?replication.?zones.orValue([]) || self.replication.zones.all(z, !has(z.values) || z.values.all(a, z.values.exists_one(b, a in [b])))"
            - fieldPath: ".replication.zones"
              message: "a topologyKey is repeated; list each key once"
              optionalOldSelf: true
              rule: "self.?managementState.orValue('') == 'Unmanaged' || !has(self.replication) || !has(self.replication.zones) || self.replication.zones == oldSelf.?replication.?zones.orValue([]) || self.replication.zones.all(a, self.replication.zones.exists_one(b, a.topologyKey in [b.topologyKey]))"
            - fieldPath: ".replication.zones"
              message: "only one key may have values; remove them from the others"
              optionalOldSelf: true
              rule: "self.?managementState.orValue('') == 'Unmanaged' || !has(self.replication) || !has(self.replication.zones) || self.replication.zones == oldSelf.?replication.?zones.orValue([]) || size(self.replication.zones.filter(z, has(z.values) && size(z.values) > 0)) <= 1"
          status:
            properties:
              allowedNodeLabels:
                description: "The operator's --allowed-node-labels, if it limits them. zonestack diff reads it."
                items:
                  type: string
                type: array
              applied:
                description: "The settings in force that an edit may not freely change."
                properties:
                  layout:
                    description: "Spread for one ingester StatefulSet, Pinned for one in each zone."
                    type: string
                  schemas:
                    description: "The index schemas."
                    items:
                      properties:
                        effectiveDate:
                          description: "The first day of this schema in UTC, as YYYY-MM-DD."
                          type: string
                        version:
                          description: "The schema's version. Use v13 for new data."
                          enum:
                          - v11
                          - v12
                          - v13
                          type: string
                      required:
                      - effectiveDate
                      - version
                      type: object
                    type: array
                  storageType:
                    description: "The kind of object store."
                    type: string
                  topologyKeys:
                    description: "The node labels that make a zone."
                    items:
                      type: string
                    type: array
                  zoneValues:
                    description: "The values that ingester StatefulSets are pinned to."
                    items:
                      type: string
                    type: array
                type: object
              components:
                description: "The pods of each component."
                items:
                  properties:
                    desired:
                      description: "Pods asked for."
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    lastChange:
                      description: "The last change that the operator made to it."
                      properties:
                        generation:
                          description: "The generation of the spec that was applied."
                          type: integer
                        restarts:
                          description: "Whether it restarts pods."
                          type: boolean
                        summary:
                          description: "What changed."
                          type: string
                        time:
                          description: "When it was applied, in RFC 3339."
                          type: string
                      type: object
                    name:
                      description: "The component, such as query-frontend."
                      type: string
                    ready:
                      description: "Pods that are ready."
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    state:
                      description: "The component's state in a few words."
                      type: string
                    updated:
                      description: "Pods that have the current template."
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              conditions:
                description: "Ready, Progressing, Degraded, Warning, ZoneLost and StoreFailing."
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              defaultGatewayImage:
                description: "The operator's own image, which the gateway runs unless the spec pins one. zonestack diff reads it."
                type: string
              defaultImage:
                description: "The operator's default image when the stack was first applied. It is used while the spec names none."
                type: string
              faults:
                description: "The pods and ring entries that are down, by their node or by Loki's ring."
                items:
                  properties:
                    message:
                      description: "What is wrong."
                      type: string
                    name:
                      description: "The pod, or the id of the ring entry."
                      type: string
                    reason:
                      description: "NodeLost, NotInRing, UnhealthyInRing or StaleRingEntry."
                      type: string
                    zone:
                      description: "The zone of a ring entry that has no pod. Unset for a pod."
                      type: string
                  required:
                  - message
                  - name
                  - reason
                  type: object
                type: array
              image:
                description: "The Loki image in use."
                type: string
              internalTLS:
                description: "Whether mutual TLS between the components is in force. It is used while the spec does not say."
                type: boolean
              newerImage:
                description: "The operator's default image, when the stack keeps another that it resolved earlier."
                type: string
              newerTemplateRevision:
                description: "The latest version of the pod templates, when the stack is on an older one. Set spec.templateRevision to take it."
                maximum: 1000
                minimum: 1
                type: integer
              observedGeneration:
                description: "The generation of the spec that this status describes."
                type: integer
              operatorNamespace:
                description: "The operator's namespace, which the NetworkPolicies admit. zonestack diff reads it."
                type: string
              replicas:
                description: "The number of ingester pods, for the scale subresource."
                maximum: 2147483647
                minimum: 0
                type: integer
              ringRead:
                description: "Whether the operator can read Loki's ring. Unset until it has tried, and while no ingester is ready."
                type: boolean
              selector:
                description: "The label selector of the ingester pods, for the scale subresource."
                type: string
              stillRunning:
                description: "The ingesters that Loki's ring shows as ACTIVE although their pod has no living node."
                items:
                  type: string
                type: array
              summary:
                description: "The columns of kubectl get."
                properties:
                  ingesters:
                    description: "Ready and desired ingesters, such as 6/6."
                    type: string
                  ready:
                    description: "The status of the Ready condition."
                    type: string
                  reason:
                    description: "The reason that best explains it."
                    type: string
                  zones:
                    description: "The number of zones that hold ingesters."
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                type: object
              templateRevision:
                description: "The version of the pod templates that is in force."
                maximum: 1000
                minimum: 1
                type: integer
              transition:
                description: "The change of zones, or the recovery from a lost volume, that is under way."
                properties:
                  message:
                    description: "What it waits for."
                    type: string
                  next:
                    description: "What comes next, or what to do."
                    type: string
                  phase:
                    description: "Joining, Leaving or Stranded for zones; Flushing, Syncing or Recoverable for a lost volume."
                    type: string
                  until:
                    description: "When the wait ends, in RFC 3339, if that is known."
                    type: string
                required:
                - message
                - next
                - phase
                type: object
              unsynced:
                description: "Set while queries may miss lines that a removed ingester has flushed. It says until when."
                type: string
              zones:
                description: "The ingesters of each zone."
                items:
                  properties:
                    desired:
                      description: "Ingesters asked for."
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    name:
                      description: "The zone."
                      type: string
                    ready:
                      description: "Ingesters that are ready."
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    updated:
                      description: "Ingesters that have the current template."
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                  required:
                  - name
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: ".spec.replication.zones"
          message: "the topology keys cannot change while ingesters run; restore those in status.applied.topologyKeys, or create a new stack"
          rule: "self.spec.?managementState.orValue('') == 'Unmanaged' || !self.?status.?applied.?layout.hasValue() || !has(self.status.components) || !self.status.components.exists(c, c.name == 'ingester' && c.ready > 0) || (has(self.spec.replication) && has(self.spec.replication.zones) ? self.spec.replication.zones.map(z, z.topologyKey) : []) in [has(oldSelf.spec.replication) && has(oldSelf.spec.replication.zones) ? oldSelf.spec.replication.zones.map(z, z.topologyKey) : [], self.status.applied.?topologyKeys.orValue([])]"
        - fieldPath: ".spec.replication.zones"
          message: "the ingester layout cannot change from Pinned to Spread while ingesters run; keep values, or create a new stack"
          rule: "self.spec.?managementState.orValue('') == 'Unmanaged' || !self.?status.?applied.?layout.hasValue() || !has(self.status.components) || !self.status.components.exists(c, c.name == 'ingester' && c.ready > 0) || self.status.applied.layout != 'Pinned' || has(self.status.transition) || has(self.spec.replication) && has(self.spec.replication.zones) && self.spec.replication.zones.exists(z, has(z.values) && size(z.values) > 0) || !(has(oldSelf.spec.replication) && has(oldSelf.spec.replication.zones) && oldSelf.spec.replication.zones.exists(z, has(z.values) && size(z.values) > 0))"
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.selector"
        specReplicasPath: ".spec.template.ingester.replicas"
        statusReplicasPath: ".status.replicas"
      status: {}
