package io.zonestack.component;

import io.zonestack.api.Keys;

/** The ports that the components listen on. */
public enum Port {
  HTTP(Keys.HTTP_PORT_NAME, 3100),
  GRPC("grpclb", 9095),
  GOSSIP("gossip-ring", 7946),
  /** Loki's second HTTP server, which the kubelet probes while the first needs a certificate. */
  PROBES("probes", 3101),
  PUBLIC("public", 8080),
  GATEWAY_METRICS("metrics", 8081);

  final String id;
  final int number;

  Port(String id, int number) {
    this.id = id;
    this.number = number;
  }
}
