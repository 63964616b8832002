# Resources with every field that release 0.1.0 stores. Never edit this file.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs, generation: 2}
spec:
  managementState: Managed
  size: 1x.small
  storageClassName: gp3
  storage:
    schemas:
    - {version: v13, effectiveDate: '2024-01-01'}
    secret: {name: bucket, type: s3, credentialMode: static}
    tls: {caName: ca, caKey: ca.crt}
  replication:
    factor: 3
    zones:
    - topologyKey: zone
      maxSkew: 1
      values: [a, b, c]
  image: docker.io/grafana/loki:3.7.6
  config:
    querier: {max_concurrent: 8}
  rollout: {maxUnavailable: 50%, paused: false, minTimeBetweenZoneDownscales: 1h}
  hashRing:
    type: memberlist
    memberlist: {instanceAddrType: podIP, enableIPv6: false}
  proxy: {httpProxy: 'http://proxy', httpsProxy: 'http://proxy', noProxy: .cluster.local}
  limits:
    global:
      ingestion: {ingestionRate: 41, ingestionBurstSize: 42, maxGlobalStreamsPerTenant: 43, maxLabelNameLength: 44,
        maxLabelValueLength: 45, maxLabelNamesPerSeries: 46, maxLineSize: 47, perStreamRateLimit: 48,
        perStreamRateLimitBurst: 49, perStreamDesiredRate: 50}
      queries:
        maxEntriesLimitPerQuery: 51
        maxChunksPerQuery: 52
        maxQuerySeries: 53
        queryTimeout: 54s
        cardinalityLimit: 55
        maxVolumeSeries: 56
        blocked:
        - pattern: .*
          regex: true
          hash: 4294967295
          types: [filter, limited, metric]
      retention:
        days: 57
        streams:
        - {selector: '{namespace="dev"}', days: 2, priority: 3}
    tenants:
      a:
        retention: {days: 3}
  template:
    useRequestsAsLimits: true
    distributor: {replicas: 2}
    ingester:
      resources:
        requests: {cpu: 250m}
        limits: {memory: 2Gi}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
      - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: host
          labelSelector: {}
      env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef: {name: redis, optional: false, key: password}
      podLabels: {team: obs, a: ''}
      podAnnotations: {z: last, a: ''}
      priorityClassName: logging
      storageSize: 200Gi
      autoscaling:
        minReplicas: 3
        maxReplicas: 9
        metrics:
        - type: Resource
          resource:
            name: cpu
            target: {type: Utilization, averageUtilization: 70}
        behavior:
          scaleDown: {stabilizationWindowSeconds: 600}
    querier:
      resources:
        requests: {cpu: 250m}
        limits: {memory: 2Gi}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
      - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: host
          labelSelector: {}
      env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef: {name: redis, optional: false, key: password}
      podLabels: {team: obs, a: ''}
      podAnnotations: {z: last, a: ''}
      priorityClassName: logging
      replicas: 3
      autoscaling:
        minReplicas: 3
        maxReplicas: 9
        metrics:
        - type: Resource
          resource:
            name: cpu
            target: {type: Utilization, averageUtilization: 70}
        behavior:
          scaleDown: {stabilizationWindowSeconds: 600}
    queryFrontend: {replicas: 2}
    indexGateway:
      resources:
        requests: {cpu: 250m}
        limits: {memory: 2Gi}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
      - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: host
          labelSelector: {}
      env:
      - name: PASSWORD
        valueFrom:
          secretKeyRef: {name: redis, optional: false, key: password}
      podLabels: {team: obs, a: ''}
      podAnnotations: {z: last, a: ''}
      priorityClassName: logging
      replicas: 2
      storageSize: 20Gi
    compactor: {replicas: 1}
status:
  observedGeneration: 2
  conditions:
  - {type: Ready, status: 'True', reason: Ready, message: ok, observedGeneration: 2, lastTransitionTime: '2026-01-01T00:00:00Z'}
  components:
  - name: ingester
    desired: 6
    ready: 6
    updated: 6
    state: ok
    lastChange: {generation: 2, time: '2026-01-01T00:00:00Z', summary: replicas 3 -> 6, restarts: false}
  zones:
  - {name: a, desired: 2, ready: 2, updated: 2}
  image: docker.io/grafana/loki:3.7.6
  newerImage: docker.io/grafana/loki:3.7.7
  applied:
    layout: Pinned
    topologyKeys: [zone]
    zoneValues: [a, b, c]
    schemas:
    - {version: v13, effectiveDate: '2024-01-01'}
    storageType: s3
  replicas: 6
  selector: app.kubernetes.io/component=ingester,app.kubernetes.io/instance=logs,app.kubernetes.io/managed-by=zonestack,app.kubernetes.io/name=loki
  summary: {ready: 'True', reason: Ready, ingesters: 6/6, zones: 3}
  defaultImage: docker.io/grafana/loki:3.7.6
---
apiVersion: zonestack.io/v1
kind: ZoneAutoscaler
metadata: {name: web, namespace: obs, generation: 2}
spec:
  minReplicas: 3
  maxReplicas: 9
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 600}
  rebalanceAfter: 1h30m
  sharing: Balanced
  members:
  - name: a
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-a}
    clusterSecret: east
status:
  observedGeneration: 2
  currentReplicas: 4
  desiredReplicas: 5
  summary: Ready
  members:
  - name: a
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web-a}
    clusterSecret: east
    minReplicas: 3
    maxReplicas: 9
    currentReplicas: 4
    desiredReplicas: 5
    verdict: Succeeded
    reason: Autoscaling
    message: ok
  conditions:
  - {type: Ready, status: 'True', reason: Ready, message: ok, observedGeneration: 2, lastTransitionTime: '2026-01-01T00:00:00Z'}
