package io.zonestack.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;

/** A gateway in this JVM, with a clock that the test moves and a log that it can read. */
final class TestGateway implements AutoCloseable {
  static final HttpClient PLAIN = builder().build();

  final int port = Loopback.freePort();
  final List<String> log = new CopyOnWriteArrayList<>();

  private final int metricsPort = Loopback.freePort();
  private final Path directory;
  private final Vertx vertx = Main.vertx();
  private final Context loop = vertx.getOrCreateContext();
  private final AtomicLong skipped = new AtomicLong();
  private String listenTls = "";
  private String loki;
  private Gateway gateway;

  TestGateway(Path parent, int lokiPort) throws IOException {
    directory = Files.createTempDirectory(parent, "gateway");
    loki(lokiPort, "[]", "");
  }

  /** All components are at localhost, and have these pods. */
  TestGateway loki(int lokiPort, String pods, String tls) {
    loki =
        "{port: %d, queryTimeoutSeconds: 60, distributor: %s, queryFrontend: %2$s, ruler: %2$s, %s}"
            .formatted(lokiPort, "{service: localhost, pods: " + pods + "}", tls);
    return this;
  }

  TestGateway withoutRuler() {
    loki = loki.replaceFirst("ruler: \\{.*?},", "");
    return this;
  }

  TestGateway serving(Certificate certificate) throws IOException {
    listenTls = "tls: {" + keyPair("serving", certificate) + "}";
    return this;
  }

  String keyPair(String name, Certificate certificate) throws IOException {
    return "certFile: %s, keyFile: %s"
        .formatted(
            file(name + ".crt", certificate.certificatePem()),
            file(name + ".key", certificate.keyPem()));
  }

  /** Writes a file in one step, as the kubelet does. */
  Path file(String name, String text) throws IOException {
    return Files.move(
        Files.writeString(directory.resolve("new"), text),
        directory.resolve(name),
        StandardCopyOption.ATOMIC_MOVE);
  }

  Path configure(String rest) throws IOException {
    return file(
        "gateway.yaml",
        "version: 1\nlisten: {address: 127.0.0.1, port: %d, metricsPort: %d, %s}\nloki: %s\n%s"
            .formatted(port, metricsPort, listenTls, loki, rest));
  }

  TestGateway start(String rest) throws IOException {
    return start(rest, Limits.DEFAULT);
  }

  TestGateway start(String rest, Limits limits) throws IOException {
    Path file = configure(rest);
    Main.on(
        loop,
        () -> {
          gateway =
              new Gateway(vertx, file, limits, () -> System.nanoTime() + skipped.get(), log::add);
          return gateway.start();
        });
    return this;
  }

  void skip(Duration time) {
    skipped.addAndGet(time.toNanos());
  }

  CompletableFuture<Void> stop(Duration delay) {
    return CompletableFuture.runAsync(
        () -> Main.on(loop, () -> gateway.stop(delay, Duration.ofMinutes(1))));
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(
        URI.create((listenTls.isEmpty() ? "http" : "https") + "://localhost:" + port + path));
  }

  String metrics() throws Exception {
    return send(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + metricsPort + "/metrics")))
        .body();
  }

  static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return send(PLAIN, request);
  }

  static HttpResponse<String> send(HttpClient client, HttpRequest.Builder request)
      throws Exception {
    return client
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .get(Long.getLong("zonestack.test.wait", 120), TimeUnit.SECONDS);
  }

  static HttpRequest.Builder form(HttpRequest.Builder request, String form) {
    return request
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(form));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  static HttpClient client(SSLContext tls) {
    return builder().sslContext(tls).build();
  }

  private static HttpClient.Builder builder() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .proxy(HttpClient.Builder.NO_PROXY);
  }

  @Override
  public void close() {
    List<String> whileRunning = List.copyOf(log);
    vertx.close().await();
    assertThat(whileRunning)
        .noneMatch(line -> line.contains("\"ERROR\"") || line.contains("\"status\":500"));
  }
}
