package io.zonestack.gateway;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the gateway as it ships: the launcher, the jar and its libraries. */
class CommandIT extends WithStubLoki {
  @TempDir Path directory;

  private Process launch(String... arguments) throws IOException {
    var builder = new ProcessBuilder("../bundle/src/main/dist/bin/zonestack", "gateway");
    builder.command().addAll(List.of(arguments));
    builder.environment().put("ZONESTACK_GATEWAY_JAR", "target/zonestack-gateway.jar");
    return builder
        .redirectOutput(directory.resolve("out").toFile())
        .redirectError(directory.resolve("err").toFile())
        .start();
  }

  private String read(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }

  @Test
  void itServesOnAfterItIsToldToStopAndThenExits() throws Exception {
    String file = gateway.configure(PASSTHROUGH).toString();
    Process process = launch("--config=" + file);
    try {
      eventually(() -> assertThat(push(bytes(10)).statusCode()).isEqualTo(200));
      process.destroy();
      eventually(
          () -> assertThat(push(bytes(10)).headers().firstValue("Connection")).hasValue("close"));
      eventually(() -> assertThat(process.isAlive()).isFalse());
    } finally {
      process.destroyForcibly();
    }
    assertThat(read("out").lines())
        .map(line -> new JsonObject(line).getString("message"))
        .contains("request", "stopping");
    assertThat(read("err")).isEmpty();
  }

  @Test
  void badInputIsOneLineAndExitCodeTwo() throws Exception {
    assertThat(launch("--config", gateway.configure("mode: static").toString()).waitFor())
        .isEqualTo(2);
    assertThat(read("err"))
        .isEqualTo("zonestack gateway: tenants: is required in this mode; add it\n");
    assertThat(launch("--konfig").waitFor()).isEqualTo(2);
    assertThat(read("err")).startsWith("Usage: zonestack gateway --config FILE");
  }

  @Test
  void aPortThatIsTakenIsExitCodeOne() throws Exception {
    gateway.start(PASSTHROUGH);
    assertThat(launch("--config", gateway.configure(PASSTHROUGH).toString()).waitFor())
        .isEqualTo(1);
    assertThat(read("err")).hasLineCount(1).contains("in use");
  }
}
