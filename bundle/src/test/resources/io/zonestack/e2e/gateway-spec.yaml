  # More of a stack's spec. It leaves internalTLS unset, as that is the default with tenants.
  networkPolicies: {ruleSet: RestrictIngressEgress}
  # With internalTLS, Loki does its shutdown and then stays until it is killed.
  template: {ingester: {terminationGracePeriodSeconds: 20}}
  tenants:
    mode: openshift-logging
    gateway:
      tls:
        certificate: {secretName: gateway-cert, key: tls.crt}
        privateKey: {secretName: gateway-cert, key: tls.key}
