package io.zonestack.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Loopback;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Answers at the loopback address of each pod of a namespace, and notes the calls. */
final class Stubs implements AutoCloseable, Kubelets.Listener {
  static final int PORT = Loopback.freePort();

  /** In {@link #answers}: take the call and never answer it. */
  static final int HANG = 0;

  /** Each call but those for the ring, as {@code METHOD POD}. */
  final List<String> calls = new CopyOnWriteArrayList<>();

  /** The status for {@code METHOD POD}, where it is not 204. */
  final Map<String, Integer> answers = new ConcurrentHashMap<>();

  /** Pods that stay in the ring after they have stopped. */
  final Set<String> lingering = ConcurrentHashMap.newKeySet();

  private final String namespace;
  private final Kubelets.Registration registration;
  private final Map<String, HttpServer> servers = new ConcurrentHashMap<>();

  Stubs(Kubelets kubelets, String namespace) {
    this.namespace = namespace;
    this.registration = kubelets.listen(this);
  }

  @Override
  @SuppressWarnings("AddressSelection") // A pod's address is a literal.
  public void started(Pod pod) {
    String name = pod.getMetadata().getName();
    if (namespace.equals(pod.getMetadata().getNamespace())) {
      try {
        HttpServer server =
            HttpServer.create(new InetSocketAddress(pod.getStatus().getPodIP(), PORT), 0);
        server.createContext("/", exchange -> serve(name, exchange));
        server.start();
        servers.put(name, server);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void stopped(Pod pod) {
    if (namespace.equals(pod.getMetadata().getNamespace())) {
      Optional.ofNullable(servers.remove(pod.getMetadata().getName())).ifPresent(Stubs::stop);
    }
  }

  private void serve(String pod, HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.equals("/ring")) {
      ObjectNode ring = Json.object();
      Stream.concat(servers.keySet().stream(), lingering.stream())
          .forEach(id -> ring.withArray("shards").addObject().put("id", id).put("state", "ACTIVE"));
      byte[] body = ring.toString().getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
      exchange.close();
      return;
    }
    String call =
        exchange.getRequestMethod()
            + " "
            + pod
            + (path.equals("/ingester/prepare_shutdown") ? "" : " " + path);
    calls.add(call);
    int status = answers.getOrDefault(call, 204);
    if (status != HANG) {
      exchange.getResponseHeaders().set("Location", "/elsewhere");
      exchange.sendResponseHeaders(status, -1);
      exchange.close();
    }
  }

  /** Stopping takes a while, and must not hold up the simulated kubelets. */
  private static void stop(HttpServer server) {
    new Thread(() -> server.stop(0)).start();
  }

  @Override
  public void close() {
    registration.close();
    servers.values().forEach(Stubs::stop);
  }
}
