package io.zonestack.component;

import io.zonestack.api.Keys;

/** The ports that Loki listens on. */
public enum Port {
  HTTP(Keys.HTTP_PORT_NAME, 3100),
  GRPC("grpclb", 9095),
  GOSSIP("gossip-ring", 7946);

  final String id;
  final int number;

  Port(String id, int number) {
    this.id = id;
    this.number = number;
  }
}
