# Written by bundle/generate. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: zoneautoscalers.zonestack.io
spec:
  group: zonestack.io
  names:
    kind: ZoneAutoscaler
    plural: zoneautoscalers
    shortNames:
    - zas
    singular: zoneautoscaler
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - description: "The most replicas of all members together."
      jsonPath: ".spec.maxReplicas"
      name: Max
      priority: 0
      type: integer
    - description: "The fewest replicas of all members together. Defaults to 1. A member with a share keeps at least one replica, so the total can be higher."
      jsonPath: ".spec.minReplicas"
      name: Min
      priority: 0
      type: integer
    - description: "The replicas of all members together."
      jsonPath: ".status.currentReplicas"
      name: Replicas
      priority: 0
      type: integer
    - description: "The reason of the Ready condition."
      jsonPath: ".status.summary"
      name: Status
      priority: 0
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "One autoscaling range, shared among workloads in several zones or clusters."
        properties:
          spec:
            properties:
              behavior:
                description: "The behavior of each member's HorizontalPodAutoscaler, as in autoscaling/v2."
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
                description: "The most replicas of all members together."
                maximum: 1000000
                minimum: 1
                type: integer
              members:
                description: "The workloads that share the range. Each gets the HorizontalPodAutoscaler NAME-MEMBER. When the range is too small for all, the first ones are served."
                items:
                  properties:
                    clusterSecret:
                      description: "For a member in another cluster: a Secret in this namespace whose key `kubeconfig` reaches it. An administrator must have allowed its server."
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                      type: string
                    name:
                      description: "The member's name, such as its zone: a DNS label."
                      maxLength: 63
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                      type: string
                    scaleTargetRef:
                      description: "The workload to scale, in the namespace of this resource. Its kind must have the scale subresource."
                      properties:
                        apiVersion:
                          description: "The workload's API version, such as apps/v1."
                          maxLength: 317
                          pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                          type: string
                        kind:
                          description: "The workload's kind, such as Deployment."
                          maxLength: 63
                          pattern: "^[A-Za-z][A-Za-z0-9]*$"
                          type: string
                        name:
                          description: "The workload's name."
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                  required:
                  - name
                  - scaleTargetRef
                  type: object
                maxItems: 64
                minItems: 1
                type: array
              metrics:
                description: "The metrics of each member's HorizontalPodAutoscaler, as in autoscaling/v2. Defaults to 80% average CPU utilization."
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
                description: "The fewest replicas of all members together. Defaults to 1. A member with a share keeps at least one replica, so the total can be higher."
                maximum: 1000000
                minimum: 1
                type: integer
              rebalanceAfter:
                description: "How long a member must go without scaling before room moves to or from it, such as 90s or 1h30m. Defaults to 2m."
                pattern: "^([0-9]{1,5}(ms|s|m|h)){1,4}$"
                type: string
              sharing:
                description: "Balanced, the default, moves room to the members that need it. Equal divides the range evenly and keeps it so, for members that each hold a full copy."
                enum:
                - Balanced
                - Equal
                type: string
            required:
            - maxReplicas
            - members
            type: object
            x-kubernetes-validations:
            - message: "minReplicas must not be greater than maxReplicas"
              rule: "!has(self.minReplicas) || self.minReplicas <= self.maxReplicas"
            - message: "each member needs a name of its own"
              rule: "self.members.all(a, self.members.exists_one(b, a.name == b.name))"
          status:
            properties:
              conditions:
                description: "Ready, Degraded and OverMaximum."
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
              currentReplicas:
                description: "The replicas of all members together."
                type: integer
              desiredReplicas:
                description: "The replicas that the members' autoscalers ask for together."
                type: integer
              members:
                description: "Each member, and each former member that is not cleaned up yet."
                items:
                  properties:
                    clusterSecret:
                      description: "The Secret that reaches the member's cluster, if it is another."
                      type: string
                    currentReplicas:
                      description: "The workload's replicas, as last seen."
                      type: integer
                    desiredReplicas:
                      description: "The replicas that the member's autoscaler asks for."
                      type: integer
                    maxReplicas:
                      description: "The member's share of the maximum. Absent without a share."
                      type: integer
                    message:
                      description: "The verdict's cause in full, and what to do about it."
                      type: string
                    minReplicas:
                      description: "The member's share of the minimum. Absent without a share."
                      type: integer
                    name:
                      description: "The member's name."
                      type: string
                    reason:
                      description: "The verdict's cause in one word."
                      type: string
                    scaleTargetRef:
                      description: "The member's workload."
                      properties:
                        apiVersion:
                          description: "The workload's API version, such as apps/v1."
                          maxLength: 317
                          pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                          type: string
                        kind:
                          description: "The workload's kind, such as Deployment."
                          maxLength: 63
                          pattern: "^[A-Za-z][A-Za-z0-9]*$"
                          type: string
                        name:
                          description: "The workload's name."
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                    verdict:
                      description: "Succeeded, Waiting or Failed."
                      type: string
                  required:
                  - name
                  - scaleTargetRef
                  type: object
                type: array
              observedGeneration:
                description: "The generation of the spec that this status describes."
                type: integer
              summary:
                description: "The reason of the Ready condition."
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
