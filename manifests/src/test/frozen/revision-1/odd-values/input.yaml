# Text that YAML, the kubelet or Loki's expansion of variables could take for something else.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: "no", namespace: "010"}
spec:
  size: 1x.demo
  storage:
    secret: {name: bucket, type: s3}
  replication:
    factor: 1
    zones: [{topologyKey: "on", values: ["010"]}]
  proxy: {httpProxy: "http://user:$(POD_IP)@proxy"}
  config:
    common: {storage: {object_store: {storage_prefix: "${PREFIX}"}}}
    limits_config:
      discover_service_name: ["no", "010", "${POD_IP", "${UNSET}", "$(X)", "$$", 'a\/b\\c', "say \"it's\"\n# é"]
  limits:
    global:
      retention:
        days: 1
        streams: [{selector: '{path=~`^\$\{X\}\\d$`, job="${POD_IP}"}', days: 1}]
    tenants:
      no: {ingestion: {ingestionRate: 7}}
      010: {ingestion: {ingestionRate: 8}}
      "*it's(1)!":
        ingestion: {ingestionRate: 9}
        queries: {blocked: [{pattern: "{a=\"${X}\"}\n|= `\\`"}]}
  template:
    ingester:
      env: [{name: PREFIX, value: logs}]
      podLabels: {"y": "no", octal: "010", float: "1e3"}
      podAnnotations: {note: "${X} $(X) \"two\"\nlines: 'here'"}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketnames: loki
  access_key_id: test-id
  access_key_secret: test-"secret"
  endpoint: https://store.example:8443
  sse_type: SSE-KMS
  sse_kms_key_id: test-key
  sse_kms_encryption_context: '{"team": "obs"}'
