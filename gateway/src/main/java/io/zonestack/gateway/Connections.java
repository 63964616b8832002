package io.zonestack.gateway;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.zonestack.gateway.request.Sockets;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Bounds the number of connections, and how long one may stay without a request under way. */
final class Connections {
  private final Vertx vertx;
  private final Limits limits;
  private final Set<HttpConnection> open = new HashSet<>();

  /**
   * The connections that owe us a request, longest wait first, each with the timer that closes it.
   */
  private final Map<HttpConnection, Long> waiting = new LinkedHashMap<>();

  Connections(Vertx vertx, Limits limits) {
    this.vertx = vertx;
    this.limits = limits;
  }

  int count() {
    return open.size();
  }

  /**
   * At the limit the longest wait gives way, so idle connections cannot keep a working caller out.
   */
  void opened(HttpConnection connection) {
    open.add(connection);
    // Anyone can cause these errors, so they must not fill the log.
    connection.exceptionHandler(failure -> {});
    connection.closeHandler(unused -> forget(connection));
    closeAfter(connection, limits.arrival());
    if (open.size() > limits.connections()) {
      close(waiting.keySet().iterator().next());
    }
  }

  void requestBegan(HttpConnection connection) {
    Long timer = waiting.remove(connection);
    if (timer != null) {
      vertx.cancelTimer(timer);
    }
  }

  /**
   * Reads and drops what is left of the body. To close at once could lose the answer on its way.
   */
  void answered(HttpServerRequest request) {
    HttpConnection connection = request.connection();
    if (request.isEnded()) {
      closeAfter(connection, limits.idle());
    } else {
      closeAfter(connection, limits.arrival());
      request.handler(null).endHandler(unused -> closeAfter(connection, limits.idle())).resume();
    }
  }

  void close(HttpConnection connection) {
    forget(connection);
    Sockets.abort(connection);
  }

  private void closeAfter(HttpConnection connection, Duration time) {
    requestBegan(connection);
    if (open.contains(connection)) {
      waiting.put(connection, vertx.setTimer(time.toMillis(), id -> close(connection)));
    }
  }

  private void forget(HttpConnection connection) {
    requestBegan(connection);
    open.remove(connection);
  }
}
