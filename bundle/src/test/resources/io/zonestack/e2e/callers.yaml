# The collector may push and read everything, and the developer may read one namespace.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: collector}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: developer}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: e2e-logs}
    rules:
      - apiGroups: [loki.grafana.com]
        resources: [application, audit]
        resourceNames: [logs]
        verbs: [create, get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: e2e-logs}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: e2e-logs}
    subjects: [{kind: ServiceAccount, name: collector, namespace: %1$s}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: developer}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: e2e-logs}
    subjects: [{kind: ServiceAccount, name: developer, namespace: %1$s}]
