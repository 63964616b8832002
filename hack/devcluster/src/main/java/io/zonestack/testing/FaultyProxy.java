package io.zonestack.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/** A proxy on loopback between the operator and a real API server, which fails on request. */
public final class FaultyProxy implements AutoCloseable {
  /** A request as a rule sees it. */
  public record Call(String method, String uri) {
    public boolean isWatch() {
      return uri.contains("watch=true");
    }

    public boolean isWrite() {
      return !method.equals("GET") && !uri.contains("dryRun=");
    }
  }

  /** What the proxy does to a request. */
  public record Fault(int code, boolean reachesServer, Duration delay) {
    public static final Fault NONE = delayed(Duration.ZERO);

    /** The caller gets this status, and the server never sees the request. */
    public static Fault refused(int code) {
      return new Fault(code, false, Duration.ZERO);
    }

    /** The server acts on the request, and the caller gets this status all the same. */
    public static Fault answerLost(int code) {
      return new Fault(code, true, Duration.ZERO);
    }

    public static Fault delayed(Duration delay) {
      return new Fault(0, true, delay);
    }
  }

  private final DevCluster cluster;
  private final HttpClient upstream;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Thread, Call> watches = new ConcurrentHashMap<>();
  private final Set<Thread> stalled = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final AtomicInteger expired = new AtomicInteger();
  private volatile String token = "";
  private volatile Function<Call, Fault> rule = call -> Fault.NONE;
  private volatile Predicate<Call> stalling = call -> false;

  public FaultyProxy(DevCluster cluster) throws IOException {
    this.cluster = cluster;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    upstream =
        HttpClient.newBuilder()
            .sslContext(cluster.tls())
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** The operator's own kubeconfig, pointed at this proxy, which adds the token for it. */
  public Path kubeconfig() throws IOException {
    Path file = TestCluster.operatorKubeconfig(cluster);
    token = Config.fromKubeconfig(file.toFile()).getAutoOAuthToken();
    String url = "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    return Files.writeString(file, Files.readString(file).replace(cluster.url(), url));
  }

  public void decide(Function<Call, Fault> next) {
    rule = next;
  }

  /** Makes the matching watches that are open now fall silent for good, with no error. */
  public void stallOpen(Predicate<Call> which) {
    watches.forEach(
        (thread, call) -> {
          if (which.test(call)) {
            stalled.add(thread);
          }
        });
  }

  /** Stalls the matching watches that are open now, and those that are opened later. */
  public void stallAll(Predicate<Call> which) {
    stalling = which;
    stallOpen(which);
  }

  /** How many watches the API server has ended with 410 because their version was too old. */
  public int expiredWatches() {
    return expired.get();
  }

  public void heal() {
    rule = call -> Fault.NONE;
    stalling = call -> false;
  }

  @Override
  public void close() {
    closed.countDown();
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    Call call = new Call(exchange.getRequestMethod(), exchange.getRequestURI().toString());
    Fault fault = rule.apply(call);
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      if (closed.await(fault.delay().toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
      if (fault.code() == 0) {
        relay(call, forward(call, exchange, body), exchange);
        return;
      }
      if (fault.reachesServer()) {
        forward(call, exchange, body).body().close();
      }
      byte[] status =
          "{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"message\":\"injected\",\"code\":%d}"
              .formatted(fault.code())
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(fault.code(), status.length);
      exchange.getResponseBody().write(status);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      watches.remove(Thread.currentThread());
      stalled.remove(Thread.currentThread());
    }
  }

  private HttpResponse<InputStream> forward(Call call, HttpExchange exchange, byte[] body)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(cluster.url() + call.uri()))
            .method(call.method(), HttpRequest.BodyPublishers.ofByteArray(body));
    request.header("Authorization", "Bearer " + token);
    for (String header : List.of("Accept", "Content-Type", "User-Agent")) {
      Optional.ofNullable(exchange.getRequestHeaders().getFirst(header))
          .ifPresent(value -> request.header(header, value));
    }
    return upstream.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
  }

  private void relay(Call call, HttpResponse<InputStream> response, HttpExchange exchange)
      throws IOException, InterruptedException {
    if (call.isWatch()) {
      watches.put(Thread.currentThread(), call);
      if (stalling.test(call)) {
        stalled.add(Thread.currentThread());
      }
    }
    try (InputStream in = response.body()) {
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(response.statusCode(), 0);
      OutputStream out = exchange.getResponseBody();
      out.flush();
      byte[] buffer = new byte[16 << 10];
      for (int count = in.read(buffer);
          !stalled.contains(Thread.currentThread());
          count = in.read(buffer)) {
        if (count < 0) {
          return;
        }
        if (call.isWatch() && new String(buffer, 0, count, UTF_8).contains("\"code\":410}")) {
          expired.incrementAndGet();
        }
        out.write(buffer, 0, count);
        out.flush();
      }
    }
    closed.await();
  }
}
