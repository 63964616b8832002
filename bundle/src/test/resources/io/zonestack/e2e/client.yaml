# Pushes and queries through the Services' cluster IPs, and prints one line for each request.
# Each request has a connection of its own and 10 seconds, and is never repeated.
apiVersion: v1
kind: Pod
metadata: {name: client}
spec:
  nodeName: %1$s
  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: client
      image: %2$s
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      command:
        - sh
        - -c
        - |
          call() { timeout 10 wget -qO- --header 'X-Scope-OrgID: e2e' "$@" 2>&1; }
          push() {
            began=$(date +%%s)
            batch=$((batch + 1)) now=${began}000000000 streams=
            for part in $(seq 0 %5$s); do
              streams="$streams"',{"stream": {"job": "direct", "part": "p'$part'"},
                "values": [["'$now'", "batch '$batch' stream '$part'"]]}'
            done
            if answer=$(call --header 'Content-Type: application/json' \
              --post-data '{"streams": ['"${streams#,}"']}' http://%3$s:3100/loki/api/v1/push)
            then echo "push ok $(($(date +%%s) - began))"
            else echo "push failed at $(date +%%T): $answer"
            fi
          }
          query() {
            began=$(date +%%s)
            answer=$(call 'http://%4$s:3100/loki/api/v1/query_range?limit=10&query=%%7Bjob=%%22direct%%22%%7D')
            case $answer in
              *'"batch '*) echo "query ok $(($(date +%%s) - began))" ;;
              *) echo "query failed at $(date +%%T): $answer" ;;
            esac
          }
          push
          while sleep %6$s; do push; done &
          while sleep 0.5; do query %7$s done
