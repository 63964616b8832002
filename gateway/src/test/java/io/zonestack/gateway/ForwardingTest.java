package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.encode;
import static io.zonestack.gateway.TestGateway.form;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForwardingTest extends WithStubLoki {
  @Test
  void onlyListedHeadersReachLoki() throws Exception {
    gateway.start(PASSTHROUGH);
    HttpRequest.Builder request = gateway.request(PUSH).POST(BodyPublishers.ofString("x"));
    for (String name :
        List.of(
            "Authorization",
            "Cookie",
            "X-Forwarded-Access-Token",
            "X-Loki-Ingestion-Policy",
            "X-Prom-Label-Policy",
            "X-Loki-Query-Limits",
            "X-Scope-UserID",
            "Content-Encoding",
            "Content-Type",
            "traceparent")) {
      request.header(name, "v");
    }
    send(request);
    assertThat(loki.last().headers().names())
        .map(String::toLowerCase)
        .containsExactlyInAnyOrder(
            "content-encoding",
            "content-type",
            "traceparent",
            "user-agent",
            "x-scope-orgid",
            "content-length",
            "host");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 100_000, 9_000_000})
  void aPushArrivesWholeWithOrWithoutALength(int length) throws Exception {
    gateway.start(PASSTHROUGH);
    byte[] body = bytes(length);
    assertThat(push(body).statusCode()).isEqualTo(200);
    send(
        gateway
            .request(PUSH)
            .expectContinue(true)
            .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))));
    assertThat(loki.seen).hasSize(2).allMatch(seen -> Arrays.equals(seen.body().getBytes(), body));
  }

  @Test
  void parametersArriveAsTheyWereWrittenAndTheFormsComeFirst() throws Exception {
    gateway.start(PASSTHROUGH);
    String odd = "{a=\"é & 日本 +%;=\"}";
    send(form(gateway.request("/loki/api/v1/query?query=second&limit=5"), "query=" + encode(odd)));
    assertThat(loki.last().parameters().values())
        .isEqualTo(Map.of("query", List.of(odd, "second"), "limit", List.of("5")));
  }

  @Test
  void lokisOwnRefusalIsPassedOnEvenBeforeThePushHasEnded() throws Exception {
    gateway.start(PASSTHROUGH);
    loki.behaviour =
        request ->
            request.response().setStatusCode(429).putHeader("Retry-After", "3").end("slow down");
    HttpResponse<String> answer = push(bytes(20_000_000));
    assertThat(answer.statusCode()).isEqualTo(429);
    assertThat(answer.body()).isEqualTo("slow down");
    assertThat(answer.headers().firstValue("Retry-After")).hasValue("3");
    loki.behaviour = loki::answer;
    assertThat(push(bytes(5)).statusCode()).isEqualTo(200);
  }

  @Test
  void anAnswerThatBreaksOffDoesNotLookWhole() throws Exception {
    gateway.start(PASSTHROUGH);
    loki.behaviour =
        request ->
            request
                .response()
                .setChunked(true)
                .write("{")
                .onComplete(unused -> request.connection().close());
    assertThatThrownBy(() -> send(gateway.request(LABELS))).hasCauseInstanceOf(IOException.class);
  }

  @Test
  void aCallerWhoLeavesEndsTheQuery() throws Exception {
    gateway.start(PASSTHROUGH);
    var arrived = new CompletableFuture<Void>();
    var ended = new CompletableFuture<Void>();
    loki.behaviour =
        request -> {
          request.response().closeHandler(ended::complete);
          arrived.complete(null);
        };
    try (var socket = new Socket("127.0.0.1", gateway.port)) {
      socket
          .getOutputStream()
          .write(("GET " + LABELS + " HTTP/1.1\r\nHost: x\r\n\r\n").getBytes(UTF_8));
      eventually(() -> assertThat(arrived).isDone());
    }
    eventually(() -> assertThat(ended).isDone());
    eventually(
        () ->
            assertThat(gateway.metrics())
                .contains("code=\"499\"")
                .contains("retries_total{component=\"query-frontend\"} 0"));
  }

  @Test
  void aTailCarriesFramesBothWays() throws Exception {
    gateway.start(PASSTHROUGH);
    try (var tail =
        new Tail(TestGateway.PLAIN, gateway.request("/loki/api/v1/tail?query=q").build())) {
      tail.socket.sendText("hello", true);
      eventually(() -> assertThat(tail.received).hasToString("hello"));
      loki.close();
      eventually(() -> assertThat(tail.ended).isTrue());
    }
    eventually(
        () ->
            assertThat(gateway.metrics())
                .contains("requests_total{code=\"101\",route=\"tail\",tenant=\"t\"} 1"));
    assertThat(gateway.metrics()).contains("zonestack_gateway_connections 0");
  }

  @ParameterizedTest
  @CsvSource({"a, 200", "a|b, 200", "a:x, 400", "'..', 400", "a|, 400", "'', 400"})
  void passthroughTakesTheCallersTenantIfItIsOne(String tenant, int status) throws Exception {
    gateway.start("mode: passthrough");
    assertThat(send(gateway.request(LABELS).header("X-Scope-OrgID", tenant)).statusCode())
        .isEqualTo(status);
    assertThat(loki.seen)
        .map(seen -> seen.headers().get("X-Scope-OrgID"))
        .isEqualTo(status == 200 ? List.of(tenant) : List.of());
  }

  @Test
  void bytesAndTimeAreCountedByTenantAndRoute() throws Exception {
    gateway.start(PASSTHROUGH);
    push(bytes(1000));
    push(bytes(200));
    send(form(gateway.request(LABELS), "since=1h"));
    send(gateway.request(PUSH).header("X-Scope-OrgID", "u").POST(BodyPublishers.ofString("abc")));
    eventually(
        () ->
            assertThat(gateway.metrics().replace("zonestack_gateway_", "").lines())
                .contains(
                    "received_bytes_total{route=\"push\",tenant=\"t\"} 1200.0",
                    "received_bytes_total{route=\"labels\",tenant=\"t\"} 8.0",
                    "received_bytes_total{route=\"push\",tenant=\"u\"} 3.0",
                    "request_duration_seconds_bucket{route=\"push\",tenant=\"t\",le=\"120.0\"} 2",
                    "request_duration_seconds_count{route=\"labels\",tenant=\"t\"} 1",
                    "request_duration_seconds_count{route=\"push\",tenant=\"u\"} 1")
                .doesNotContain("request_duration_seconds_sum{route=\"push\",tenant=\"t\"} 0.0"));
  }

  @Test
  void callersCannotMakeSeriesWithoutEnd() throws Exception {
    gateway.start(PASSTHROUGH);
    for (int i = 0; i < 210; i++) {
      send(gateway.request(LABELS).header("X-Scope-OrgID", "t" + i));
    }
    eventually(
        () ->
            assertThat(gateway.metrics())
                .contains("requests_total{code=\"200\",route=\"labels\",tenant=\"\"} 10"));
  }

  @Test
  void aStoppingGatewaySendsCallersAwayAndFinishesItsRequests() throws Exception {
    gateway.start(PASSTHROUGH);
    var held = new CompletableFuture<Runnable>();
    loki.behaviour = request -> held.complete(() -> request.response().end("late"));
    var slow =
        TestGateway.PLAIN.sendAsync(gateway.request(LABELS).build(), BodyHandlers.ofString());
    eventually(() -> assertThat(held).isDone());

    CompletableFuture<Void> stopped = gateway.stop(Duration.ofMillis(1));
    eventually(
        () ->
            assertThatThrownBy(() -> new Socket("127.0.0.1", gateway.port).close())
                .isInstanceOf(IOException.class));
    assertThat(stopped).isNotDone();
    held.get().run();
    assertThat(slow.get().body()).isEqualTo("late");
    assertThat(slow.get().headers().firstValue("Connection")).hasValue("close");
    eventually(() -> assertThat(stopped).isCompleted());
  }
}
