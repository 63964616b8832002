package io.zonestack.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.zonestack.api.Rules;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.RulerPlan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Runs a real ruler on what is rendered, and reads what it sends to a server of the test's. */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
@SuppressWarnings("deprecation") // RulerPlan names the files that the operator would write.
class RulerLokiTest {
  private static final String GROUP =
      """
      name: g
      rules: [{alert: Always, expr: vector(1)}, {record: one, expr: vector(1)}]
      """;

  private record Call(String path, Headers headers, String body) {}

  @TempDir Path root;
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final HttpClient client =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private HttpServer receiver;
  private LoopbackStack stack;

  @BeforeEach
  void listen() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    receiver.createContext(
        "/",
        call -> {
          String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
          calls.add(new Call(call.getRequestURI().getPath(), call.getRequestHeaders(), body));
          call.sendResponseHeaders(200, -1);
          call.close();
        });
    receiver.start();
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (stack != null) {
      stack.stop();
    }
    receiver.stop(0);
  }

  @Test
  void everyFieldLoadsAndAlertsAndSamplesArriveAsTheSpecSays() throws Exception {
    write("credentials/" + RulerPlan.alertmanagerFile(""), "YW5uOnB3");
    write("shop-token", "of-shop");
    write("credentials/" + RulerPlan.TOKEN, "of-metrics");
    // The stack moves the paths of the main configuration only, and not those of the overrides.
    String header = "{credentialsSecret: null, credentialsFile: " + root + "/ruler/shop-token}";
    Plan plan =
        Stacks.plan(
            RulerTest.everyField(server()),
            "ruler: {overrides: {shop: {alertmanager: {client: {headerAuth: " + header + "}}}}}");
    start(plan, Rules.CHECK_TENANT, "bank", "shop");

    JsonNode bank = alert(call("/all/api/v2/alerts", "bank", "Basic YW5uOnB3"));
    assertThat(bank.at("/labels/cluster").asText()).isEqualTo("eu $HOME ${POD_IP} \\n #x");
    assertThat(bank.at("/labels/copy").asText()).isEqualTo("Always/Always");
    assertThat(bank.at("/labels/bucket").asText()).isEqualTo("0");
    assertThat(bank.get("labels").has("noise")).isFalse();
    assertThat(bank.get("generatorURL").asText()).startsWith("https://grafana.example.com/a$b");
    JsonNode shop = alert(call("/shop/api/v2/alerts", "shop", "Token of-shop"));
    assertThat(shop.at("/labels/copy").asText()).isEqualTo("shop/Always");
    assertThat(call("/write", "bank", "Bearer of-metrics").headers().getFirst("X-Team"))
        .isEqualTo("a$b");

    write("shop-token", "rotated");
    write("credentials/" + RulerPlan.TOKEN, "rotated");
    call("/shop/api/v2/alerts", "shop", "Token rotated");
    call("/write", "bank", "Bearer rotated");
    assertThat(calls)
        .map(call -> call.path() + " " + call.headers().getFirst("X-Scope-OrgID"))
        .doesNotContain("/all/api/v2/alerts shop", "/shop/api/v2/alerts bank")
        .noneMatch(call -> call.endsWith(Rules.CHECK_TENANT));
    assertThat(root.resolve("store/rules-obs-logs-4/rules/bank")).isDirectory();
  }

  @Test
  void aRemoteWriteCarriesAUserAndAPassword() throws Exception {
    write("credentials/" + RulerPlan.USERNAME, "ann");
    write("credentials/" + RulerPlan.PASSWORD, "pw");
    start(remoteWrite("authorization: basic, authorizationSecretName: s"), "bank");
    call("/write", "bank", "Basic YW5uOnB3");
  }

  @Test
  void aRemoteWriteCanGoWithoutCredentials() throws Exception {
    start(remoteWrite("authorization: none"), "bank");
    call("/write", "bank", "null");
  }

  private Plan remoteWrite(String authorization) {
    return Stacks.plan(
        """
        rules: {enabled: true}
        ruler:
          evaluationInterval: 1s
          pollInterval: 1s
          remoteWrite: {enabled: true, client: {url: "http://%s/write", %s}, queue: {batchSendDeadline: 1s}}
        """
            .formatted(server(), authorization));
  }

  private String server() {
    return "127.0.0.1:" + receiver.getAddress().getPort();
  }

  private static JsonNode alert(Call call) throws IOException {
    return Trees.mapper().readTree(call.body()).get(0);
  }

  /** Waits for a request of a tenant with these credentials. */
  private Call call(String path, String tenant, String authorization) {
    String wanted = String.join(" ", path, tenant, authorization);
    eventually(() -> assertThat(calls).map(RulerLokiTest::describe).as(this::log).contains(wanted));
    return calls.stream().filter(call -> describe(call).equals(wanted)).findFirst().orElseThrow();
  }

  private static String describe(Call call) {
    Headers headers = call.headers();
    return String.join(
        " ", call.path(), headers.getFirst("X-Scope-OrgID"), headers.getFirst("Authorization"));
  }

  /** Starts the ruler, and gives each tenant the group. */
  private void start(Plan plan, String... tenants) throws IOException {
    stack = new LoopbackStack(plan, root);
    stack.start(Component.RULER);
    String address = stack.address(Component.RULER);
    for (String tenant : tenants) {
      HttpRequest post =
          HttpRequest.newBuilder(URI.create("http://" + address + ":3100/loki/api/v1/rules/file"))
              .header("X-Scope-OrgID", tenant)
              .POST(HttpRequest.BodyPublishers.ofString(GROUP))
              .build();
      eventually(
          () ->
              assertThat(client.send(post, HttpResponse.BodyHandlers.ofString()).statusCode())
                  .isEqualTo(202));
    }
  }

  private void eventually(ThrowingRunnable check) {
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(IOException.class)
        .failFast(() -> stack.assertRunning())
        .untilAsserted(check);
  }

  private String log() {
    try {
      return Files.readString(root.resolve("ruler").resolve("log"));
    } catch (IOException e) {
      return e.toString();
    }
  }

  private void write(String file, String content) throws IOException {
    Files.createDirectories(root.resolve("ruler").resolve(file).getParent());
    Files.writeString(root.resolve("ruler").resolve(file), content);
  }
}
