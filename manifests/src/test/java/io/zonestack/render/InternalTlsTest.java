package io.zonestack.render;

import static io.zonestack.plan.Component.COMPACTOR;
import static io.zonestack.plan.Component.DISTRIBUTOR;
import static io.zonestack.plan.Component.INDEX_GATEWAY;
import static io.zonestack.plan.Component.QUERY_FRONTEND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Storage;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StorageSecret;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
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

/** Runs real Loki, one process for each component, with the rendered settings for mutual TLS. */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
@EnabledOnOs(value = OS.LINUX, disabledReason = "needs many loopback addresses")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InternalTlsTest {
  private static final List<Component> LOKI =
      Stream.of(Component.values()).filter(Component::runsLoki).toList();
  private static final String BOTH_USES = "serverAuth,clientAuth";
  private static final String QUERY = "?query=" + URLEncoder.encode("{log_type=\"test\"}", UTF_8);

  /** Short-lived gRPC connections force handshakes, and a deletion mode calls the compactor. */
  private final Plan plan =
      Stacks.plan(
          Stacks.stack(
              "{size: 1x.demo, tenants: {}, internalTLS: {enabled: true}, rules: {enabled: true}}",
              "config: {server: {grpc_server_max_connection_age: 2s}}",
              "config: {limits_config: {deletion_mode: filter-and-delete}}"),
          Environment.builder().storage(StorageSecret.read(Storage.Type.S3, Stacks.S3)).build());

  private final Map<Component, HttpClient> clients = new EnumMap<>(Component.class);
  private LoopbackStack stack;
  private TestCa ca;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    stack = new LoopbackStack(plan, directory);
    ca = new TestCa(directory.resolve("ca"));
    SSLContext client = ca.client();
    for (Component component : LOKI) {
      issue(component, BOTH_USES);
      stack.start(component);
      clients.put(
          component,
          HttpClient.newBuilder().sslContext(client).sslParameters(naming(component)).build());
    }
    HttpClient kubelet = HttpClient.newHttpClient();
    for (Component component : LOKI) {
      for (JsonNode probe : stack.container(component).findValues("httpGet")) {
        URI url =
            URI.create(
                "http://%s:%s%s"
                    .formatted(
                        stack.address(component), probe.get("port"), probe.get("path").asText()));
        eventually(
            () ->
                assertThat(send(kubelet, HttpRequest.newBuilder(url)).statusCode())
                    .as("%s", url)
                    .isEqualTo(200));
      }
    }
  }

  @AfterAll
  void stop() throws InterruptedException {
    stack.stop();
  }

  @Test
  void pushQueryAndTailWorkThroughEveryComponent() throws Exception {
    assertPushQueryAndTail("first");
    assertThat(get(INDEX_GATEWAY, "/metrics")).contains("route=\"/indexgatewaypb.IndexGateway/");
    assertThat(get(COMPACTOR, "/metrics")).contains("route=\"/grpc.Compactor/");
  }

  @Test
  void aCallerWithoutACertificateIsRefused() throws Exception {
    for (Component component : LOKI) {
      for (int port : List.of(3100, 9095)) {
        try (SSLSocket socket = connect(ca.anonymous(), component, port)) {
          assertThatThrownBy(() -> socket.getInputStream().read())
              .hasMessageContaining("certificate_required");
        }
      }
      URI probes = URI.create("http://" + stack.address(component) + ":3101/loki/api/v1/labels");
      assertThat(send(HttpClient.newHttpClient(), HttpRequest.newBuilder(probes)).statusCode())
          .isEqualTo(404);
    }
  }

  @Test
  void serversAndClientsTakeRenewedCertificatesWithNoRestart() throws Exception {
    // A certificate that is good only for serving shows that a client has read the new file.
    issue(DISTRIBUTOR, "serverAuth");
    eventually(() -> assertThat(push("refused")).isGreaterThanOrEqualTo(500));
    issue(QUERY_FRONTEND, "serverAuth");
    assertThatThrownBy(() -> tail(new StringBuffer())).rootCause().hasMessageContaining("502");

    for (Component component : LOKI) {
      X509Certificate renewed = issue(component, BOTH_USES);
      for (int port : List.of(3100, 9095)) {
        try (SSLSocket socket = connect(ca.client(), component, port)) {
          assertThat(socket.getSession().getPeerCertificates()).startsWith(renewed);
        }
      }
    }
    assertPushQueryAndTail("renewed");
  }

  @Test
  void inTheModeOpenShiftLoggingOtlpLinesGetItsStreamLabels() throws Exception {
    String body =
        """
        {"resourceLogs": [{
          "resource": {"attributes": [
            {"key": "log_type", "value": {"stringValue": "otlp"}},
            {"key": "kubernetes.namespace_name", "value": {"stringValue": "shop"}},
            {"key": "k8s.pod.name", "value": {"stringValue": "web-0"}}]},
          "scopeLogs": [{"logRecords": [{"timeUnixNano": "%d000000", "body": {"stringValue": "a"}}]}]}]}
        """
            .formatted(System.currentTimeMillis());
    eventually(() -> assertThat(post("/otlp/v1/logs", body)).isEqualTo(204));
    eventually(
        () ->
            assertThat(get(QUERY_FRONTEND, "/loki/api/v1/labels"))
                .contains("kubernetes_namespace_name")
                .doesNotContain("k8s_pod_name"));
  }

  private void assertPushQueryAndTail(String line) throws Exception {
    eventually(() -> assertThat(push(line)).isEqualTo(204));
    eventually(
        () -> assertThat(get(QUERY_FRONTEND, "/loki/api/v1/query_range" + QUERY)).contains(line));
    StringBuffer tailed = new StringBuffer();
    WebSocket socket = tail(tailed);
    eventually(
        () -> {
          push("tailed " + line);
          assertThat(tailed).contains("tailed " + line);
        });
    socket.abort();
  }

  private X509Certificate issue(Component component, String uses) throws Exception {
    Certificate wanted =
        plan.certificates().stream()
            .filter(each -> each.holder().equals(component.id()))
            .findFirst()
            .orElseThrow();
    return ca.issue(stack.home(component).resolve("tls"), uses, wanted.dnsNames());
  }

  private int push(String line) throws Exception {
    return post(
        "/loki/api/v1/push",
        "{\"streams\": [{\"stream\": {\"log_type\": \"test\"}, \"values\": [[\"%d000000\", \"%s\"]]}]}"
            .formatted(System.currentTimeMillis(), line));
  }

  private int post(String path, String json) throws Exception {
    var request =
        HttpRequest.newBuilder(url("https", DISTRIBUTOR, path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json));
    return send(clients.get(DISTRIBUTOR), request).statusCode();
  }

  private String get(Component component, String path) throws Exception {
    return send(clients.get(component), HttpRequest.newBuilder(url("https", component, path)))
        .body();
  }

  private WebSocket tail(StringBuffer into) throws Exception {
    var listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            into.append(text);
            return WebSocket.Listener.super.onText(socket, text, last);
          }
        };
    return clients
        .get(QUERY_FRONTEND)
        .newWebSocketBuilder()
        .header("X-Scope-OrgID", "application")
        .buildAsync(url("wss", QUERY_FRONTEND, "/loki/api/v1/tail" + QUERY), listener)
        .get(60, TimeUnit.SECONDS);
  }

  private URI url(String scheme, Component component, String path) {
    return URI.create(scheme + "://" + stack.address(component) + ":3100" + path);
  }

  private SSLSocket connect(SSLContext context, Component component, int port) throws IOException {
    var socket =
        (SSLSocket) context.getSocketFactory().createSocket(stack.address(component), port);
    SSLParameters parameters = naming(component);
    parameters.setApplicationProtocols(new String[] {"h2", "http/1.1"});
    socket.setSSLParameters(parameters);
    socket.setSoTimeout(30_000);
    return socket;
  }

  private SSLParameters naming(Component component) {
    var parameters = new SSLParameters();
    parameters.setServerNames(List.of(new SNIHostName(plan.serverName(component))));
    return parameters;
  }

  private static HttpResponse<String> send(HttpClient client, HttpRequest.Builder request)
      throws Exception {
    request.header("X-Scope-OrgID", "application").timeout(Duration.ofSeconds(30));
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(500))
        .failFast(stack::assertRunning)
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(assertion);
  }
}
