package io.zonestack.loki;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LokiClientTest {
  @ParameterizedTest
  @CsvSource({"302,false", "404,false", "500,true", "504,true"})
  void aServerErrorLeavesOpenWhetherThePodActed(int status, boolean mayHaveActed)
      throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    server.start();
    try {
      var pod = new PodAddress("a-0", loopback.getHostAddress(), null);
      var endpoint = new PodEndpoint(server.getAddress().getPort(), "prepare");
      assertThat(
              new LokiClient(secret -> Optional.empty(), InstantSource.system())
                  .prepare(endpoint, List.of(pod), Duration.ofMinutes(1)))
          .containsExactly(new LokiClient.Failure("a-0", "answered " + status, mayHaveActed));
    } finally {
      server.stop(0);
    }
  }
}
