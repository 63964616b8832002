package io.zonestack.render;

import static io.zonestack.plan.Component.DISTRIBUTOR;
import static io.zonestack.plan.Component.INGESTER;
import static io.zonestack.plan.Component.QUERY_FRONTEND;
import static io.zonestack.plan.Component.RULER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.zonestack.api.Storage;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StorageSecret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Makes real Loki work and fail, and finds the series that the alerts and the dashboard name. */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
@EnabledOnOs(value = OS.LINUX, disabledReason = "needs many loopback addresses")
class LokiMetricsTest {
  private static final Path SERIES = Path.of("../deploy/monitoring/test/series.txt");
  private static final List<Component> LOKI =
      Stream.of(Component.values()).filter(Component::runsLoki).toList();
  private static final String TENANT = "shop";
  private static final String QUERY =
      "?query=" + URLEncoder.encode("count_over_time({app=\"web\"}[5m])", UTF_8);

  /** The first rule always fires. The second always fails, since it yields lines and no number. */
  private static final String RULES =
      """
      name: test
      interval: 1s
      rules:
        - {alert: Fires, expr: vector(1)}
        - {alert: Fails, expr: '{app="web"}'}
      """;

  private final HttpClient http = HttpClient.newHttpClient();
  private HttpServer alertmanager;
  private LoopbackStack stack;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    // With no handler, it answers every alert with 404.
    alertmanager = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    alertmanager.start();
    var spec =
        Stacks.stack(
            "{size: 1x.demo, rules: {enabled: true}, replication: {zones: [{topologyKey: zone}]}}",
            "ruler: {pollInterval: 1s, alertmanager: {endpoints: ['http://127.0.0.1:%d']}}"
                .formatted(alertmanager.getAddress().getPort()));
    var cluster = Environment.builder().storage(StorageSecret.read(Storage.Type.S3, Stacks.S3));
    stack = new LoopbackStack(Stacks.plan(spec, cluster.build()), directory);
    for (Component component : LOKI) {
      stack.start(component);
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    stack.stop();
    alertmanager.stop(0);
  }

  @Test
  void lokiExportsEveryListedSeries() throws Exception {
    eventually(() -> assertThat(push(Instant.now())).isEqualTo(204));
    assertThat(pushOtlp()).isEqualTo(204);
    assertThat(push(Instant.now().minus(Duration.ofDays(30)))).isEqualTo(400);
    for (String path : List.of("query" + QUERY, "query_range" + QUERY, "status/buildinfo")) {
      eventually(() -> assertThat(query(path)).isEqualTo(200));
    }
    eventually(() -> assertThat(post(RULER, "/loki/api/v1/rules/file", RULES)).isEqualTo(202));
    awaitSeries(RULER);

    // A file stands where the tenant's chunks should go.
    Files.createFile(stack.store().resolve(TENANT));
    assertThat(post(INGESTER, "/flush", "")).isEqualTo(204);
    awaitSeries(INGESTER);

    stack.kill(INGESTER);
    eventually(() -> assertThat(push(Instant.now())).isEqualTo(500));
    eventually(() -> assertThat(query("query_range" + QUERY)).isEqualTo(500));
    for (Component component : LOKI.stream().filter(each -> each != INGESTER).toList()) {
      awaitSeries(component);
    }
  }

  private void awaitSeries(Component component) throws IOException {
    List<List<String>> listed =
        Files.readAllLines(SERIES).stream()
            .map(line -> List.of(line.split(" ")))
            .filter(row -> List.of("loki", component.id()).contains(row.get(0)))
            .toList();
    assertThat(listed).isNotEmpty();
    eventually(
        () -> {
          String scrape = send(request(component, "/metrics")).body();
          assertThat(listed)
              .as("the series of the %s", component.id())
              .allMatch(row -> scrape.lines().anyMatch(sample -> matches(row, sample)));
        });
  }

  /** The same check as the dev cluster's ListedSeries, which this module cannot depend on. */
  private static boolean matches(List<String> row, String sample) {
    return sample.split("[{ ]", 2)[0].equals(row.get(1))
        && row.stream()
            .skip(2)
            .allMatch(
                part ->
                    part.equals(">0")
                        ? !sample.endsWith(" 0")
                        : sample.replace('{', ',').contains("," + part));
  }

  private int push(Instant time) throws Exception {
    return post(
        DISTRIBUTOR,
        "/loki/api/v1/push",
        "{\"streams\": [{\"stream\": {\"app\": \"web\"}, \"values\": [[\"%d000000\", \"a\"]]}]}"
            .formatted(time.toEpochMilli()));
  }

  private int pushOtlp() throws Exception {
    return post(
        DISTRIBUTOR,
        "/otlp/v1/logs",
        """
        {"resourceLogs": [{"scopeLogs": [{"logRecords": [
          {"timeUnixNano": "%d000000", "body": {"stringValue": "a"}}]}]}]}
        """
            .formatted(System.currentTimeMillis()));
  }

  private int query(String path) throws Exception {
    return send(request(QUERY_FRONTEND, "/loki/api/v1/" + path)).statusCode();
  }

  private int post(Component component, String path, String body) throws Exception {
    var request = request(component, path).header("Content-Type", "application/json");
    return send(request.POST(BodyPublishers.ofString(body))).statusCode();
  }

  private HttpRequest.Builder request(Component component, String path) {
    return HttpRequest.newBuilder(URI.create("http://" + stack.address(component) + ":3100" + path))
        .header("X-Scope-OrgID", TENANT)
        .timeout(Duration.ofSeconds(30));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(500))
        .failFast(stack::assertRunning)
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(assertion);
  }
}
