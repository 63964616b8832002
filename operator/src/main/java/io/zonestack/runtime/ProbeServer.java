package io.zonestack.runtime;

import io.vertx.core.http.HttpServerRequest;
import io.zonestack.admission.HttpListener;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;

/**
 * Serves {@code /healthz}, {@code /readyz} and {@code /metrics}. The suppliers run on the event
 * loop, so they may only read memory.
 *
 * @param liveness lists what is wrong; the probe passes if the list is empty
 * @param readiness likewise
 */
record ProbeServer(
    Supplier<List<String>> liveness, Supplier<List<String>> readiness, Supplier<String> metrics) {

  /** Opens the port, which stays open until the process ends. */
  void listen(InetSocketAddress address) {
    new HttpListener(null).listen(address, this::route);
  }

  private void route(HttpServerRequest request) {
    switch (String.valueOf(request.path())) {
      case "/healthz" -> probe(request, liveness.get());
      case "/readyz" -> probe(request, readiness.get());
      case "/metrics" -> send(request, 200, metrics.get());
      default -> send(request, 404, "use /healthz, /readyz or /metrics\n");
    }
  }

  private static void probe(HttpServerRequest request, List<String> faults) {
    if (faults.isEmpty()) {
      send(request, 200, "ok\n");
    } else {
      send(request, 503, String.join("\n", faults) + "\n");
    }
  }

  /** Each connection gets one answer, so a caller that never reads cannot pile answers up. */
  private static void send(HttpServerRequest request, int code, String text) {
    HttpListener.endAndClose(request, code, "text/plain; version=0.0.4; charset=utf-8", text);
  }
}
