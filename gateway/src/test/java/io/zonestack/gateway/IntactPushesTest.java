package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pushes pass in buffers that all callers share in turn. None may arrive with another's bytes. */
class IntactPushesTest extends WithStubLoki {
  private static final int PUSHES = 60;

  /** The second attempt writes the whole push at once, which is more than the sockets hold. */
  @Test
  void aPushThatLokiReadsLongAfterItsAnswerIsIntact() throws Exception {
    gateway.start(PASSTHROUGH);
    var attempts = new AtomicInteger();
    var unread = new CompletableFuture<HttpServerRequest>();
    var received = new CompletableFuture<Buffer>();
    loki.behaviour =
        request -> {
          if (attempts.incrementAndGet() == 1) {
            request.endHandler(unused -> request.connection().close());
          } else {
            request.body().onComplete(received::complete, received::completeExceptionally);
            request.pause().response().end();
            unread.complete(request);
          }
        };
    byte[] body = bytes(4_100_000);
    assertThat(push(body).statusCode()).isEqualTo(200);
    var zeros = gateway.request("/unlisted").POST(BodyPublishers.ofByteArray(new byte[20 << 20]));
    assertThat(send(zeros).statusCode()).isEqualTo(404);
    unread.get().resume();
    assertThat(received.get(1, TimeUnit.MINUTES).equals(Buffer.buffer(body))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pushesAreIntactWhileOthersBreakOff(boolean tls) throws Exception {
    Certificate ca = Certificate.authority();
    Certificate server = ca.server();
    try (var pod = new StubLoki("127.0.0.1", Loopback.freePort(), tls ? server.serving() : null)) {
      Certificate own = ca.client("CN=own");
      String caFile = "caFile: " + gateway.file("ca.crt", ca.certificatePem());
      if (tls) {
        gateway
            .serving(server)
            .loki(pod.port, "[]", "tls: {%s, %s}".formatted(gateway.keyPair("own", own), caFile))
            .start("mode: passthrough\npassthrough: {defaultTenant: t, " + caFile + "}");
      } else {
        gateway.loki(pod.port, "[]", "").start(PASSTHROUGH);
      }
      SSLContext trust = ca.tls(own);
      HttpClient client = TestGateway.client(trust);
      var random = new Random(1);
      List<CompletableFuture<?>> pushes = new ArrayList<>();
      for (int i = 0; i < PUSHES; i++) {
        // Each push's length is the seed of its bytes.
        byte[] body = bytes(1 + random.nextInt(random.nextBoolean() ? 5_000 : 600_000));
        HttpRequest push = gateway.request(PUSH).POST(BodyPublishers.ofByteArray(body)).build();
        pushes.add(client.sendAsync(push, BodyHandlers.discarding()));
        breakOff(tls ? trust.getSocketFactory() : SocketFactory.getDefault());
      }
      CompletableFuture.allOf(pushes.toArray(CompletableFuture[]::new)).get(2, TimeUnit.MINUTES);
      assertThat(pod.seen)
          .hasSize(PUSHES)
          .extracting(StubLoki.Seen::body)
          .filteredOn(body -> !body.equals(Buffer.buffer(bytes(body.length()))))
          .extracting(Buffer::length)
          .isEmpty();
    }
  }

  private void breakOff(SocketFactory sockets) throws IOException {
    try (Socket socket = sockets.createSocket("localhost", gateway.port)) {
      String head = "POST " + PUSH + " HTTP/1.1\r\nHost: x\r\nContent-Length: 200000\r\n\r\n";
      socket.getOutputStream().write((head + "x".repeat(100_000)).getBytes(UTF_8));
    }
  }
}
