package io.zonestack.gateway.proxy;

import io.vertx.core.Future;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;

/** The rest of a request to Loki, after its headers. */
interface Body {
  Future<HttpClientResponse> sendTo(HttpClientRequest request);

  /** Stops sending to the last request. */
  default void attemptFailed() {}

  /** Whether it can still be sent from its start. */
  default boolean repeatable() {
    return true;
  }
}
