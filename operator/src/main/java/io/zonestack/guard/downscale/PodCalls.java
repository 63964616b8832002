package io.zonestack.guard.downscale;

import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PrepareDownscaleEndpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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

/** HTTP calls to pods, at their own addresses: no proxy, no name lookup and no redirect. */
final class PodCalls {
  private static final int AT_ONCE = 32;
  private static final int MAX_BODY = 8 << 20;

  private @Nullable HttpClient client;

  /**
   * A call that did not succeed.
   *
   * @param mayHaveActed false when the pod surely did not do as it was asked
   */
  record Failure(String pod, String cause, boolean mayHaveActed) {
    @Override
    public String toString() {
      return pod + " " + cause;
    }
  }

  /** Calls every pod within the limit, and gives the failures. */
  List<Failure> callAll(
      String method, PrepareDownscaleEndpoint endpoint, List<PodSnapshot> pods, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    var failures = new ArrayList<Failure>();
    for (int from = 0; from < pods.size(); from += AT_ONCE) {
      var calls = new LinkedHashMap<PodSnapshot, CompletableFuture<HttpResponse<Void>>>();
      for (PodSnapshot pod : pods.subList(from, Math.min(from + AT_ONCE, pods.size()))) {
        if (System.nanoTime() - deadline < 0) {
          calls.put(pod, send(method, endpoint, pod, HttpResponse.BodyHandlers.discarding()));
        } else {
          failures.add(new Failure(pod.name(), "was not called in time", false));
        }
      }
      calls.forEach((pod, call) -> await(pod, call, deadline).ifPresent(failures::add));
    }
    return failures;
  }

  /** Reads one pod's answer to a GET. */
  byte[] get(PrepareDownscaleEndpoint endpoint, PodSnapshot pod, Duration limit)
      throws IOException {
    var body = new ByteArrayOutputStream();
    Consumer<Optional<byte[]>> collect =
        part -> {
          if (body.size() <= MAX_BODY) {
            part.ifPresent(body::writeBytes);
          }
        };
    var call = send("GET", endpoint, pod, HttpResponse.BodyHandlers.ofByteArrayConsumer(collect));
    Optional<Failure> failure = await(pod, call, System.nanoTime() + limit.toNanos());
    if (failure.isPresent()) {
      throw new IOException(failure.get().toString());
    }
    if (body.size() > MAX_BODY) {
      throw new IOException(pod.name() + " answered with more than 8 MiB");
    }
    return body.toByteArray();
  }

  private CompletableFuture<HttpResponse<Void>> send(
      String method,
      PrepareDownscaleEndpoint endpoint,
      PodSnapshot pod,
      HttpResponse.BodyHandler<Void> body) {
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
      PodSnapshot pod, CompletableFuture<HttpResponse<Void>> call, long deadline) {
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
      return Optional.of(
          new Failure(
              pod.name(), unreached ? "took no connection" : "broke off its answer", !unreached));
    } catch (TimeoutException | InterruptedException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      call.cancel(true);
      return Optional.of(new Failure(pod.name(), "did not answer in time", true));
    }
  }

  /** Made at the first downscale, as most operators see few. */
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
