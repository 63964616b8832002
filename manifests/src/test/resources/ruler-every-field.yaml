# Every field of spec.ruler. SERVER stands for a host and a port.
rules: {enabled: true}
ruler:
  evaluationInterval: 1s
  pollInterval: 500ms
  alertmanager:
    endpoints: ["http://SERVER/all"]
    externalUrl: https://grafana.example.com/a$b
    externalLabels: {cluster: 'eu $HOME ${POD_IP} \n #x', noise: "yes"}
    enableV2: false
    discovery: {enableSRV: false, refreshInterval: 1d}
    notificationQueue:
      {capacity: 100, timeout: 5s, forOutageTolerance: 1d, forGracePeriod: 0s, resendDelay: 1s}
    relabelConfigs:
      - {sourceLabels: [alertname, noise], separator: "-", regex: '(\w+)-yes', targetLabel: copy, replacement: "${1}/$1"}
      - {action: labeldrop, regex: noise, sourceLabels: [], separator: ";", replacement: $1}
      - {action: hashmod, sourceLabels: [alertname], modulus: 1, targetLabel: bucket}
    client:
      basicAuth: {username: ann, passwordSecret: {secretName: am, key: password}}
      tls: {serverName: alertmanager.example.com, insecureSkipVerify: true}
  remoteWrite:
    enabled: true
    refreshPeriod: 1s
    client:
      name: metrics
      url: http://metrics.invalid/write
      proxyUrl: http://SERVER
      timeout: 5s
      authorization: bearer
      authorizationSecretName: metrics
      additionalHeaders: {X-Team: a$b}
      followRedirects: false
      relabelConfigs: [{action: drop, sourceLabels: [a], regex: b}]
    queue:
      capacity: 100
      maxShards: 3
      minShards: 2
      maxSamplesPerSend: 10
      batchSendDeadline: 1s
      minBackOffPeriod: 30ms
      maxBackOffPeriod: 100ms
  overrides:
    shop:
      alertmanager:
        endpoints: ["http://SERVER/shop"]
        discovery: {refreshInterval: 30s}
        notificationQueue: {timeout: 3s}
        relabelConfigs: [{sourceLabels: [alertname], regex: '(\w+)', targetLabel: copy, replacement: "shop/${1}"}]
        client:
          headerAuth: {type: Token, credentialsSecret: {secretName: am, key: token}}
