  # More of a stack's spec. It leaves internalTLS unset, as that is the default with tenants.
  networkPolicies: {ruleSet: RestrictIngressEgress}
  tenants:
    mode: openshift-logging
    gateway:
      tls:
        certificate: {secretName: gateway-cert, key: tls.crt}
        privateKey: {secretName: gateway-cert, key: tls.key}
