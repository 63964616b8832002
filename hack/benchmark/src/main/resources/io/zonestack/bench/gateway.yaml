version: 1
mode: static
listen:
  address: 127.0.0.1
  port: %1$s
  metricsPort: %2$s
  %5$s
loki:
  port: %3$s
  distributor: {service: localhost, pods: [127.0.0.1]}
  queryFrontend: {service: localhost, pods: [127.0.0.1]}
  queryTimeoutSeconds: 180
  %6$s
tenants: [{name: bench, id: bench, oidc: {issuerURL: "%4$s", clientIDFile: %7$s}}]
roles: [{name: write, resources: [logs], tenants: [bench], permissions: [write]}]
roleBindings: [{name: write, roles: [write], subjects: [{name: bench, kind: user}]}]
