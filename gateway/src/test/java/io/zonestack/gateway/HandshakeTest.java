package io.zonestack.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeTest extends WithStubLoki {
  private static final Duration LONG = Duration.ofMinutes(5);

  /** The caller sends nothing, or only the first bytes of a ClientHello. */
  @ParameterizedTest
  @ValueSource(strings = {"", "160301020001"})
  void aHandshakeThatNeverFinishesIsCutOff(String sent) throws Exception {
    Certificate ca = Certificate.authority();
    gateway
        .serving(ca.server())
        .start(
            "mode: passthrough\npassthrough: {caFile: "
                + gateway.file("ca.crt", ca.certificatePem())
                + "}",
            new Limits(10, 1000, Duration.ofSeconds(1), LONG, LONG, LONG));
    try (var socket = new Socket("127.0.0.1", gateway.port)) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(HexFormat.of().parseHex(sent));
      // The read returns only once the gateway has closed the connection.
      assertThat(socket.getInputStream().readAllBytes()).asString().doesNotContain("HTTP");
    }
  }
}
