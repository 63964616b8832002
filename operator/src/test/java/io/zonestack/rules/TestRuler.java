package io.zonestack.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.zonestack.api.Rules;
import io.zonestack.devcluster.Child;
import io.zonestack.devcluster.Loopback;
import io.zonestack.kube.Json;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.RulerApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A ruler's API at one address. It is real Loki if LOKI_BIN is set. Otherwise it is a store in
 * memory that refuses a query with an open bracket, which is enough to test the controller.
 */
final class TestRuler implements AutoCloseable {
  final RulerApi api;
  private final String address;
  private final int port;
  private final AutoCloseable server;

  /** Each group by its tenant, file and name. */
  private final Map<List<String>, JsonNode> groups =
      new TreeMap<>((a, b) -> a.toString().compareTo(b.toString()));

  TestRuler(String address, int port, Path directory) {
    this.address = address;
    this.port = port;
    api =
        new RulerApi(
            new LokiClient(secret -> Optional.empty(), Clock.systemUTC()),
            new PodAddress("ruler", address, null),
            port,
            () -> true);
    try {
      server = System.getenv("LOKI_BIN") == null ? standIn() : loki(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The tenant's alerts and metrics, each as "name: expr". */
  List<String> rules(String tenant) throws IOException {
    return api.files(tenant).findParents("expr").stream()
        .map(
            rule ->
                rule.path("alert").asText(rule.path("record").asText())
                    + ": "
                    + rule.path("expr").asText())
        .toList();
  }

  /** The groups that real Loki has loaded from its store, and evaluates. */
  JsonNode running(String tenant) throws Exception {
    var request =
        HttpRequest.newBuilder(
                URI.create("http://" + address + ":" + port + "/prometheus/api/v1/rules"))
            .header("X-Scope-OrgID", tenant);
    String body = HttpClient.newHttpClient().send(request.build(), BodyHandlers.ofString()).body();
    return Json.MAPPER.readTree(body).at("/data/groups");
  }

  private Child loki(Path directory) throws IOException {
    Files.writeString(
        directory.resolve("loki.yaml"),
        """
        analytics: {reporting_enabled: false}
        server: {http_listen_address: %s, http_listen_port: %d, grpc_listen_address: 127.0.0.1, grpc_listen_port: %d, log_level: warn}
        memberlist: {bind_addr: [127.0.0.1], bind_port: %d}
        common:
          instance_addr: 127.0.0.1
          path_prefix: %s
          replication_factor: 1
          ring: {kvstore: {store: inmemory}}
        storage_config: {use_thanos_objstore: true, object_store: {filesystem: {dir: %5$s/chunks}}}
        ruler_storage: {backend: filesystem, filesystem: {dir: %5$s/bucket}}
        ruler: {enable_api: true, poll_interval: 1s, disabled_tenants: %s, wal: {dir: %5$s/ruler-wal}}
        schema_config:
          configs: [{from: "2024-01-01", store: tsdb, object_store: filesystem, schema: v13, index: {prefix: index_, period: 24h}}]
        """
            .formatted(
                address,
                port,
                Loopback.freePort(),
                Loopback.freePort(),
                directory,
                Rules.CHECK_TENANT));
    var loki =
        new Child(
            Path.of(System.getenv("LOKI_BIN")),
            List.of("-config.file=loki.yaml"),
            directory,
            Map.of());
    loki.await("its rules API answers", this::answers);
    return loki;
  }

  private boolean answers() {
    try {
      api.files(Rules.CHECK_TENANT);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private AutoCloseable standIn() throws IOException {
    HttpServer http = HttpServer.create(new InetSocketAddress(address, port), 0);
    http.createContext("/loki/api/v1/rules", this::serve);
    http.start();
    return () -> http.stop(0);
  }

  private void serve(HttpExchange call) throws IOException {
    List<String> path =
        Stream.concat(
                Stream.of(call.getRequestHeaders().getFirst("X-Scope-OrgID")),
                Stream.of(call.getRequestURI().getRawPath().split("/"))
                    .skip(5)
                    .map(part -> URLDecoder.decode(URLDecoder.decode(part, UTF_8), UTF_8)))
            .toList();
    List<List<String>> found =
        groups.keySet().stream().filter(key -> key.subList(0, path.size()).equals(path)).toList();
    ObjectNode files = Json.object();
    int status = found.isEmpty() ? 404 : 200;
    switch (call.getRequestMethod()) {
      case "GET" -> found.forEach(key -> files.withArrayProperty(key.get(1)).add(groups.get(key)));
      case "DELETE" -> found.forEach(groups::remove);
      default -> {
        JsonNode group = Json.MAPPER.readTree(call.getRequestBody());
        status =
            group.findValuesAsText("expr").stream().anyMatch(expr -> expr.endsWith("("))
                ? 400
                : 202;
        if (status == 202) {
          groups.put(List.of(path.get(0), path.get(1), group.path("name").asText()), group);
        }
      }
    }
    byte[] reply = (status == 400 ? "parse error" : files.toString()).getBytes(UTF_8);
    call.sendResponseHeaders(status, reply.length);
    call.getResponseBody().write(reply);
    call.close();
  }

  @Override
  public void close() throws Exception {
    server.close();
  }
}
