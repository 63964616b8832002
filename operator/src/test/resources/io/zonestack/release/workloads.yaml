# A set for each way in which a ledger is named, and a local and a remote ZoneAutoscaler.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: plain, labels: {rollout-group: plain}}
    spec:
      updateStrategy: {type: OnDelete}
      selector: {matchLabels: {app: plain}}
      template:
        metadata: {labels: {app: plain}}
        spec: &pod
          containers: [{name: main, image: app, ports: [{name: http, containerPort: 80}]}]
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: odd, labels: {rollout-group: Odd_Name}}
    spec:
      updateStrategy: {type: OnDelete}
      selector: {matchLabels: {app: odd}}
      template: {metadata: {labels: {app: odd}}, spec: *pod}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: lone
      labels: {grafana.com/prepare-downscale: "true"}
      annotations:
        grafana.com/prepare-downscale-http-path: ingester/prepare_shutdown
        grafana.com/prepare-downscale-http-port: "80"
    spec:
      selector: {matchLabels: {app: lone}}
      template: {metadata: {labels: {app: lone}}, spec: *pod}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: *pod}
  - apiVersion: zonestack.io/v1
    kind: ZoneAutoscaler
    metadata: {name: web}
    spec:
      maxReplicas: 4
      members:
        - {name: near, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
  - apiVersion: zonestack.io/v1
    kind: ZoneAutoscaler
    metadata: {name: far}
    spec:
      maxReplicas: 4
      members:
        - name: far
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          clusterSecret: absent
