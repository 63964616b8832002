package io.zonestack.gateway;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.zonestack.gateway.proxy.Exchange;
import io.zonestack.gateway.proxy.ReadBuffers;
import io.zonestack.gateway.request.Sockets;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Bounds the number of connections, and how long one may stay without a request under way. */
final class Connections {
  /** Each can hold a large unfinished request, and anyone can open one. */
  static final int MAX_STRANGERS = 200;

  /** A connection keeps a buffer as large as its longest line. */
  private static final int USUAL_HEAD_BYTES = 16 << 10;

  private final Vertx vertx;
  private final Limits limits;

  /** The connections with a request under way, each with that request. */
  private final Map<HttpConnection, HttpServerRequest> busy = new HashMap<>();

  /**
   * The connections that owe us a request, longest wait first, each with the timer that closes it.
   */
  private final Map<HttpConnection, Long> waiting = new LinkedHashMap<>();

  /** Those of them that are new, or whose last request was refused or unusually large. */
  private final Set<HttpConnection> strangers = new LinkedHashSet<>();

  Connections(Vertx vertx, Limits limits) {
    this.vertx = vertx;
    this.limits = limits;
  }

  int count() {
    return busy.size() + waiting.size();
  }

  /**
   * At a limit the longest wait gives way, so idle connections cannot keep a working caller out.
   */
  void opened(HttpConnection connection) {
    // Anyone can cause these errors, so they must not fill the log.
    connection.exceptionHandler(failure -> {});
    connection.closeHandler(unused -> forget(connection));
    Sockets.intercept(connection, new Pipelining());
    Sockets.intercept(connection, new ReadBuffers());
    await(connection, limits.arrival(), true);
    if (count() > limits.connections()) {
      close(waiting.keySet().iterator().next());
    }
  }

  void requestBegan(HttpServerRequest request) {
    Sockets.handler(request.connection(), Pipelining.class).ifPresent(Pipelining::requestBegan);
    forget(request.connection());
    busy.put(request.connection(), request);
  }

  /**
   * Reads and drops what is left of the body. To close at once could lose the answer on its way.
   */
  void answered(HttpServerRequest request, boolean served) {
    HttpConnection connection = request.connection();
    if (!request.equals(busy.get(connection))) {
      // The connection has closed, or its next request has begun.
      return;
    }
    boolean stranger = !served || Exchange.headBytes(request) > USUAL_HEAD_BYTES;
    if (request.isEnded()) {
      await(connection, limits.idle(), stranger);
      return;
    }
    await(connection, limits.arrival(), stranger);
    request
        .handler(null)
        .endHandler(
            unused -> {
              if (waiting.containsKey(connection)) {
                await(connection, limits.idle(), stranger);
              }
            })
        .resume();
  }

  void close(HttpConnection connection) {
    forget(connection);
    Sockets.abort(connection);
  }

  private void await(HttpConnection connection, Duration time, boolean stranger) {
    forget(connection);
    waiting.put(connection, vertx.setTimer(time.toMillis(), id -> close(connection)));
    if (stranger && strangers.add(connection) && strangers.size() > MAX_STRANGERS) {
      close(strangers.iterator().next());
    }
  }

  private void forget(HttpConnection connection) {
    busy.remove(connection);
    strangers.remove(connection);
    Long timer = waiting.remove(connection);
    if (timer != null) {
      vertx.cancelTimer(timer);
    }
  }
}
