# As `render` gives it: the tenants' files are projected, and the store's port is not known.
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata: {name: logs, namespace: obs}
spec:
  size: 1x.pico
  storage:
    schemas:
      - {version: v12, effectiveDate: "2022-01-01"}
      - {version: v13, effectiveDate: "2024-01-01"}
    secret: {name: bucket, type: s3}
  replication:
    zones: [{topologyKey: topology.kubernetes.io/zone}]
  limits:
    tenants:
      "010": {queries: {queryTimeout: 10m}}
  internalTLS: {enabled: true}
  networkPolicies: {ruleSet: RestrictIngressEgress}
  template:
    gateway:
      image: registry.example/zonestack:pinned
      serviceAliases: [old-gateway-http]
      autoscaling: {maxReplicas: 6}
  tenants:
    mode: static
    gateway:
      tls:
        certificate: {configMapName: logs-cert, key: chain.pem}
        privateKey: {secretName: logs-key, key: key.pem}
    authentication:
      - tenantName: shop
        tenantId: "010"
        oidc:
          secret: {name: shop-oidc}
          issuerURL: https://keycloak.sso.svc:8443/realms/shop
          issuerCA: {caName: sso-ca, caKey: ca.crt}
          redirectURL: https://logs.example/oidc/shop/callback
          usernameClaim: email
          groupClaim: groups
      - tenantName: "no"
        tenantId: edge
        mTLS: {ca: {caName: edge-ca}}
    authorization:
      roles:
        - {name: readers, resources: [logs], tenants: [shop, "no"], permissions: [read]}
        - {name: writers, resources: [logs, metrics], tenants: ["no"], permissions: [write]}
      roleBindings:
        - name: people
          roles: [readers]
          subjects: [{name: ann@example.com, kind: user}, {name: "${HOME}: #1", kind: group}]
        - {name: devices, roles: [writers], subjects: [{name: "true", kind: group}]}
---
apiVersion: v1
kind: Secret
metadata: {name: bucket}
stringData:
  bucketnames: loki
  endpoint: http://minio:9000
  access_key_id: test-id
  access_key_secret: test-secret
