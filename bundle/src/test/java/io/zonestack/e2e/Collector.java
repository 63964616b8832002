package io.zonestack.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The program of a pod that pushes through the gateway with its own token, and reads its newest
 * lines back. It keeps connections alive, and sends only POSTs, which the JDK never repeats. It
 * prints one line for each request. The pod gets this one class file and no other.
 */
public final class Collector {
  private static final Path TOKEN = Path.of("/var/run/secrets/kubernetes.io/serviceaccount/token");

  private final HttpClient client;
  private final String namespace;

  /** The timestamp of each acknowledged batch. */
  private final ConcurrentSkipListMap<Integer, Long> acknowledged = new ConcurrentSkipListMap<>();

  private int batch;

  private Collector(String namespace) throws GeneralSecurityException, IOException {
    this.namespace = namespace;
    client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).sslContext(tls()).build();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  public static void main(String[] arguments) throws GeneralSecurityException, IOException {
    var collector = new Collector(arguments[0]);
    var timer = Executors.newScheduledThreadPool(2);
    timer.scheduleWithFixedDelay(collector::push, 0, 200, TimeUnit.MILLISECONDS);
    timer.scheduleWithFixedDelay(collector::query, 0, 500, TimeUnit.MILLISECONDS);
  }

  /** The even streams belong to the pod's namespace, and the odd ones to "other". */
  private void push() {
    batch++;
    long now = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    String stream =
        """
        {"stream": {"job": "direct", "part": "p%1$d", "kubernetes_namespace_name": "%2$s"},
         "values": [["%3$d", "batch %4$d stream %1$d"]]}""";
    String streams =
        IntStream.range(0, Loki.STREAMS)
            .mapToObj(n -> stream.formatted(n, n % 2 == 0 ? namespace : "other", now, batch))
            .collect(Collectors.joining(",", "{\"streams\": [", "]}"));
    if (call("push", "push", "application/json", streams, String::isEmpty)) {
      acknowledged.put(batch, now);
    }
  }

  private void query() {
    Map.Entry<Integer, Long> newest = acknowledged.lastEntry();
    if (newest != null) {
      String form =
          "query=%s&start=%d&end=%d"
              .formatted(
                  URLEncoder.encode("{job=\"direct\"}", UTF_8),
                  newest.getValue(),
                  newest.getValue() + 1_000_000);
      String line = "\"batch " + newest.getKey() + " stream ";
      call(
          "query",
          "query_range",
          "application/x-www-form-urlencoded",
          form,
          answer -> answer.split(line, -1).length == Loki.STREAMS + 1);
    }
  }

  private boolean call(String what, String path, String type, String body, Predicate<String> good) {
    Instant began = Instant.now();
    String url = "https://logs-gateway-http.%s.svc:8080/api/logs/v1/application/loki/api/v1/%s";
    String problem;
    try {
      var request =
          HttpRequest.newBuilder(URI.create(url.formatted(namespace, path)))
              .timeout(Duration.ofSeconds(10))
              .header("Authorization", "Bearer " + Files.readString(TOKEN))
              .header("Content-Type", type)
              .POST(HttpRequest.BodyPublishers.ofString(body));
      var answer = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      if (answer.statusCode() / 100 == 2 && good.test(answer.body())) {
        System.out.println(what + " ok " + Duration.between(began, Instant.now()).toSeconds());
        return true;
      }
      problem = answer.statusCode() + " " + answer.body().replace('\n', ' ');
    } catch (IOException | InterruptedException e) {
      problem = e.toString();
    }
    System.out.println("%s failed at %s: %.300s".formatted(what, began, problem));
    return false;
  }

  private static SSLContext tls() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream ca = Files.newInputStream(Path.of("/ca/ca.crt"))) {
      store.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(ca));
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
