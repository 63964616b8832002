apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs}
spec:
  size: 1x.pico
  storage:
    secret: {name: bucket, type: s3}
    tls: {caName: store-ca, caKey: bundle.pem}
  replication: {zones: [{topologyKey: zone}]}
  proxy: {httpProxy: "http://proxy", noProxy: .cluster.local}
  config:
    ingester: {wal: {replay_memory_ceiling: 1GB}}
    limits_config: {deletion_mode: filter-and-delete}
    chunk_store_config: {chunk_cache_config: {redis: {password: "${PASSWORD}"}}}
  template:
    distributor:
      autoscaling: {maxReplicas: 5}
      resources:
        requests: {cpu: 0.25, memory: 1.5Gi, ephemeral-storage: 1e9}
        limits: {memory: 2048Mi, example.com/device: 1}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
        - {operator: Exists}
        - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            podAffinityTerm:
              topologyKey: rack
              matchLabelKeys: [team]
              labelSelector: {matchExpressions: [{key: team, operator: In, values: [obs]}]}
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}}]
      env:
        - {name: EMPTY, value: ""}
        - {name: no_proxy, value: own}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, optional: false, key: password}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: modes, key: mode}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1}}}
      podLabels: {team: obs, a: ""}
      podAnnotations: {z: last, a: ""}
      priorityClassName: logging
    ingester:
      storageSize: 20Gi
      resources:
        requests: {cpu: 0.25, memory: 1.5Gi, ephemeral-storage: 1e9}
        limits: {memory: 2048Mi, example.com/device: 1}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
        - {operator: Exists}
        - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            podAffinityTerm:
              topologyKey: rack
              matchLabelKeys: [team]
              labelSelector: {matchExpressions: [{key: team, operator: In, values: [obs]}]}
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}}]
      env:
        - {name: EMPTY, value: ""}
        - {name: no_proxy, value: own}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, optional: false, key: password}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: modes, key: mode}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1}}}
      podLabels: {team: obs, a: ""}
      podAnnotations: {z: last, a: ""}
      priorityClassName: logging
    querier:
      replicas: 4
      resources:
        requests: {cpu: 0.25, memory: 1.5Gi, ephemeral-storage: 1e9}
        limits: {memory: 2048Mi, example.com/device: 1}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
        - {operator: Exists}
        - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            podAffinityTerm:
              topologyKey: rack
              matchLabelKeys: [team]
              labelSelector: {matchExpressions: [{key: team, operator: In, values: [obs]}]}
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}}]
      env:
        - {name: EMPTY, value: ""}
        - {name: no_proxy, value: own}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, optional: false, key: password}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: modes, key: mode}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1}}}
      podLabels: {team: obs, a: ""}
      podAnnotations: {z: last, a: ""}
      priorityClassName: logging
    queryFrontend:
      autoscaling: {minReplicas: 3, maxReplicas: 4}
      resources:
        requests: {cpu: 0.25, memory: 1.5Gi, ephemeral-storage: 1e9}
        limits: {memory: 2048Mi, example.com/device: 1}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
        - {operator: Exists}
        - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            podAffinityTerm:
              topologyKey: rack
              matchLabelKeys: [team]
              labelSelector: {matchExpressions: [{key: team, operator: In, values: [obs]}]}
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}}]
      env:
        - {name: EMPTY, value: ""}
        - {name: no_proxy, value: own}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, optional: false, key: password}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: modes, key: mode}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1}}}
      podLabels: {team: obs, a: ""}
      podAnnotations: {z: last, a: ""}
      priorityClassName: logging
    indexGateway:
      replicas: 3
      resources:
        requests: {cpu: 0.25, memory: 1.5Gi, ephemeral-storage: 1e9}
        limits: {memory: 2048Mi, example.com/device: 1}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
        - {operator: Exists}
        - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            podAffinityTerm:
              topologyKey: rack
              matchLabelKeys: [team]
              labelSelector: {matchExpressions: [{key: team, operator: In, values: [obs]}]}
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}}]
      env:
        - {name: EMPTY, value: ""}
        - {name: no_proxy, value: own}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, optional: false, key: password}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: modes, key: mode}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1}}}
      podLabels: {team: obs, a: ""}
      podAnnotations: {z: last, a: ""}
      priorityClassName: logging
    compactor:
      storageSize: 1Gi
      resources:
        requests: {cpu: 0.25, memory: 1.5Gi, ephemeral-storage: 1e9}
        limits: {memory: 2048Mi, example.com/device: 1}
      nodeSelector: {pool: logs, arch: arm64}
      tolerations:
        - {operator: Exists}
        - {value: logs, key: pool, operator: Equal, effect: NoExecute, tolerationSeconds: 60}
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 7
            podAffinityTerm:
              topologyKey: rack
              matchLabelKeys: [team]
              labelSelector: {matchExpressions: [{key: team, operator: In, values: [obs]}]}
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {}}]
      env:
        - {name: EMPTY, value: ""}
        - {name: no_proxy, value: own}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: redis, optional: false, key: password}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: modes, key: mode}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1}}}
      podLabels: {team: obs, a: ""}
      podAnnotations: {z: last, a: ""}
      priorityClassName: logging
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketnames: " loki "
  access_key_id: test-id
  access_key_secret: test-secret
  endpoint: http://minio:9000/
  region: home$
  forcepathstyle: "true"
  sse_type: SSE-S3
  sse_kms_key_id: unread
