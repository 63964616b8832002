package io.zonestack.gateway;

import java.time.Duration;

/**
 * What one gateway allows its callers.
 *
 * @param arrival how long a TLS handshake, the first request's headers, and a form may each take
 * @param idle how long a kept-alive connection may wait for its next request's headers. This is
 *     longer than collectors keep one, so that they close it first.
 * @param push how long a push may take, from its headers to Loki's answer
 * @param recheck how often the right to an open tail is decided again
 */
record Limits(
    int connections,
    long pushBytes,
    Duration arrival,
    Duration idle,
    Duration push,
    Duration recheck) {
  static final Limits DEFAULT =
      new Limits(
          4096,
          100 << 20,
          Duration.ofSeconds(10),
          Duration.ofMinutes(2),
          Duration.ofSeconds(90),
          Duration.ofMinutes(1));
}
