package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.form;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.vertx.core.net.impl.ConnectionBase;
import java.io.IOException;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The stub at 127.0.0.1 is both the Service and the pod in the gateway's zone. */
@EnabledOnOs(OS.LINUX)
class FailoverTest extends WithStubLoki {
  private final StubLoki farPod = new StubLoki("127.0.0.2", loki.port, null);

  @BeforeEach
  void start() throws IOException {
    gateway.loki(loki.port, "[127.0.0.1, 127.0.0.2]", "").start(PASSTHROUGH);
  }

  @AfterEach
  void closeFarPod() {
    farPod.close();
  }

  @Test
  void requestsLeaveTheZoneOnlyWhileItsPodIsFrozen() throws Exception {
    push(bytes(1));
    assertThat(loki.seen).hasSize(1);

    loki.frozen = true;
    byte[] body = bytes(1_000_000);
    assertThat(push(body).statusCode()).isEqualTo(200);
    assertThat(farPod.last().body().getBytes()).isEqualTo(body);
    assertThat(send(gateway.request(LABELS)).statusCode()).isEqualTo(200);
    assertThat(gateway.metrics()).contains("dead_pods{component=\"distributor\"} 1");

    loki.frozen = false;
    eventually(
        () -> assertThat(gateway.metrics()).contains("dead_pods{component=\"distributor\"} 0"));
    push(bytes(1));
    assertThat(loki.seen).hasSize(2);
  }

  @Test
  void aRequestWhoseConnectionClosesIsSentAgain() throws Exception {
    loki.behaviour = request -> request.handler(chunk -> request.connection().close());
    for (int i = 1; i <= 20; i++) {
      byte[] body = bytes(i * 150_000);
      assertThat(push(body).statusCode()).isEqualTo(200);
      assertThat(farPod.last().body().getBytes()).isEqualTo(body);
    }
    assertThat(send(form(gateway.request(LABELS), "start=1")).statusCode()).isEqualTo(200);
    assertThat(farPod.last().parameters().first("start")).isEqualTo("1");
  }

  @Test
  void aPodThatWantsTlsIsNoAnswerAndNotABadRequest() throws Exception {
    loki.behaviour =
        request ->
            ((ConnectionBase) request.connection())
                .channel()
                .pipeline()
                .firstContext()
                .writeAndFlush(Unpooled.copiedBuffer("HTTP/1.0 400 Bad Request\r\n\r\n", UTF_8));
    byte[] body = bytes(2_000_000);
    assertThat(push(body).statusCode()).isEqualTo(200);
    assertThat(farPod.last().body().getBytes()).isEqualTo(body);
  }

  @Test
  void aPushTooLargeToKeepIsNeverSentInPart() throws Exception {
    loki.behaviour = request -> request.endHandler(unused -> request.connection().close());
    assertThat(push(bytes(5_000_000)).statusCode()).isEqualTo(502);
    assertThat(farPod.seen).isEmpty();
  }

  @Test
  void aRefusedConnectionCostsNoRequestUntilEveryPodIsGone() throws Exception {
    loki.close();
    assertThat(push(bytes(9_000_000)).statusCode()).isEqualTo(200);
    farPod.close();
    HttpResponse<String> answer = push(bytes(10));
    assertThat(answer.statusCode()).isEqualTo(502);
    assertThat(answer.body()).doesNotContain("127.0.0");
  }
}
