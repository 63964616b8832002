# Runs the class Collector on the Java of the operator's image.
apiVersion: v1
kind: ConfigMap
metadata: {name: client}
binaryData: {Collector.class: %3$s}
---
apiVersion: v1
kind: Pod
metadata: {name: client}
spec:
  nodeName: %1$s
  serviceAccountName: collector
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: client
      image: %2$s
      command:
        - java
        - -XX:TieredStopAtLevel=1
        - -XX:+UseSerialGC
        - -Djdk.httpclient.disableRetryConnect=true
        - --class-path=/client
        - io.zonestack.e2e.Collector
        - %4$s
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: class, mountPath: /client/io/zonestack/e2e}, {name: ca, mountPath: /ca}]
  volumes:
    - {name: class, configMap: {name: client}}
    - {name: ca, secret: {secretName: gateway-cert, items: [{key: ca.crt, path: ca.crt}]}}
