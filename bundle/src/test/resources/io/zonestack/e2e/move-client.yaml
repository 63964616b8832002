# Pushes five times a second to the Service that /tmp/target names, and never repeats a push.
# It prints one line for each: the result, the Service and the line that it sent.
apiVersion: v1
kind: Pod
metadata: {name: client}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  volumes: [{name: tmp, emptyDir: {}}]
  containers:
    - name: client
      image: %1$s
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: tmp, mountPath: /tmp}]
      command:
        - sh
        - -c
        - |
          echo logs-gateway-http > /tmp/target
          while sleep 0.2; do
            n=$((n + 1)) target=$(cat /tmp/target)
            body='{"streams": [{"stream": {"job": "move", "part": "p'$((n %% 8))'"},
              "values": [["'$(date +%%s)'000000000", "line-'$n'"]]}]}'
            if answer=$(timeout 10 wget -qO- --header 'X-Scope-OrgID: e2e' \
              --header 'Content-Type: application/json' --post-data "$body" \
              "http://$target.%2$s.svc.cluster.local:8080/loki/api/v1/push" 2>&1)
            then echo "ok $target line-$n"
            else echo "failed $target line-$n:" $answer
            fi
          done
