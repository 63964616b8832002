package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.form;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitsTest extends WithStubLoki {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(500);

  @Test
  void whatIsTooLargeIsRefusedByName() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(10, 1000, LONG, LONG, LONG, LONG));
    assertThat(push(bytes(1000)).statusCode()).isEqualTo(200);
    assertRefused(push(bytes(1001)), 413, "1000 bytes");
    assertRefused(
        send(
            gateway
                .request(PUSH)
                .POST(
                    BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(bytes(900_000))))),
        413,
        "1000 bytes");
    assertRefused(send(form(gateway.request(LABELS), "a".repeat(600_000))), 413, "524288 bytes");
    assertRefused(send(form(gateway.request(LABELS), "a&".repeat(2000))), 400, "1000 parameters");
    assertRefused(send(form(gateway.request(LABELS), "a=%zz")), 400, "%25");
    assertThat(raw("GET /" + "a".repeat(66_000) + " HTTP/1.1\r\n")).contains(" 414 ");
    assertThat(raw("GET / HTTP/1.1\r\nA: " + "a".repeat(33_000) + "\r\n\r\n")).contains(" 431 ");
    assertThat(loki.seen).hasSize(1);
  }

  @Test
  void slowCallersAreCutOff() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(10, 1000, SHORT, SHORT, SHORT, LONG));
    assertThat(raw("GET / HTTP/1.1\r\nHo")).isEmpty();
    assertThat(raw("GET / HTTP/1.1\r\nHost: x\r\n\r\n")).contains(" 404 ");
    assertThat(raw("POST " + LABELS + " HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nab"))
        .contains(" 408 ");
    assertThat(raw("POST " + PUSH + " HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nab"))
        .contains(" 504 ");
    eventually(() -> assertThat(gateway.metrics()).contains("zonestack_gateway_connections 0"));
  }

  @Test
  void idleConnectionsGiveWayToAWorkingCaller() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(2, 1000, LONG, LONG, LONG, LONG));
    try (Socket oldest = connect();
        Socket newer = connect()) {
      eventually(() -> assertThat(gateway.metrics()).contains("zonestack_gateway_connections 2"));
      assertThat(push(bytes(1)).statusCode()).isEqualTo(200);
      assertThat(oldest.getInputStream().read()).isEqualTo(-1);
      newer.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      assertThat(newer.getInputStream().read()).isEqualTo('H');
    }
  }

  /** The deadline ends the push, and the log then says how much of it the gateway had taken. */
  @Test
  void aPushIsReadNoFasterThanLokiTakesIt() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(10, 100 << 20, LONG, LONG, Duration.ofSeconds(3), LONG));
    loki.behaviour = HttpServerRequest::pause;
    assertThat(push(new byte[90 << 20]).statusCode()).isEqualTo(504);
    assertThat(lastRequest().getLong("bytesIn")).isLessThan(40 << 20);
  }

  @Test
  void anAnswerIsReadNoFasterThanTheCallerTakesIt() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(10, 1000, LONG, LONG, Duration.ofSeconds(3), LONG));
    loki.behaviour = request -> request.response().end(Buffer.buffer(new byte[90 << 20]));
    try (Socket socket = connect()) {
      socket
          .getOutputStream()
          .write(("POST " + PUSH + " HTTP/1.1\r\nHost: x\r\n\r\n").getBytes(UTF_8));
      eventually(() -> assertThat(lastRequest().getLong("bytesOut")).isLessThan(40 << 20));
      // The caller has read nothing, and its connection is closed all the same.
      eventually(() -> assertThat(gateway.metrics()).contains("zonestack_gateway_connections 0"));
    }
  }

  @Test
  void strangersGiveWayLongBeforeTheLimitOfConnections() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(4096, 1000, LONG, LONG, LONG, LONG));
    List<Socket> strangers = new ArrayList<>();
    try (Socket served = connect()) {
      served
          .getOutputStream()
          .write(("GET " + LABELS + " HTTP/1.1\r\nHost: x\r\n\r\n").getBytes(UTF_8));
      lastRequest();
      for (int i = 0; i <= Connections.MAX_STRANGERS; i++) {
        strangers.add(connect());
      }
      assertThat(strangers.get(0).getInputStream().read()).isEqualTo(-1);
      served.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(served.getInputStream().readAllBytes(), UTF_8))
          .contains(" 200 ", " 404 ");
    } finally {
      for (Socket socket : strangers) {
        socket.close();
      }
    }
  }

  @Test
  void pushesThatWouldFillTheMemoryAreRefusedUntilOthersEnd() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(4096, 100 << 20, LONG, LONG, LONG, LONG));
    List<Socket> stalled = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      stalled.add(connect());
      stalled
          .get(i)
          .getOutputStream()
          .write(
              ("POST " + PUSH + " HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000\r\n\r\n")
                  .getBytes(UTF_8));
    }
    assertThat(lastRequest().getInteger("status")).isEqualTo(503);
    assertRefused(push(bytes(4_000_000)), 503, "too many requests");
    for (Socket socket : stalled) {
      socket.close();
    }
    eventually(() -> assertThat(push(bytes(3_000_000)).statusCode()).isEqualTo(200));
  }

  @Test
  void aPushOfManyTinyChunksIsTooLargeToKeep() throws Exception {
    gateway.start(PASSTHROUGH);
    loki.behaviour = request -> request.endHandler(unused -> request.connection().close());
    String head =
        "POST " + PUSH + " HTTP/1.1\r\nHost: x\r\nConnection: close\r\nTransfer-Encoding: chunked";
    assertThat(raw(head + "\r\n\r\n" + "1\r\nx\r\n".repeat(20_000) + "0\r\n\r\n"))
        .contains(" 502 ");
    assertThat(gateway.metrics()).contains("retries_total{component=\"distributor\"} 0");
  }

  @Test
  void aCallerMaySendOnlyALittleAhead() throws Exception {
    gateway.start(PASSTHROUGH, new Limits(10, 100 << 20, LONG, LONG, LONG, LONG));
    String push = "POST " + PUSH + " HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s";
    String small = push.formatted(1000, "x".repeat(1000));
    assertThat(raw(small + small + "GET / HTTP/1.0\r\n\r\n"))
        .containsSubsequence(" 200 ", " 200 ", " 404 ");
    loki.behaviour = request -> {};
    try (Socket socket = connect()) {
      socket
          .getOutputStream()
          .write((small + push.formatted(900_000, "x".repeat(20_000))).getBytes(UTF_8));
      eventually(() -> assertThat(lastRequest().getInteger("status")).isEqualTo(499));
    }
  }

  @Test
  void aPipelinedRequestIsNotIdle() throws Exception {
    gateway.start(
        PASSTHROUGH, new Limits(10, 1000, LONG, Duration.ofMillis(1), Duration.ofSeconds(1), LONG));
    loki.behaviour =
        request -> {
          if (request.path().equals(LABELS)) {
            loki.answer(request);
          }
        };
    assertThat(
            raw(
                "GET "
                    + LABELS
                    + " HTTP/1.1\r\nHost: x\r\n\r\nPOST "
                    + PUSH
                    + " HTTP/1.1\r\nHost: x\r\n\r\n"))
        .contains(" 200 ", " 504 ");
  }

  private JsonObject lastRequest() {
    eventually(() -> assertThat(gateway.log).last().asString().contains("bytesIn"));
    return new JsonObject(gateway.log.get(gateway.log.size() - 1));
  }

  private static void assertRefused(HttpResponse<String> answer, int status, String limit) {
    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(new JsonObject(answer.body()).getString("error")).contains(limit);
  }

  private Socket connect() throws IOException {
    var socket = new Socket("127.0.0.1", gateway.port);
    socket.setSoTimeout(60_000);
    return socket;
  }

  /** Sends the text, and returns all that arrives until the gateway closes the connection. */
  private String raw(String text) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
