# Written by bundle/generate. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: alertingrules.zonestack.io
spec:
  group: zonestack.io
  names:
    kind: AlertingRule
    plural: alertingrules
    singular: alertingrule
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
        description: "Alerts on a tenant's logs, for the stacks that select it."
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
                      description: "The most alerts that one rule may yield. Default: 0, for any number."
                      type: integer
                    name:
                      description: "The group's name, unique in this resource."
                      type: string
                    rules:
                      description: "The rules."
                      items:
                        properties:
                          alert:
                            description: "The alert's name."
                            type: string
                          annotations:
                            additionalProperties:
                              type: string
                            description: "The alert's annotations. Each value is a template."
                            type: object
                          expr:
                            description: "A LogQL metric query. Each series in its result is an alert."
                            type: string
                          for:
                            description: "How long an alert is pending before it fires. Default: 0."
                            type: string
                          labels:
                            additionalProperties:
                              type: string
                            description: "The alert's labels. Each value is a template."
                            type: object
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
