package io.zonestack.devcluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands in for Loki at the address and {@code metrics} port of each simulated ingester that starts
 * from now on. It answers {@code /ingester/prepare_shutdown}, {@code /flush}, {@code /ring} and
 * {@code /metrics}, and holds no logs. It serves the metrics of compactors too. As in Loki, only an
 * ingester that was prepared leaves the ring when it stops.
 *
 * <p>Where all pods share 127.0.0.1, a call cannot be told apart and reaches all of them.
 */
public final class SimulatedIngesters implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SimulatedIngesters.class);

  private static final class Member {
    final Pod pod;
    final InetSocketAddress address;
    boolean running = true;
    boolean prepared;
    int storeCalls;
    int storeFailures;

    Member(Pod pod, InetSocketAddress address) {
      this.pod = pod;
      this.address = address;
    }
  }

  private final Map<String, Member> members = new TreeMap<>();
  private final Map<InetSocketAddress, HttpServer> servers = new HashMap<>();
  private final Kubelets.Registration registration;

  /** The states to show in the ring in place of the true ones, by pod name. */
  public final Map<String, String> ringStates = new ConcurrentHashMap<>();

  /**
   * The pods whose calls to the object store fail. Each look at a pod's metrics counts one call.
   */
  public volatile Predicate<Pod> refusedByStore = pod -> false;

  /**
   * The TLS settings that a pod starts with, if any. Such a pod requires a client certificate, and
   * SNI too, without which Loki would not present a renewed certificate.
   */
  public volatile Function<Pod, Optional<SSLContext>> tls = pod -> Optional.empty();

  /** The names of the pods that were told to flush. */
  public final Set<String> flushed = ConcurrentHashMap.newKeySet();

  public SimulatedIngesters(Kubelets kubelets) {
    registration =
        kubelets.listen(
            new Kubelets.Listener() {
              @Override
              public void started(Pod pod) {
                port(pod).ifPresent(port -> join(pod, port));
              }

              @Override
              public void stopped(Pod pod) {
                leave(pod);
              }
            });
  }

  private static boolean is(String component, Pod pod) {
    return component.equals(pod.getMetadata().getLabels().get("app.kubernetes.io/component"));
  }

  private static Optional<Integer> port(Pod pod) {
    if (!is("ingester", pod) && !is("compactor", pod)) {
      return Optional.empty();
    }
    return pod.getSpec().getContainers().stream()
        .flatMap(container -> container.getPorts().stream())
        .filter(port -> "metrics".equals(port.getName()))
        .map(ContainerPort::getContainerPort)
        .findFirst();
  }

  @SuppressWarnings("AddressSelection") // a pod's address is a literal
  private synchronized void join(Pod pod, int port) {
    var address = new InetSocketAddress(pod.getStatus().getPodIP(), port);
    members.put(key(pod), new Member(pod, address));
    if (!servers.containsKey(address)) {
      try {
        HttpServer server = bind(address, tls.apply(pod));
        server.createContext("/", exchange -> serve(address, exchange));
        server.start();
        servers.put(address, server);
      } catch (IOException e) {
        LOG.warn("cannot stand in for {} at {}: {}", key(pod), address, e.getMessage());
      }
    }
  }

  static HttpServer bind(InetSocketAddress address, Optional<SSLContext> context)
      throws IOException {
    if (context.isEmpty()) {
      return HttpServer.create(address, 0);
    }
    HttpsServer server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context.get()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    return server;
  }

  private void leave(Pod pod) {
    // Stopping a server waits for its handler, which must be free to take the lock.
    retire(pod).ifPresent(server -> server.stop(0));
  }

  private synchronized Optional<HttpServer> retire(Pod pod) {
    Member member = members.get(key(pod));
    if (member == null) {
      return Optional.empty();
    }
    member.running = false;
    if (member.prepared) {
      members.remove(key(pod));
    }
    boolean shared =
        members.values().stream().anyMatch(m -> m.running && m.address.equals(member.address));
    return shared ? Optional.empty() : Optional.ofNullable(servers.remove(member.address));
  }

  private synchronized void serve(InetSocketAddress address, HttpExchange exchange)
      throws IOException {
    var here =
        members.values().stream().filter(m -> m.running && m.address.equals(address)).toList();
    try (exchange) {
      if (exchange instanceof HttpsExchange secure
          && ((ExtendedSSLSession) secure.getSSLSession()).getRequestedServerNames().isEmpty()) {
        exchange.sendResponseHeaders(421, -1);
        return;
      }
      switch (exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath()) {
        case "POST /ingester/prepare_shutdown", "DELETE /ingester/prepare_shutdown" -> {
          here.forEach(member -> member.prepared = exchange.getRequestMethod().equals("POST"));
          exchange.sendResponseHeaders(204, -1);
        }
        case "GET /ingester/prepare_shutdown" ->
            reply(
                exchange, "text/plain", here.stream().anyMatch(m -> m.prepared) ? "set" : "unset");
        case "POST /flush" -> {
          here.forEach(member -> flushed.add(member.pod.getMetadata().getName()));
          exchange.sendResponseHeaders(204, -1);
        }
        case "POST /ring" -> {
          String entry = exchange.getRequestURI().getQuery().replace("forget=", "");
          members.remove(here.get(0).pod.getMetadata().getNamespace() + "/" + entry);
          exchange.sendResponseHeaders(302, -1);
        }
        case "GET /metrics" -> reply(exchange, "text/plain", metrics(here.get(0)));
        case "GET /ring" -> {
          var ring = JsonNodeFactory.instance.objectNode().put("now", Instant.now().toString());
          var shards = ring.putArray("shards");
          for (Member member : members.values()) {
            if (is("ingester", member.pod)
                && here.stream().anyMatch(m -> stack(m.pod).equals(stack(member.pod)))) {
              var metadata = member.pod.getMetadata();
              shards
                  .addObject()
                  .put("id", metadata.getName())
                  .put(
                      "state",
                      ringStates.getOrDefault(
                          metadata.getName(), member.running ? "ACTIVE" : "LEAVING"))
                  .put(
                      "zone",
                      metadata
                          .getAnnotations()
                          .getOrDefault("loki.grafana.com/availability-zone", ""));
            }
          }
          reply(exchange, "application/json", ring.toString());
        }
        default -> exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  private String metrics(Member member) {
    member.storeFailures += refusedByStore.test(member.pod) ? 1 : 0;
    return """
      loki_objstore_bucket_operation_failures_total{bucket="",operation="upload"} %d
      loki_objstore_bucket_operations_total{bucket="",operation="upload"} %d
      loki_ingester_flush_queue_length 0
      loki_ingester_chunks_flush_failures_total 0
      """
        .formatted(member.storeFailures, ++member.storeCalls);
  }

  private static void reply(HttpExchange exchange, String type, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(200, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  private static String key(Pod pod) {
    return pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
  }

  private static String stack(Pod pod) {
    var metadata = pod.getMetadata();
    return metadata.getNamespace() + "/" + metadata.getLabels().get("app.kubernetes.io/instance");
  }

  @Override
  public void close() {
    registration.close();
    Map<InetSocketAddress, HttpServer> running;
    synchronized (this) {
      running = Map.copyOf(servers);
      servers.clear();
    }
    running.values().forEach(server -> server.stop(0));
  }
}
