apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs}
spec:
  size: 1x.small
  storageClassName: gp3
  storage:
    schemas: [{version: v13, effectiveDate: "2024-01-01"}]
    secret: {name: bucket, type: s3, credentialMode: static}
    tls: {caName: store-ca}
  replication:
    zones:
      - topologyKey: topology.kubernetes.io/region
      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 2}
  rollout: {maxUnavailable: 2, paused: true, minTimeBetweenZoneDownscales: 90m, minReadySeconds: 30}
  proxy:
    httpProxy: http://proxy:3128
    httpsProxy: http://proxy:3128
    noProxy: .cluster.local,10.0.0.0/8
  limits:
    global:
      ingestion: {ingestionRate: 30, maxLineSize: 0}
      queries: {queryTimeout: 1h}
      retention: {days: 30}
    tenants:
      everything:
        ingestion:
          ingestionRate: 41
          ingestionBurstSize: 42
          maxGlobalStreamsPerTenant: 43
          maxLabelNameLength: 44
          maxLabelValueLength: 45
          maxLabelNamesPerSeries: 46
          maxLineSize: 47
          perStreamRateLimit: 48
          perStreamRateLimitBurst: 49
          perStreamDesiredRate: 50
        queries:
          maxEntriesLimitPerQuery: 51
          maxChunksPerQuery: 52
          maxQuerySeries: 53
          queryTimeout: 54s
          cardinalityLimit: 55
          maxVolumeSeries: 56
          blocked:
            - {pattern: ".*", regex: true, types: [filter, limited]}
            - hash: -2
        retention:
          days: 57
          streams: [{selector: '{namespace="dev"}', days: 2, priority: 3}]
  template:
    useRequestsAsLimits: true
    ingester:
      replicas: 9
      storageSize: 0.25Ti
      priorityClassName: logging
      resources: {requests: {cpu: 2000m}, limits: {memory: 8Gi}}
      nodeSelector: {pool: logs}
      tolerations: [{key: pool, value: logs, effect: NoSchedule}]
      podLabels: {team: obs}
      podAnnotations: {example.com/scrape: "true"}
      env: [{name: GOGC, value: "80"}]
    querier:
      terminationGracePeriodSeconds: 120
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app.kubernetes.io/component: querier}}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketnames: loki
  access_key_id: test-id
  access_key_secret: test-"secret"
  endpoint: https://s3.eu-west-1.amazonaws.com
  region: eu-west-1
  forcepathstyle: "false"
  sse_type: SSE-KMS
  sse_kms_key_id: test-key
  sse_kms_encryption_context: '{"team": "obs"}'
---
kind: Cluster
assignsUserIds: true
evictionGuard: true
