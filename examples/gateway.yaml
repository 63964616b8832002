# A stack that callers reach only through its gateway, at
# https://secured-gateway-http.NAMESPACE.svc:8080/api/logs/v1/shop/ with a token of the issuer.
# Put in your own bucket, keys and issuer, and make the TLS Secret secured-cert.
apiVersion: v1
kind: Secret
metadata:
  name: secured-bucket
stringData:
  bucketnames: example-logs
  endpoint: https://s3.eu-central-1.amazonaws.com
  region: eu-central-1
  access_key_id: example
  access_key_secret: example-secret
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-oidc
stringData:
  clientID: loki # the audience that tokens must have
---
apiVersion: zonestack.io/v1
kind: ZoneStack
metadata:
  name: secured
spec:
  size: 1x.pico
  storage:
    schemas:
      - {version: v13, effectiveDate: "2024-01-01"}
    secret: {name: secured-bucket, type: s3}
  replication:
    zones:
      - topologyKey: topology.kubernetes.io/zone
  internalTLS: {enabled: true}
  networkPolicies: {ruleSet: RestrictIngressEgress}
  tenants:
    mode: static
    disableIngress: true # the default Ingress has no host and no TLS
    gateway:
      tls:
        certificate: {secretName: secured-cert, key: tls.crt}
        privateKey: {secretName: secured-cert, key: tls.key}
    authentication:
      - tenantName: shop
        tenantId: shop
        oidc:
          issuerURL: https://sso.example.com/realms/logs
          secret: {name: shop-oidc}
          groupClaim: groups
    authorization:
      roles:
        - {name: read, resources: [logs], tenants: [shop], permissions: [read]}
        - {name: write, resources: [logs], tenants: [shop], permissions: [write]}
      roleBindings:
        - {name: developers, roles: [read], subjects: [{kind: group, name: developers}]}
        - {name: collectors, roles: [write], subjects: [{kind: group, name: collectors}]}
