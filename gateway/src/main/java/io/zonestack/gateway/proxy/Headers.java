package io.zonestack.gateway.proxy;

import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Decides which headers cross the gateway. */
final class Headers {
  /** Loki trusts several other headers, and none of a caller's credentials may reach it. */
  private static final List<String> TO_LOKI =
      List.of(
          "Content-Type",
          "Content-Encoding",
          "Accept",
          "Accept-Encoding",
          "User-Agent",
          "Cache-Control",
          "X-Query-Tags",
          "X-Loki-Response-Encoding-Flags",
          "traceparent",
          "tracestate",
          "uber-trace-id");

  private static final List<String> WEBSOCKET =
      List.of("Sec-WebSocket-Key", "Sec-WebSocket-Version", "Sec-WebSocket-Extensions");

  /** These describe one connection, and not the answer. */
  private static final Set<String> HOP_BY_HOP =
      Set.of("connection", "keep-alive", "transfer-encoding", "trailer");

  private Headers() {}

  static MultiMap toLoki(MultiMap caller, String tenantId) {
    return copy(TO_LOKI, caller, MultiMap.caseInsensitiveMultiMap()).set("X-Scope-OrgID", tenantId);
  }

  static void addUpgrade(MultiMap caller, MultiMap toLoki) {
    copy(WEBSOCKET, caller, toLoki).set("Connection", "Upgrade").set("Upgrade", "websocket");
  }

  static void toCaller(HttpClientResponse answer, HttpServerResponse response) {
    response.setStatusCode(answer.statusCode());
    for (Map.Entry<String, String> header : answer.headers()) {
      if (!HOP_BY_HOP.contains(header.getKey().toLowerCase(Locale.ROOT))) {
        response.headers().add(header.getKey(), header.getValue());
      }
    }
  }

  private static MultiMap copy(List<String> names, MultiMap from, MultiMap to) {
    names.stream().filter(from::contains).forEach(name -> to.add(name, from.getAll(name)));
    return to;
  }
}
