package io.zonestack.gateway;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.Child;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Open Policy Agent on loopback, which makes no call of its own. */
final class OpaServer implements AutoCloseable {
  private final int port = Loopback.freePort();
  private final Child process;

  OpaServer(Path directory, String rules) throws IOException {
    Files.writeString(directory.resolve("policy.rego"), "package logs\n" + rules);
    process =
        new Child(
            Child.onPath("opa"),
            List.of(
                "run",
                "--server",
                "--addr=127.0.0.1:" + port,
                "--skip-version-check",
                "--log-level=error",
                "policy.rego"),
            directory,
            Map.of());
    eventually(
        () ->
            assertThat(
                    TestGateway.send(
                            HttpRequest.newBuilder(
                                URI.create("http://127.0.0.1:" + port + "/health")))
                        .statusCode())
                .isEqualTo(200));
  }

  String setting() {
    return "opa: {url: 'http://127.0.0.1:" + port + "/v1/data/logs/allow'}";
  }

  @Override
  public void close() {
    process.close();
  }
}
