package io.zonestack.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.Loopback;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad requests are refused under the shipped heap, while good ones of any size go on. */
class BadRequestsIT {
  private static OperatorProcess operator;
  private static SSLContext tls;

  private final List<Socket> open = new ArrayList<>();

  @BeforeAll
  static void start() throws Exception {
    TestCluster.reset();
    operator = OperatorProcess.start();
    tls = Caller.context();
  }

  @AfterAll
  static void stop() {
    operator.close();
  }

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : open) {
      socket.close();
    }
  }

  static Stream<Arguments> refused() {
    String name = "x".repeat(254);
    return Stream.of(
        Arguments.of("400", "not JSON", posted("not json")),
        Arguments.of("400", "not JSON", posted(Caller.REVIEW + "{}")),
        Arguments.of("400", "no request.uid", posted("")),
        Arguments.of("400", "no request.uid", posted("{}")),
        Arguments.of("400", "100 levels", posted(with("[".repeat(100) + "]".repeat(100)))),
        Arguments.of("400", "100,000 tokens", posted(with("[" + "{},".repeat(1 << 20) + "{}]"))),
        Arguments.of(
            "400", "request.uid may", posted(Caller.REVIEW.replace("\"u\"", '"' + name + '"'))),
        Arguments.of(
            "400", "request.name may", posted(Caller.REVIEW.replace("\"p\"", '"' + name + '"'))),
        Arguments.of(
            "400",
            "request.object.target.name may",
            posted(with("{\"target\": {\"name\": \"" + name + "\"}}"))),
        Arguments.of("413", "4 MiB", Caller.head("POST", 1L << 32)),
        Arguments.of(
            "413",
            "4 MiB",
            "POST /binding HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n400001\r\n"
                + " ".repeat(0x400001)
                + "\r\n0\r\n\r\n"),
        Arguments.of("405", "POST an", Caller.head("GET", 0)));
  }

  @ParameterizedTest(name = "{index}: {0}, {1}")
  @MethodSource("refused")
  void aBadRequestIsRefusedWithItsCause(String code, String cause, String request)
      throws IOException {
    assertThat(Caller.send(connect(), request)).startsWith("HTTP/1.1 " + code).contains(cause);
    assertGoodOnesGoOn();
  }

  @Test
  void slowCallersAreAllCutOff() throws IOException {
    for (int count = 0; count < 300; count++) {
      if (count % 30 == 0) {
        write(connect(), Caller.head("POST", 1000) + "{");
      } else {
        // The start of a TLS handshake.
        write(connectPlain(), "\26\3");
      }
    }
    List<Socket> slow = List.copyOf(open);
    assertGoodOnesGoOn();
    for (Socket socket : slow) {
      assertThat(Caller.send(socket, "")).doesNotContain("HTTP/1.1 200");
    }
  }

  @Test
  void silentConnectionsKeepNoCallerOut() throws IOException {
    for (int count = 0; count < 2100; count++) {
      connectPlain();
    }
    assertGoodOnesGoOn();
    assertThat(Caller.send(open.get(0), "")).isEmpty();
  }

  @Test
  void aLargeRequestThatStallsKeepsNoOtherOut() throws IOException {
    write(connect(), Caller.head("POST", 1 << 20) + " ".repeat(40_000));
    assertGoodOnesGoOn();
  }

  @Test
  void pastTheLimitOnConnectionsTheOneThatHasWaitedLongestIsClosed() throws IOException {
    // Headers have no deadline, so only the limit closes a connection within this test's patience.
    for (int count = 0; count < 260; count++) {
      write(connect(), "POST /binding HTTP/1.1\r\nHost: x");
    }
    Socket newest = open.get(open.size() - 1);
    assertThat(Caller.send(open.get(0), "")).isEmpty();
    assertGoodOnesGoOn();
    assertThat(Caller.send(newest, "\r\nConnection: close\r\n\r\n")).contains("no request.uid");
  }

  @Test
  void unfinishedRequestsOfMoreBytesThanTheHeapKeepNoOtherOut() throws IOException {
    byte[] almostAll = (Caller.head("POST", 4 << 20) + " ".repeat((4 << 20) - 1)).getBytes(UTF_8);
    for (int count = 0; count < 50; count++) {
      try {
        connect().getOutputStream().write(almostAll);
      } catch (IOException cutOff) {
        // The server closes the largest request, which may be this one.
      }
    }
    assertThat(Caller.post(connect(), ofSize(100_000))).contains("\"allowed\":true");
    assertThat(operator.log()).doesNotContain("OutOfMemory", "ERROR");
  }

  @Test
  void aConnectionServesOneCallAfterAnother() throws IOException {
    String keptAlive = posted(Caller.REVIEW).replace("Connection: close\r\n", "");
    assertThat(
            Caller.send(connect(), keptAlive + keptAlive + posted(Caller.REVIEW))
                .split("\"allowed\":true"))
        .hasSize(4);
  }

  private void assertGoodOnesGoOn() throws IOException {
    for (int size : List.of(1000, 100_000, 3 << 20)) {
      assertThat(Caller.post(connect(), ofSize(size))).contains("\"allowed\":true");
    }
  }

  private static String ofSize(int bytes) {
    return with('"' + "x".repeat(bytes) + '"');
  }

  /** A good review of this object. */
  private static String with(String object) {
    return Caller.REVIEW.replace("}}", ", \"object\": " + object + "}}");
  }

  private static String posted(String body) {
    return Caller.head("POST", body.length()) + body;
  }

  private Socket connect() throws IOException {
    return keep(Caller.connect(tls, operator));
  }

  private Socket connectPlain() throws IOException {
    return keep(new Socket(Loopback.HOST, operator.webhookPort()));
  }

  private Socket keep(Socket socket) throws IOException {
    open.add(socket);
    socket.setSoTimeout(60_000);
    return socket;
  }

  private static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }
}
