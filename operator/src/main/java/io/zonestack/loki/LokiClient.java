package io.zonestack.loki;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Calls Loki's HTTP API, and the prepare endpoints of other guarded pods. Every call goes to the
 * pod's own IP address, with no proxy, name lookup or redirect, and has a deadline. A reply is
 * either discarded or bounded in size.
 */
public final class LokiClient {
  private static final int AT_ONCE = 32;
  private static final int MAX_BODY = 8 << 20;

  private @Nullable HttpClient client;

  /** A pod, and its IP address if the API server gives one. */
  public record PodAddress(String name, @Nullable String ip) {}

  /**
   * A call that did not succeed.
   *
   * @param mayHaveActed false if the pod certainly did not do what it was asked
   */
  public record Failure(String pod, String cause, boolean mayHaveActed) {
    @Override
    public String toString() {
      return pod + " " + cause;
    }
  }

  /** Tells pods that they will be removed, and returns the calls that failed within the limit. */
  public List<Failure> prepare(PodEndpoint endpoint, List<PodAddress> pods, Duration limit) {
    return callAll("POST", endpoint, pods, limit);
  }

  /** Takes {@link #prepare} back. */
  public List<Failure> cancelPrepare(PodEndpoint endpoint, List<PodAddress> pods, Duration limit) {
    return callAll("DELETE", endpoint, pods, limit);
  }

  /** The ingester ring as one pod sees it. */
  public Ring ring(PodAddress pod, int port, Duration limit) throws IOException {
    var body = new ByteArrayOutputStream();
    Consumer<Optional<byte[]>> collect =
        part -> {
          if (body.size() <= MAX_BODY) {
            part.ifPresent(body::writeBytes);
          }
        };
    var call =
        send("GET", new PodEndpoint(port, "ring"), pod, BodyHandlers.ofByteArrayConsumer(collect));
    Optional<Failure> failure = await(pod, call, System.nanoTime() + limit.toNanos());
    if (failure.isPresent()) {
      throw new IOException(failure.get().toString());
    }
    if (body.size() > MAX_BODY) {
      throw new IOException(pod.name() + " answered with more than 8 MiB");
    }
    return Ring.parse(body.toByteArray());
  }

  private List<Failure> callAll(
      String method, PodEndpoint endpoint, List<PodAddress> pods, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    var failures = new ArrayList<Failure>();
    for (int from = 0; from < pods.size(); from += AT_ONCE) {
      var calls = new LinkedHashMap<PodAddress, CompletableFuture<HttpResponse<Void>>>();
      for (PodAddress pod : pods.subList(from, Math.min(from + AT_ONCE, pods.size()))) {
        if (System.nanoTime() - deadline < 0) {
          calls.put(pod, send(method, endpoint, pod, BodyHandlers.discarding()));
        } else {
          failures.add(new Failure(pod.name(), "was not called in time", false));
        }
      }
      calls.forEach((pod, call) -> await(pod, call, deadline).ifPresent(failures::add));
    }
    return failures;
  }

  private CompletableFuture<HttpResponse<Void>> send(
      String method, PodEndpoint endpoint, PodAddress pod, HttpResponse.BodyHandler<Void> body) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(endpoint.at(Objects.requireNonNullElse(pod.ip(), "")))
              .header("Accept", "application/json")
              .method(method, HttpRequest.BodyPublishers.noBody())
              .build();
      return client().sendAsync(request, body);
    } catch (IllegalArgumentException e) {
      return CompletableFuture.failedFuture(new ConnectException(e.getMessage()));
    }
  }

  private static Optional<Failure> await(
      PodAddress pod, CompletableFuture<HttpResponse<Void>> call, long deadline) {
    try {
      int status =
          call.get(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS).statusCode();
      // A proxy in front of the pod may answer 5xx after the pod has acted.
      return status / 100 == 2
          ? Optional.empty()
          : Optional.of(new Failure(pod.name(), "answered " + status, status >= 500));
    } catch (ExecutionException e) {
      boolean unreached =
          e.getCause() instanceof ConnectException
              || e.getCause() instanceof HttpConnectTimeoutException;
      String cause = unreached ? "took no connection" : "broke off its answer";
      return Optional.of(new Failure(pod.name(), cause, !unreached));
    } catch (TimeoutException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      call.cancel(true);
      return Optional.of(new Failure(pod.name(), "did not answer in time", true));
    }
  }

  /** Creates the client at the first call, since most operators rarely need its threads. */
  private synchronized HttpClient client() {
    if (client == null) {
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .proxy(HttpClient.Builder.NO_PROXY)
              .followRedirects(HttpClient.Redirect.NEVER)
              .connectTimeout(Duration.ofSeconds(3))
              .build();
    }
    return client;
  }
}
