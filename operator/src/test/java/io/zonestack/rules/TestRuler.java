package io.zonestack.rules;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Rules;
import io.zonestack.devcluster.Child;
import io.zonestack.devcluster.Loopback;
import io.zonestack.devcluster.SimulatedRuler;
import io.zonestack.kube.Json;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.RulerApi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A ruler's API at one address. It is real Loki if LOKI_BIN is set, and simulated otherwise. */
final class TestRuler implements AutoCloseable {
  final RulerApi api;
  private final String address;
  private final int port;
  private final AutoCloseable server;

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
      server =
          System.getenv("LOKI_BIN") == null
              ? new SimulatedRuler(address, port, Optional.empty())
              : loki(directory);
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

  @Override
  public void close() throws Exception {
    server.close();
  }
}
