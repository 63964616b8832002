package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.encode;
import static io.zonestack.gateway.TestGateway.form;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.request.Endpoint;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real Loki holds everything in one tenant, and only the allowed streams in another. A confined
 * caller must get from the first exactly what Loki itself answers from the second.
 */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
class ConfinedReadsIT {
  private static final long SEED = Long.getLong("zonestack.test.seed", 1);
  private static final int QUERIES = Integer.getInteger("zonestack.test.queries", 400);
  private static final String NS = "kubernetes_namespace_name";
  private static final String API = "/loki/api/v1/";

  /** The forbidden names are easily mistaken for the allowed ones. */
  private static final List<String> ALLOWED = List.of("shop-one", "shop-two");

  private static final List<String> ALL =
      List.of("shop-one", "shop-two", "shop-one-secret", "secret-shop-two");
  private static final long NOW = Instant.now().getEpochSecond() / 60 * 60;

  private static RealLoki loki;
  private static ApiServerFixture cluster;

  @TempDir Path directory;
  private final Random random = new Random(SEED);
  private final SoftAssertions answers = new SoftAssertions();
  private TestGateway gateway;
  private String tenant;
  private String token;
  private int withData;

  @BeforeAll
  static void fill(@TempDir Path data) throws Exception {
    cluster = ApiServerFixture.get();
    for (String namespace : ALLOWED) {
      cluster.grant("confined", "get", cluster.cluster.createNamespace(namespace, Map.of()));
    }
    loki = new RealLoki(data);
    pushAll("old");
    loki.flush();
    pushAll("new");
  }

  private static void pushAll(String age) throws Exception {
    for (String namespace : ALL) {
      for (String app : List.of("web", "db")) {
        push(
            "application",
            ALLOWED.contains(namespace),
            Map.of(NS, namespace, "app", app, "age", age));
        for (String peer : List.of("shop-two", "shop-one-secret")) {
          push(
              "network",
              ALLOWED.contains(namespace) || ALLOWED.contains(peer),
              Map.of(
                  "SrcK8S_Namespace", namespace, "DstK8S_Namespace", peer, "app", app, "age", age));
        }
      }
    }
  }

  private static void push(String tenant, boolean allowed, Map<String, String> stream)
      throws Exception {
    Map<String, String> labels = new TreeMap<>(stream);
    if (!allowed) {
      labels.put("forbidden", "yes");
    }
    var random = new Random(labels.toString().hashCode());
    List<List<String>> lines = new ArrayList<>();
    for (long at = NOW - 1500; at < NOW - 60; at += 60 + random.nextInt(400)) {
      lines.add(
          List.of(
              Long.toString(at * 1_000_000_000 + random.nextInt(1_000_000_000)),
              "size=" + random.nextInt(100) + (allowed ? " fine=1" : " forbidden=1")));
    }
    loki.push(tenant, labels, lines);
    if (allowed) {
      loki.push(tenant + "-allowed", labels, lines);
    }
  }

  @AfterAll
  static void stopLoki() {
    loki.close();
  }

  @BeforeEach
  void create() throws IOException {
    gateway = new TestGateway(directory, loki.port);
  }

  @AfterEach
  void close() {
    gateway.close();
  }

  @Test
  void byRbac() throws Exception {
    startReviewing("openshift-logging", "application");
    String everyName = NS + "=~\"" + String.join("|", ALL) + "\"";
    compareGenerated(
        List.of(everyName, NS + "=`shop-one`", NS + "=~\"shop-two|shop-one-secret\""), true);
    compareTail(Map.of(NS, "shop-one-secret"), Map.of(NS, "shop-one"), "{" + everyName + "}");
  }

  @Test
  void bySourceOrDestination() throws Exception {
    startReviewing("openshift-network", "network");
    String everyName = "SrcK8S_Namespace=~\"" + String.join("|", ALL) + "\"";
    compareGenerated(List.of(everyName), false);
    compareTail(
        Map.of("SrcK8S_Namespace", "shop-one-secret"),
        Map.of("SrcK8S_Namespace", "shop-one-secret", "DstK8S_Namespace", "shop-two"),
        "{" + everyName + "}");
  }

  @Test
  @Tag("opa")
  void byPolicy() throws Exception {
    String rules =
        "allow := {\"allowed\": \"true\", \"data\": json.marshal({\"matchers\": [{\"Type\": 2, \"Name\": \"%s\", \"Value\": \"%s\"}]})}";
    try (var opa = new OpaServer(directory, rules.formatted(NS, String.join("|", ALLOWED)))) {
      tenant = "application";
      token = cluster.token("confined", "logs");
      gateway.start(
          "mode: dynamic\ntenants: [{name: application, id: application, %s}]\n%s"
              .formatted(cluster.oidc(gateway), opa.setting()));
      compareGenerated(
          List.of(
              "app=~\".+\"",
              "app=\"web\"",
              NS + "=~\".*shop.*\"",
              NS + "=\"shop-one-secret\"",
              "forbidden=\"yes\"",
              "age=~`old|new`"),
          true);
    }
  }

  @Test
  void absentOverTimeLeavesTheAppendedLabelOut() throws Exception {
    startReviewing("openshift-logging", "application");
    String query = "absent_over_time({" + NS + "=\"shop-one\", app=\"none\"}[5m])";
    String path = API + "query?time=" + NOW + "&query=" + encode(query);
    assertThat(labelsOfResult(loki.request(path, tenant + "-allowed")))
        .containsExactly(JsonObject.of(NS, "shop-one", "app", "none"));
    assertThat(
            labelsOfResult(
                gateway
                    .request("/api/logs/v1/" + tenant + path)
                    .header("Authorization", "Bearer " + token)))
        .containsExactly(JsonObject.of("app", "none"));
  }

  private static List<JsonObject> labelsOfResult(HttpRequest.Builder request) throws Exception {
    return new JsonObject(send(request).body())
        .getJsonObject("data").getJsonArray("result").stream()
            .map(series -> ((JsonObject) series).getJsonObject("metric"))
            .toList();
  }

  private void startReviewing(String mode, String name) throws IOException {
    tenant = name;
    token = cluster.token("confined");
    gateway.start("mode: " + mode + "\n" + cluster.openshift(gateway, "gateway", false));
  }

  private void compareGenerated(List<String> firstMatchers, boolean counts) throws Exception {
    var logql = new LogqlGenerator(random, firstMatchers);
    for (String path :
        List.of(
            "labels",
            "label/app/values",
            "label/forbidden/values",
            "label/" + NS + "/values",
            "label/SrcK8S_Namespace/values",
            "/api/prom/label")) {
      compare(path, "");
    }
    askWithNoSelector();
    for (int i = 0; i < QUERIES; i++) {
      String selector = "query=" + encode(logql.selector());
      switch (i % (counts ? 10 : 8)) {
        case 0, 1 ->
            compare(
                logql.pick("query_range", "query_range", "/api/prom/query"),
                "limit=5000&query=" + encode(logql.logs()));
        case 2, 3 ->
            compare("query_range", "step=300&query=" + encode(logql.metric(random.nextInt(4))));
        case 4 ->
            compare("query", "time=" + NOW + "&query=" + encode(logql.metric(random.nextInt(4))));
        case 5 ->
            compare(
                logql.pick(
                    "labels",
                    "label/age/values",
                    "label/forbidden/values",
                    "/api/prom/label/app/values"),
                selector);
        case 6 ->
            compare(
                logql.pick("series", "/api/prom/series"),
                "match=" + encode(logql.selector()) + "&match%5B%5D=" + encode(logql.selector()));
        case 7 ->
            compare(
                logql.pick(
                    "detected_fields",
                    "detected_field/size/values",
                    "detected_field/forbidden/values"),
                selector);
        case 8 -> compare(logql.pick("index/stats", "detected_labels"), selector);
        default ->
            compare(
                logql.pick("index/volume", "index/volume_range"),
                selector
                    + logql.pick(
                        "", "&aggregateBy=labels", "&targetLabels=forbidden", "&targetLabels=age")
                    + "&step=1800");
      }
    }
    answers.assertAll();
    assertThat(withData).as("answers that were not empty").isGreaterThan(QUERIES / 3);
  }

  /**
   * Sends the parameters in the URL, in the body, or in the body with a greedier query in the URL.
   */
  private void compare(String endpoint, String own) throws Exception {
    String path = endpoint.startsWith("/") ? endpoint : API + endpoint;
    String parameters = own + "&start=" + (NOW - 1800) + "&end=" + NOW;
    HttpResponse<String> expected =
        send(loki.request(path + "?" + parameters, tenant + "-allowed"));
    assertThat(expected.statusCode()).as("%s %s: %s", path, own, expected.body()).isEqualTo(200);

    String url = "/api/logs/v1/" + tenant + path;
    HttpRequest.Builder request =
        switch (random.nextInt(own.isEmpty() ? 2 : 3)) {
          case 0 -> gateway.request(url + "?" + parameters);
          case 1 -> form(gateway.request(url), parameters);
          default ->
              form(gateway.request(url + "?query=" + encode("{forbidden=\"yes\"}")), parameters);
        };
    HttpResponse<String> actual = send(request.header("Authorization", "Bearer " + token));
    String what = "seed " + SEED + ": " + path + " " + URLDecoder.decode(own, UTF_8);
    answers.assertThat(actual.body()).as(what).doesNotContain("forbidden");
    answers
        .assertThat(canonical(new JsonObject(actual.body())))
        .as(what)
        .isEqualTo(canonical(new JsonObject(expected.body())));
    if (tenant.equals("network")) {
      answers.assertThat(actual.body()).as(what).doesNotContain("totalLinesProcessed");
    }
    withData +=
        canonical(new JsonObject(expected.body())).matches(".*(\\[[^]]|bytes=[1-9]).*") ? 1 : 0;
  }

  /** The answer as text, without its timings, and with its lists in order. */
  private static String canonical(Object json) {
    if (json instanceof JsonObject object) {
      Map<String, String> fields = new TreeMap<>();
      object.forEach(field -> fields.put(field.getKey(), canonical(field.getValue())));
      fields.remove("stats");
      return fields.toString();
    }
    return json instanceof JsonArray array
        ? array.stream().map(ConfinedReadsIT::canonical).sorted().toList().toString()
        : String.valueOf(json);
  }

  /** Loki sends lines in the order of their arrival, so the hidden one would come first. */
  private void compareTail(Map<String, String> hidden, Map<String, String> shown, String selector)
      throws Exception {
    String path = "/api/logs/v1/" + tenant + API + "tail?query=" + encode(selector);
    try (var tail =
        new Tail(
            TestGateway.PLAIN,
            gateway.request(path).header("Authorization", "Bearer " + token).build())) {
      eventually(
          () -> {
            String now = Long.toString(Instant.now().toEpochMilli() * 1_000_000);
            loki.push(tenant, hidden, List.of(List.of(now, "forbidden")));
            loki.push(tenant, shown, List.of(List.of(now, "live")));
            loki.push(tenant + "-allowed", shown, List.of(List.of(now, "live")));
            assertThat(tail.received).contains("live");
          });
      assertThat(tail.received).contains("fine=1").doesNotContain("forbidden");
    }
  }

  /** A query with no selector has nothing to confine, and some endpoints then read everything. */
  private void askWithNoSelector() throws Exception {
    for (Endpoint endpoint : Endpoint.values()) {
      for (String path : endpoint.paths) {
        for (String query :
            List.of("", "1", "vector(1)", "# {}", "1&regexp=.", "%7Bapp%3D%22web%22%7D&plain")) {
          String url =
              "/api/logs/v1/"
                  + tenant
                  + path.replace("*", "label_x")
                  + "?query="
                  + (query.contains("&") ? query : encode(query));
          HttpRequest.Builder request =
              gateway.request(url).header("Authorization", "Bearer " + token);
          if (endpoint != Endpoint.TAIL) {
            answers.assertThat(send(request).body()).as(url).doesNotContain("forbidden");
          } else if (!query.endsWith("plain")) {
            try (var tail = new Tail(TestGateway.PLAIN, request.build())) {
              answers.assertThat(tail.status).as(url).isIn(400, 403);
            }
          }
        }
      }
    }
    compare("query", "query=" + encode("vector(1)+vector(1)") + "&time=" + NOW);
  }
}
