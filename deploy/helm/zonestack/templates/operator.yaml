{{- /* Written by bundle/generate. Do not edit. */}}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
{{- with $.Values.serviceAccount.annotations }}
  annotations: {{ . | toJson }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  - nodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - get
- apiGroups:
  - config.openshift.io
  resourceNames:
  - cluster
  resources:
  - proxies
  verbs:
  - get
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - zonestack
  resources:
  - mutatingwebhookconfigurations
  - validatingwebhookconfigurations
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - zonestack-gateway-authorizer
  resources:
  - clusterrolebindings
  verbs:
  - get
  - create
  - patch
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - zonestack-gateway-authorizer
  resources:
  - clusterroles
  verbs:
  - get
  - bind
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - zonestack
  resources:
  - clusterroles
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: {{ print "zonestack:" $.Release.Namespace | trimSuffix ":zonestack-system" | toJson }}
roleRef:
  kind: ClusterRole
  apiGroup: rbac.authorization.k8s.io
  name: zonestack
subjects:
- kind: ServiceAccount
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack-workloads
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - create
  - update
  - delete
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  - networkpolicies
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - route.openshift.io
  resources:
  - routes
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - monitoring.coreos.com
  resources:
  - podmonitors
  - prometheusrules
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
  - update
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - statefulsets/status
  verbs:
  - patch
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - apps
  resources:
  - deployments/scale
  - replicasets/scale
  - statefulsets/scale
  verbs:
  - get
  - patch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - rollout-operator.grafana.com
  resources:
  - zoneawarepoddisruptionbudgets
  verbs:
  - list
  - watch
- apiGroups:
  - zonestack.io
  resources:
  - zonestacks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - zonestack.io
  resources:
  - alertingrules
  - recordingrules
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - zonestack.io
  resources:
  - alertingrules/status
  - recordingrules/status
  verbs:
  - patch
- apiGroups:
  - zonestack.io
  resources:
  - zoneautoscalers
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - zonestack.io
  resources:
  - zoneautoscalers/status
  - zonestacks/status
  verbs:
  - patch
- apiGroups:
  - zonestack.io
  resources:
  - zonestacks/finalizers
  verbs:
  - update
{{- if not $.Values.settings.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: {{ print "zonestack-workloads:" $.Release.Namespace | trimSuffix ":zonestack-system" | toJson }}
roleRef:
  kind: ClusterRole
  apiGroup: rbac.authorization.k8s.io
  name: zonestack-workloads
subjects:
- kind: ServiceAccount
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - zonestack
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - zonestack-webhook-tls
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: {{ print "zonestack:" $.Release.Namespace | trimSuffix ":zonestack-system" | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
roleRef:
  kind: Role
  apiGroup: rbac.authorization.k8s.io
  name: zonestack
subjects:
- kind: ServiceAccount
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack-gateway-authorizer
rules:
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonestack
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: zonestack-view
rules:
- apiGroups:
  - zonestack.io
  resources:
  - alertingrules
  - recordingrules
  - zoneautoscalers
  - zonestacks
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: zonestack
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: zonestack-edit
rules:
- apiGroups:
  - zonestack.io
  resources:
  - alertingrules
  - recordingrules
  - zoneautoscalers
  - zonestacks
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
  - update
  - deletecollection
- apiGroups:
  - zonestack.io
  resources:
  - zonestacks/scale
  verbs:
  - get
  - update
  - patch
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack-webhook
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  ports:
  - name: webhook
    port: 443
    targetPort: 9443
  selector:
    app.kubernetes.io/name: zonestack
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: zonestack
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: zonestack
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations: {{ merge ($.Values.podAnnotations | default dict | deepCopy) (dict "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes" "tmp") | toJson }}
      labels: {{ merge ($.Values.podLabels | default dict | deepCopy) (dict "app.kubernetes.io/name" "zonestack") | toJson }}
    spec:
      containers:
      - args:
        - run
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: ZONESTACK_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: ZONESTACK_CLUSTER_ROLE
          value: zonestack
{{- range include "zonestack.env" $ | fromJsonArray }}
        - {{ . | toJson }}
{{- end }}
        image: {{ include "zonestack.image" $ | toJson }}
        livenessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 10
          timeoutSeconds: 5
        name: operator
        ports:
        - containerPort: 8080
          name: http
        - containerPort: 9443
          name: webhook
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 2
          timeoutSeconds: 5
{{- with $.Values.resources }}
        resources: {{ . | toJson }}
{{- end }}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 90
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 2
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /tmp
          name: tmp
{{- range $.Values.extraVolumeMounts }}
        - {{ . | toJson }}
{{- end }}
{{- with $.Values.image.pullPolicy }}
        imagePullPolicy: {{ . | toJson }}
{{- end }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: zonestack
{{- with $.Values.topologySpreadConstraints }}
      topologySpreadConstraints: {{ . | toJson }}
{{- end }}
      volumes:
      - emptyDir:
          sizeLimit: "64Mi"
        name: tmp
{{- range $.Values.extraVolumes }}
      - {{ . | toJson }}
{{- end }}
{{- with $.Values.imagePullSecrets }}
      imagePullSecrets: {{ . | toJson }}
{{- end }}
{{- with $.Values.nodeSelector }}
      nodeSelector: {{ . | toJson }}
{{- end }}
{{- with $.Values.tolerations }}
      tolerations: {{ . | toJson }}
{{- end }}
{{- with $.Values.affinity }}
      affinity: {{ . | toJson }}
{{- end }}
{{- with $.Values.priorityClassName }}
      priorityClassName: {{ . | toJson }}
{{- end }}
{{- range $.Values.settings.watchNamespaces | default list | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: {{ print "zonestack-workloads:" $.Release.Namespace | trimSuffix ":zonestack-system" | toJson }}
  namespace: {{ . | toJson }}
roleRef:
  kind: ClusterRole
  apiGroup: rbac.authorization.k8s.io
  name: zonestack-workloads
subjects:
- kind: ServiceAccount
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
{{- end }}
{{- if $.Values.apiServerCidrs }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/name: zonestack
  name: zonestack
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  ingress:
  - from:
{{- range $.Values.apiServerCidrs }}
    - {{ dict "ipBlock" (dict "cidr" .) | toJson }}
{{- end }}
    ports:
    - port: 9443
  - ports:
    - port: 8080
  podSelector:
    matchLabels:
      app.kubernetes.io/name: zonestack
  policyTypes:
  - Ingress
{{- end }}
