package io.zonestack.gateway;

import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.core.streams.WriteStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the gateway as it ships: the launcher, the jar and its libraries. */
class CommandIT extends WithStubLoki {
  @TempDir Path directory;

  private Process launch(String... arguments) throws IOException {
    var builder = new ProcessBuilder("../bundle/src/main/dist/bin/zonestack", "gateway");
    builder.command().addAll(List.of(arguments));
    builder.environment().put("ZONESTACK_GATEWAY_JAR", "target/zonestack-gateway.jar");
    // A quarter of the usual, so that a leak shows soon.
    builder.environment().put("ZONESTACK_JAVA_OPTS", "-XX:MaxDirectMemorySize=32m");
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

  @ParameterizedTest
  @ValueSource(strings = {"labels", "tail"})
  void slowReadersNeitherLeakMemoryNorKeepPushesOut(String endpoint) throws Exception {
    Process process = launch("--config", gateway.configure(PASSTHROUGH).toString());
    try {
      eventually(() -> assertThat(push(bytes(10)).statusCode()).isEqualTo(200));
      loki.behaviour =
          request -> {
            if (request.path().endsWith("tail")) {
              request.toNetSocket().onSuccess(CommandIT::flood);
            } else {
              flood(request.response().setChunked(true));
            }
          };
      // Only 22 fit. The others are refused, and never hang up by themselves.
      List<Socket> readers = new ArrayList<>();
      while (readers.size() < 100) {
        for (int i = 0; i < 20; i++) {
          readers.add(askAndNeverRead(endpoint));
        }
        eventually(() -> assertThat(ended(endpoint)).isGreaterThanOrEqualTo(readers.size() - 22));
      }
      assertThat(read("out")).contains("too many requests");
      loki.behaviour = loki::answer;
      assertThat(push(bytes(9_000_000)).statusCode()).isEqualTo(200);
      for (Socket reader : readers) {
        reader.close();
      }
      eventually(() -> assertThat(ended(endpoint)).isEqualTo(readers.size()));
      assertThat(read("out") + read("err")).doesNotContain("OutOfMemory", "direct buffer memory");
    } finally {
      process.destroyForcibly();
    }
  }

  private long ended(String endpoint) throws IOException {
    return read("out").lines().filter(line -> line.contains(endpoint)).count();
  }

  private static void flood(WriteStream<Buffer> stream) {
    stream.write(Buffer.buffer(new byte[256 << 10])).onSuccess(unused -> flood(stream));
  }

  private Socket askAndNeverRead(String endpoint) throws IOException {
    var socket = new Socket("127.0.0.1", gateway.port);
    String request =
        "GET /loki/api/v1/%s HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n";
    socket.getOutputStream().write(request.formatted(endpoint).getBytes(UTF_8));
    return socket;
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
