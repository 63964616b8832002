package io.zonestack.loki;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Key;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URLEncoder;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.IntPredicate;
import javax.net.ssl.SSLHandshakeException;

/**
 * Calls Loki's HTTP API, and the prepare endpoints of other guarded pods. Every call goes to the
 * pod's own IP address, with no proxy, name lookup or redirect, and has a deadline. A reply is
 * either discarded or bounded in size.
 */
public final class LokiClient {
  private static final int AT_ONCE = 32;
  private static final int MAX_BODY = 8 << 20;

  private final PodClients clients;

  /** {@code secrets} reads a Secret, for the client certificates of stacks with internal TLS. */
  public LokiClient(Function<Key, Optional<ObjectNode>> secrets, InstantSource clock) {
    clients = new PodClients(secrets, clock);
  }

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

  /**
   * The ingester ring as each of these pods sees it. They are asked at once, and those that do not
   * answer are left out.
   *
   * @throws IOException if none answers
   */
  public List<Ring> rings(List<PodAddress> pods, int port, Duration limit) throws IOException {
    long deadline = System.nanoTime() + limit.toNanos();
    var rings = new ArrayList<Ring>();
    var failure = new IOException("no ingester is ready");
    for (Download page :
        pods.stream().map(pod -> new Download(pod, new PodEndpoint(port, "ring"))).toList()) {
      try {
        rings.add(Ring.parse(page.await(deadline)));
      } catch (IOException e) {
        failure = e;
      }
    }
    if (rings.isEmpty()) {
      throw failure;
    }
    return rings;
  }

  /** A pod's calls to the object store by operation, from its metrics. */
  public Map<String, StoreCalls> storeCalls(PodAddress pod, int port, Duration limit)
      throws IOException {
    return StoreCalls.parse(metrics(pod, port, limit));
  }

  /** Tells an ingester to queue all that it holds for flushing. */
  public void flush(PodAddress pod, int port, Duration limit) throws IOException {
    post(pod, new PodEndpoint(port, "flush"), limit);
  }

  /** How far an ingester is with flushing, from its metrics. */
  public FlushQueue flushQueue(PodAddress pod, int port, Duration limit) throws IOException {
    return FlushQueue.parse(metrics(pod, port, limit));
  }

  /** Removes an entry from the ring, through another ingester. */
  public void forget(PodAddress pod, int port, String entry, Duration limit) throws IOException {
    post(pod, new PodEndpoint(port, "ring?forget=" + URLEncoder.encode(entry, UTF_8)), limit);
  }

  /** The status and the text of a pod's answer. */
  record Reply(int status, String text) {}

  /** Makes a call as a tenant, and returns any answer. It throws if none arrives whole. */
  Reply call(
      PodAddress pod,
      String method,
      PodEndpoint endpoint,
      String tenant,
      String body,
      Duration limit)
      throws IOException {
    var download =
        new Download(
            pod,
            endpoint,
            HttpRequest.newBuilder()
                .header("X-Scope-OrgID", tenant)
                .method(method, HttpRequest.BodyPublishers.ofString(body)));
    byte[] bytes = download.await(System.nanoTime() + limit.toNanos(), status -> true);
    return new Reply(download.call.join().statusCode(), new String(bytes, UTF_8));
  }

  private void post(PodAddress pod, PodEndpoint endpoint, Duration limit) throws IOException {
    Optional<Failure> failure =
        await(
            pod,
            send(request("POST"), endpoint, pod, BodyHandlers.discarding()),
            System.nanoTime() + limit.toNanos(),
            // The ring's page answers its form with a redirect.
            status -> status / 100 == 2 || status == 302);
    if (failure.isPresent()) {
      throw new IOException(failure.get().toString());
    }
  }

  private String metrics(PodAddress pod, int port, Duration limit) throws IOException {
    return new String(
        new Download(pod, new PodEndpoint(port, "metrics"))
            .await(System.nanoTime() + limit.toNanos()),
        UTF_8);
  }

  /** A call that is under way, and whose reply is kept. */
  private final class Download {
    private final PodAddress pod;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final CompletableFuture<HttpResponse<Void>> call;

    Download(PodAddress pod, PodEndpoint endpoint) {
      this(pod, endpoint, request("GET"));
    }

    Download(PodAddress pod, PodEndpoint endpoint, HttpRequest.Builder request) {
      this.pod = pod;
      this.call =
          send(
              request,
              endpoint,
              pod,
              BodyHandlers.ofByteArrayConsumer(
                  part ->
                      part.filter(bytes -> body.size() <= MAX_BODY).ifPresent(body::writeBytes)));
    }

    byte[] await(long deadline) throws IOException {
      return await(deadline, status -> status / 100 == 2);
    }

    byte[] await(long deadline, IntPredicate isSuccess) throws IOException {
      Optional<Failure> failure = LokiClient.await(pod, call, deadline, isSuccess);
      if (failure.isPresent()) {
        throw new IOException(failure.get().toString());
      }
      if (body.size() > MAX_BODY) {
        throw new IOException(pod.name() + " answered with more than 8 MiB");
      }
      return body.toByteArray();
    }
  }

  private List<Failure> callAll(
      String method, PodEndpoint endpoint, List<PodAddress> pods, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    var failures = new ArrayList<Failure>();
    for (int from = 0; from < pods.size(); from += AT_ONCE) {
      var calls = new LinkedHashMap<PodAddress, CompletableFuture<HttpResponse<Void>>>();
      for (PodAddress pod : pods.subList(from, Math.min(from + AT_ONCE, pods.size()))) {
        if (System.nanoTime() - deadline < 0) {
          calls.put(pod, send(request(method), endpoint, pod, BodyHandlers.discarding()));
        } else {
          failures.add(new Failure(pod.name(), "was not called in time", false));
        }
      }
      calls.forEach((pod, call) -> await(pod, call, deadline).ifPresent(failures::add));
    }
    return failures;
  }

  private static HttpRequest.Builder request(String method) {
    return HttpRequest.newBuilder()
        .header("Accept", "application/json")
        .method(method, HttpRequest.BodyPublishers.noBody());
  }

  private CompletableFuture<HttpResponse<Void>> send(
      HttpRequest.Builder request,
      PodEndpoint endpoint,
      PodAddress pod,
      HttpResponse.BodyHandler<Void> body) {
    try {
      request.uri(endpoint.at(Objects.requireNonNullElse(pod.ip(), ""), pod.tls() != null));
      return clients.of(pod.tls()).sendAsync(request.build(), body);
    } catch (IllegalArgumentException | ConnectException e) {
      return CompletableFuture.failedFuture(new ConnectException(e.getMessage()));
    }
  }

  private static Optional<Failure> await(
      PodAddress pod, CompletableFuture<HttpResponse<Void>> call, long deadline) {
    return await(pod, call, deadline, status -> status / 100 == 2);
  }

  private static Optional<Failure> await(
      PodAddress pod,
      CompletableFuture<HttpResponse<Void>> call,
      long deadline,
      IntPredicate isSuccess) {
    try {
      int status =
          call.get(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS).statusCode();
      // A proxy in front of the pod may answer 5xx after the pod has acted.
      return isSuccess.test(status)
          ? Optional.empty()
          : Optional.of(new Failure(pod.name(), "answered " + status, status >= 500));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SSLHandshakeException) {
        return Optional.of(new Failure(pod.name(), "failed the TLS handshake", false));
      }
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
}
