# Written by bundle/generate. Do not edit.
schema: olm.package
name: zonestack
defaultChannel: candidate
icon:
  mediatype: "image/svg+xml"
  base64data: "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+CiAgPHJlY3Qgd2lkdGg9IjY0IiBoZWlnaHQ9IjY0IiByeD0iMTIiIGZpbGw9IiMxNjMyNGYiLz4KICA8cGF0aCBmaWxsPSIjNGNjOWE3IiBkPSJNMTAgMTRoMTJ2MTBIMTB6bTAgMTNoMTJ2MTBIMTB6bTAgMTNoMTJ2MTBIMTB6Ii8+CiAgPHBhdGggZmlsbD0iI2Y0Yjk0MiIgZD0iTTI2IDE0aDEydjEwSDI2em0wIDEzaDEydjEwSDI2em0wIDEzaDEydjEwSDI2eiIvPgogIDxwYXRoIGZpbGw9IiM2ZmIxZmMiIGQ9Ik00MiAxNGgxMnYxMEg0MnptMCAxM2gxMnYxMEg0MnptMCAxM2gxMnYxMEg0MnoiLz4KPC9zdmc+Cg=="
---
schema: olm.channel
name: candidate
package: zonestack
entries:
- name: zonestack.v0.2.0
  replaces: zonestack.v0.1.0
---
schema: olm.bundle
name: zonestack.v0.2.0
package: zonestack
image: "localhost/zonestack-bundle:0.2.0"
properties:
- type: olm.package
  value:
    packageName: zonestack
    version: "0.2.0"
- type: olm.gvk
  value:
    group: zonestack.io
    kind: ZoneStack
    version: v1
- type: olm.gvk
  value:
    group: zonestack.io
    kind: ZoneAutoscaler
    version: v1
- type: olm.gvk
  value:
    group: zonestack.io
    kind: AlertingRule
    version: v1
- type: olm.gvk
  value:
    group: zonestack.io
    kind: RecordingRule
    version: v1
- type: olm.csv.metadata
  value:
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
    displayName: zonestack
    installModes:
    - type: OwnNamespace
      supported: true
    - type: SingleNamespace
      supported: true
    - type: MultiNamespace
      supported: true
    - type: AllNamespaces
      supported: true
    keywords:
    - loki
    - logging
    - "availability zones"
    - rollout
    - autoscaling
    maturity: alpha
    minKubeVersion: "1.30.0"
    provider:
      name: zonestack
relatedImages:
- name: operator
  image: "localhost/zonestack:0.2.0"
- name: loki
  image: "docker.io/grafana/loki:3.7.6"
- name: bundle
  image: "localhost/zonestack-bundle:0.2.0"
