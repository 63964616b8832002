# Written by bundle/generate. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recordingrules.zonestack.io
spec:
  group: zonestack.io
  names:
    kind: RecordingRule
    plural: recordingrules
    singular: recordingrule
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.tenantID"
      name: Tenant
      priority: 0
      type: string
    - jsonPath: ".status.summary"
      name: Status
      priority: 0
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Series computed from a tenant's logs, for the stacks that select it."
        properties:
          spec:
            properties:
              groups:
                description: "The groups of rules."
                items:
                  properties:
                    interval:
                      description: "How often the rules are evaluated. Default: the stack's spec.ruler.evaluationInterval."
                      type: string
                    limit:
                      description: "The most series that one rule may yield. Default: 0, for any number."
                      type: integer
                    name:
                      description: "The group's name, unique in this resource."
                      type: string
                    rules:
                      description: "The rules."
                      items:
                        properties:
                          expr:
                            description: "A LogQL metric query."
                            type: string
                          labels:
                            additionalProperties:
                              type: string
                            description: "Labels to add to each series."
                            type: object
                          record:
                            description: "The metric's name."
                            type: string
                        required:
                        - expr
                        type: object
                      type: array
                  required:
                  - name
                  - rules
                  type: object
                type: array
              tenantID:
                description: "The tenant whose logs the rules read."
                type: string
            required:
            - tenantID
            type: object
          status:
            properties:
              conditions:
                description: "Ready and Degraded."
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
