package io.zonestack.gateway.proxy;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.SocketAddress;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.proxy.Addresses.Health;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.gateway.request.Sockets;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One component of Loki. A request that gets no answer is sent again elsewhere, which is safe
 * because Loki drops a line that it already has.
 */
public final class Backend {
  private static final int MAX_ATTEMPTS = 4;
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

  /**
   * A connection to the Service stays with its pod, and a stopping Loki works for only 10 seconds
   * more. After that it may take requests and never answer. Vert.x's own limit spares busy
   * connections.
   */
  private static final Duration MAX_CONNECTION_AGE = Duration.ofSeconds(5);

  /** How to reach the component, which a reload can change. */
  record Settings(Config.Component names, int port, @Nullable ClientSSLOptions tls) {}

  private record Attempt(String address, HttpClientRequest request, Body body) {}

  private final Vertx vertx;
  private final HttpClient client;
  private final Addresses addresses = new Addresses();
  private final Set<Attempt> waiting = new HashSet<>();
  private final Set<String> probing = new HashSet<>();

  /** Giving a request up closes its connection, which must not have passed to another request. */
  private final Map<HttpConnection, Object> lastUse = new WeakHashMap<>();

  private final Map<HttpConnection, Long> openedAt = new WeakHashMap<>();

  private Settings settings;
  private Future<?> resolving = Future.succeededFuture();
  private long retries;

  Backend(Vertx vertx, HttpClient client, Settings settings) {
    this.vertx = vertx;
    this.client = client;
    this.settings = settings;
  }

  void configure(Settings changed) {
    settings = changed;
  }

  /** Forgets the pods of a component that the stack no longer has. */
  void forgetPods() {
    addresses.setPods(List.of());
  }

  public int deadPods() {
    return addresses.deadPods();
  }

  public long retries() {
    return retries;
  }

  /** Probes the pods and looks the names up again. No request waits for DNS, or fails with it. */
  Future<?> refresh() {
    Future<?> probes = probePods();
    if (resolving.isComplete()) {
      resolving =
          Future.join(
                  resolve(List.of(settings.names().service()))
                      .onSuccess(found -> addresses.setService(found.get(0))),
                  resolve(settings.names().pods()).onSuccess(addresses::setPods))
              .otherwiseEmpty();
    }
    return Future.join(probes, resolving);
  }

  private Future<?> probePods() {
    List<String> due = addresses.pods().stream().filter(probing::add).toList();
    return Future.join(due.stream().map(this::probe).toList());
  }

  /**
   * Sends a request, and returns its answer paused.
   *
   * @param outcome fails if nobody waits for the answer any more
   */
  Future<HttpClientResponse> send(RequestOptions options, Body body, Future<?> outcome) {
    return attempt(options, body, outcome, new ArrayList<>());
  }

  private Future<HttpClientResponse> attempt(
      RequestOptions options, Body body, Future<?> outcome, List<String> failed) {
    String address = addresses.choose(failed);
    if (address == null) {
      return Future.failedFuture(
          Refusal.unavailable("Loki", new UnknownHostException(settings.names().service())));
    }
    return open(address, options)
        .compose(request -> await(new Attempt(address, request, body), outcome))
        .recover(
            failure -> {
              failed.add(address);
              body.attemptFailed();
              if (outcome.isComplete() || !body.repeatable() || failed.size() == MAX_ATTEMPTS) {
                return Future.failedFuture(
                    new Refusal(502, "Loki did not answer; try again", failure));
              }
              retries++;
              return attempt(options, body, outcome, failed);
            });
  }

  private Future<HttpClientResponse> await(Attempt attempt, Future<?> outcome) {
    HttpClientRequest request = attempt.request();
    // The response's future gets the same failure.
    request.exceptionHandler(failure -> {});
    Object use = lastUse.get(request.connection());
    outcome.onFailure(
        failure -> {
          if (Objects.equals(use, lastUse.get(request.connection()))) {
            abandon(request);
          }
        });
    if (outcome.failed()) {
      return Future.failedFuture(outcome.cause());
    }
    waiting.add(attempt);
    return attempt
        .body()
        .sendTo(request)
        .map(
            answer -> {
              answer.exceptionHandler(failure -> {});
              // A port with TLS answers plain HTTP with a 400 that has no headers. That is no fault
              // of the caller's, and collectors drop a batch on a 400.
              if (answer.statusCode() == 400 && answer.headers().isEmpty()) {
                abandon(request);
                throw new IllegalStateException("Loki requires TLS");
              }
              return answer.pause();
            })
        .andThen(answered -> waiting.remove(attempt));
  }

  private Future<?> probe(String pod) {
    return open(pod, new RequestOptions().setURI("/ready").setTimeout(PROBE_TIMEOUT.toMillis()))
        .compose(
            request ->
                request
                    .send()
                    .compose(
                        answer ->
                            answer
                                .end()
                                .map(answer.statusCode() == 200 ? Health.READY : Health.UNREADY)))
        .otherwise(Health.DEAD)
        .onSuccess(
            health -> {
              probing.remove(pod);
              List<String> doubtful = addresses.probed(pod, health);
              for (Attempt attempt : List.copyOf(waiting)) {
                if (doubtful.contains(attempt.address())
                    && (attempt.body().repeatable() || attempt.address().equals(pod))) {
                  abandon(attempt.request());
                }
              }
            });
  }

  static void abandon(HttpClientRequest request) {
    request.reset();
    Sockets.abort(request.connection());
  }

  private Future<HttpClientRequest> open(String address, RequestOptions options) {
    options
        .setServer(SocketAddress.inetSocketAddress(settings.port(), address))
        .setHost(settings.names().service())
        .setPort(settings.port())
        .setSsl(settings.tls() != null)
        .setSslOptions(settings.tls());
    return client
        .request(options)
        .compose(
            request -> {
              lastUse.put(request.connection(), new Object());
              long now = System.nanoTime();
              long opened = openedAt.computeIfAbsent(request.connection(), unused -> now);
              if (now - opened < MAX_CONNECTION_AGE.toNanos()) {
                return Future.succeededFuture(request);
              }
              request.exceptionHandler(failure -> {});
              return request.connection().close().transform(closed -> open(address, options));
            });
  }

  private Future<List<String>> resolve(List<String> names) {
    return vertx.executeBlocking(
        () -> {
          List<String> found = new ArrayList<>();
          for (String name : names) {
            Stream.of(InetAddress.getAllByName(name))
                .map(InetAddress::getHostAddress)
                .forEach(found::add);
          }
          return found;
        },
        false);
  }
}
