package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.send;

import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A gateway in the passthrough mode, which asks nobody, in front of a stub. */
abstract class WithStubLoki {
  static final String PASSTHROUGH = "mode: passthrough\npassthrough: {defaultTenant: t}";
  static final String PUSH = "/loki/api/v1/push";
  static final String LABELS = "/loki/api/v1/labels";

  final StubLoki loki = new StubLoki();
  TestGateway gateway;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException {
    gateway = new TestGateway(directory, loki.port);
  }

  @AfterEach
  void close() {
    gateway.close();
    loki.close();
  }

  HttpResponse<String> push(byte[] body) throws Exception {
    return send(gateway.request(PUSH).POST(BodyPublishers.ofByteArray(body)));
  }

  static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
