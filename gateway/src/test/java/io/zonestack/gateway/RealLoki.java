package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import io.zonestack.devcluster.Child;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One Loki process on loopback, with its data in a folder. */
final class RealLoki implements AutoCloseable {
  final int port = Loopback.freePort();
  private final Child process;

  RealLoki(Path directory) throws IOException {
    Files.writeString(
        directory.resolve("loki.yaml"),
        """
        analytics: {reporting_enabled: false}
        server: {http_listen_address: 127.0.0.1, http_listen_port: %d, grpc_listen_address: 127.0.0.1, grpc_listen_port: %d, log_level: error}
        memberlist: {bind_addr: [127.0.0.1], bind_port: %d}
        common:
          instance_addr: 127.0.0.1
          path_prefix: %s
          replication_factor: 1
          ring: {kvstore: {store: inmemory}}
        schema_config:
          configs: [{from: "2024-01-01", store: tsdb, object_store: filesystem, schema: v13, index: {prefix: index_, period: 24h}}]
        ingester: {lifecycler: {min_ready_duration: 0s}, wal: {enabled: false}, chunk_retain_period: 0s, flush_check_period: 1s}
        ruler: {poll_interval: 1s, wal: {dir: %4$s/ruler-wal}}
        ruler_storage: {backend: filesystem, filesystem: {dir: %4$s/rules}}
        storage_config: {use_thanos_objstore: true, object_store: {filesystem: {dir: %4$s/chunks}}}
        limits_config: {discover_service_name: [], discover_log_levels: false}
        """
            .formatted(port, Loopback.freePort(), Loopback.freePort(), directory));
    process =
        new Child(
            Path.of(System.getenv("LOKI_BIN")),
            List.of("-config.file=loki.yaml"),
            directory,
            Map.of());
    eventually(() -> assertThat(send(request("/ready", "none")).statusCode()).isEqualTo(200));
  }

  HttpRequest.Builder request(String path, String tenant) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .header("X-Scope-OrgID", tenant);
  }

  void push(String tenant, Map<String, String> labels, List<List<String>> lines) throws Exception {
    String body =
        JsonObject.of("streams", List.of(Map.of("stream", labels, "values", lines))).encode();
    HttpResponse<String> answer =
        send(
            request("/loki/api/v1/push", tenant)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body)));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(204);
  }

  /** Moves all lines from the ingester's memory to the store, which is read by other code. */
  void flush() throws Exception {
    eventually(
        () -> {
          send(request("/flush", "none").POST(BodyPublishers.noBody()));
          assertThat(send(request("/metrics", "none")).body().lines())
              .contains("loki_ingester_memory_chunks 0");
        });
  }

  @Override
  public void close() {
    process.close();
  }
}
