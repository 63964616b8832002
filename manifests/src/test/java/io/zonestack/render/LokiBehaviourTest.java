package io.zonestack.render;

import static io.zonestack.plan.Component.DISTRIBUTOR;
import static io.zonestack.plan.Component.INDEX_GATEWAY;
import static io.zonestack.plan.Component.INGESTER;
import static io.zonestack.plan.Component.QUERIER;
import static io.zonestack.plan.Component.QUERY_FRONTEND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Storage;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Shows what the rendered settings do in a real Loki. No compactor runs, although the deletion mode
 * makes every query ask for one.
 */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
@EnabledOnOs(value = OS.LINUX, disabledReason = "needs many loopback addresses")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LokiBehaviourTest {
  private static final String SPEC =
      """
      size: 1x.pico
      replication: {factor: 1}
      template: {ingester: {replicas: 1}, compactor: {suspended: true}}
      config:
        ingester: {lifecycler: {min_ready_duration: 0s}}
        limits_config:
          deletion_mode: filter-and-delete
          discover_service_name: []
          discover_log_levels: false
      limits:
        global:
          otlp:
            streamLabels: {resourceAttributes: [{name: app}, {name: 'team\\.\\w+$', regex: true}]}
            drop:
              resourceAttributes: [{name: team.secret}]
              scopeAttributes: [{name: scope.noise}]
              logAttributes: [{name: 'user\\..*', regex: true}]
        tenants:
          own:
            otlp:
              streamLabels: {resourceAttributes: [{name: host}]}
              drop: {logAttributes: [{name: path}]}
          limited: {ingestion: {perStreamDesiredRate: 1}}
      """;

  private final HttpClient http = HttpClient.newHttpClient();
  private final List<LoopbackStack> started = new ArrayList<>();
  private LoopbackStack stack;
  private LoopbackStack onRevision1;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    stack =
        start(
            directory.resolve("2"),
            2,
            INGESTER,
            DISTRIBUTOR,
            QUERY_FRONTEND,
            INDEX_GATEWAY,
            QUERIER);
    onRevision1 = start(directory.resolve("1"), 1, INGESTER, DISTRIBUTOR);
  }

  @AfterAll
  void stop() throws InterruptedException {
    for (LoopbackStack each : started) {
      each.stop();
    }
  }

  /** The tenant "limited" sets a part of the same section of Loki's limits. */
  @ParameterizedTest
  @CsvSource({"any", "limited"})
  void aLateLineIsAcceptedWhereRevision1RefusesIt(String tenant) throws Exception {
    Instant now = Instant.now();
    Instant late = now.minus(Duration.ofMinutes(100));
    for (LoopbackStack each : started) {
      eventually(() -> assertThat(push(each, tenant, "late", now).statusCode()).isEqualTo(204));
    }
    assertThat(push(onRevision1, tenant, "late", late).body()).contains("too far behind");
    assertThat(push(stack, tenant, "late", late).statusCode()).isEqualTo(204);
    eventually(
        () ->
            assertThat(query(tenant, "{job=\"late\"}", "since=2h").toString())
                .contains(late.toString(), now.toString()));
  }

  @ParameterizedTest
  @CsvSource({
    "any, app team_name, host k8s_pod_name path scope_kept",
    "limited, app team_name, host k8s_pod_name path scope_kept",
    "own, app host team_name, k8s_pod_name scope_kept"
  })
  void otlpAttributesBecomeLabelsOrMetadataOrAreDropped(
      String tenant, String labels, String metadata) {
    String body =
        """
        {"resourceLogs": [{"resource": {"attributes": %s}, "scopeLogs": [{
          "scope": {"attributes": %s},
          "logRecords": [{"timeUnixNano": "%d000000", "body": {"stringValue": "a"}, "attributes": %s}]}]}]}
        """
            .formatted(
                attributes("app", "team.name", "team.secret", "host", "k8s.pod.name"),
                attributes("scope.noise", "scope.kept"),
                System.currentTimeMillis(),
                attributes("user.email", "path"));
    eventually(
        () -> assertThat(post(stack, tenant, "/otlp/v1/logs", body).statusCode()).isEqualTo(204));
    eventually(
        () -> {
          JsonNode stream = query(tenant, "{app=\"x\"}", "since=1h").at("/data/result/0");
          assertThat(stream.path("stream").fieldNames())
              .toIterable()
              .containsExactlyInAnyOrder(labels.split(" "));
          assertThat(stream.at("/values/0/2/structuredMetadata").fieldNames())
              .toIterable()
              .containsExactlyInAnyOrder(metadata.split(" "));
        });
  }

  @Test
  void aRepeatedRangeQueryIsAnsweredFromTheCache() {
    Instant end = Instant.now().minus(Duration.ofMinutes(15));
    Instant line = end.minus(Duration.ofMinutes(10));
    eventually(() -> assertThat(push(stack, "any", "cached", line).statusCode()).isEqualTo(204));
    String range = "since=30m&step=60&end=" + end;
    eventually(
        () -> {
          JsonNode data = query("any", "count_over_time({job=\"cached\"}[1m])", range).path("data");
          assertThat(data.at("/result/0/values/0/1").asText()).isEqualTo("1");
          assertThat(data.at("/stats/cache/result/entriesFound").asInt()).isPositive();
        });
  }

  @Test
  void aQuerierOfOneCpuOpensThreeWorkers() {
    eventually(
        () ->
            assertThat(send("any", request(stack, QUERY_FRONTEND, "/metrics")).body())
                .contains("\nloki_query_frontend_connected_clients 3\n"));
  }

  private LoopbackStack start(Path directory, int revision, Component... components)
      throws IOException {
    var storage = StorageSecret.read(Storage.Type.S3, Stacks.S3);
    var one =
        new LoopbackStack(
            Stacks.plan(
                Stacks.stack(SPEC, "templateRevision: " + revision),
                Environment.builder().storage(storage).build()),
            directory);
    started.add(one);
    for (Component component : components) {
      one.start(component);
    }
    return one;
  }

  private static String attributes(String... names) {
    return Stream.of(names)
        .map("{\"key\": \"%s\", \"value\": {\"stringValue\": \"x\"}}"::formatted)
        .collect(Collectors.joining(",", "[", "]"));
  }

  /** Pushes one line, whose text is its time. */
  private HttpResponse<String> push(LoopbackStack to, String tenant, String job, Instant time)
      throws Exception {
    String body =
        "{\"streams\": [{\"stream\": {\"job\": \"%s\"}, \"values\": [[\"%d000000\", \"%s\"]]}]}";
    return post(to, tenant, "/loki/api/v1/push", body.formatted(job, time.toEpochMilli(), time));
  }

  private HttpResponse<String> post(LoopbackStack to, String tenant, String path, String json)
      throws Exception {
    return send(
        tenant,
        request(to, DISTRIBUTOR, path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private JsonNode query(String tenant, String query, String range) throws Exception {
    String path = "/loki/api/v1/query_range?" + range + "&query=" + URLEncoder.encode(query, UTF_8);
    var request = request(stack, QUERY_FRONTEND, path);
    var answer =
        send(tenant, request.header("X-Loki-Response-Encoding-Flags", "categorize-labels"));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Trees.mapper().readTree(answer.body());
  }

  private static HttpRequest.Builder request(LoopbackStack to, Component component, String path) {
    return HttpRequest.newBuilder(URI.create("http://" + to.address(component) + ":3100" + path));
  }

  private HttpResponse<String> send(String tenant, HttpRequest.Builder request) throws Exception {
    request.header("X-Scope-OrgID", tenant).timeout(Duration.ofSeconds(30));
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofMillis(500))
        .failFast(() -> started.forEach(LoopbackStack::assertRunning))
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(assertion);
  }
}
