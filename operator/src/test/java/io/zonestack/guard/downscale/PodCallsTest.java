package io.zonestack.guard.downscale;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PrepareDownscaleEndpoint;
import io.zonestack.topology.PodName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodCallsTest {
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
      var pod =
          new PodSnapshot(
              new PodName("a", 0),
              "uid",
              "1",
              Instant.EPOCH,
              null,
              null,
              loopback.getHostAddress(),
              true,
              true,
              false);
      var endpoint = new PrepareDownscaleEndpoint(server.getAddress().getPort(), "prepare");
      assertThat(new PodCalls().callAll("POST", endpoint, List.of(pod), Duration.ofMinutes(1)))
          .containsExactly(new PodCalls.Failure("a-0", "answered " + status, mayHaveActed));
    } finally {
      server.stop(0);
    }
  }
}
