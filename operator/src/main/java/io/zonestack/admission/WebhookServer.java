package io.zonestack.admission;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.zonestack.admission.HookHandler.Reply;
import io.zonestack.kube.Threads;
import io.zonestack.pki.ServingCertificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** The HTTPS server that the API server calls. It limits what is being judged at one time. */
final class WebhookServer implements AutoCloseable {
  /** An update carries an object twice, and etcd stores at most 1.5 MiB of one by default. */
  private static final int MAX_BYTES = 4 << 20;

  private static final int SMALL_BYTES = 32 << 10;

  /** A request counts as at most this many bytes, so that even the largest fits its budget. */
  private static final int MAX_COUNTED_BYTES = 600 << 10;

  private static final Reply TOO_LARGE = new Reply(413, "a request may have at most 4 MiB");
  private static final Reply BUSY = new Reply(429, "too many requests at once");

  // Small and large requests have separate budgets of bytes, so that large ones starve no others.
  private final Semaphore smallBudget = new Semaphore(512 << 10);
  private final Semaphore largeBudget = new Semaphore(1 << 20);

  /**
   * Hooks block, a downscale for many seconds, so each call gets a thread and none is queued. We do
   * not use Vert.x's workers, because that pool grows to its limit and never shrinks.
   */
  private final ExecutorService workers =
      new ThreadPoolExecutor(
          0, 256, 20, SECONDS, new SynchronousQueue<>(), Threads.named("webhook"));

  private final Map<String, HookHandler> handlers = new HashMap<>();
  private final JdkTlsOptions tls;
  private final HttpListener listener;

  /** Opens the port. Handshakes fail until {@link #serve} has been called. */
  WebhookServer(WebhookSettings settings, List<Hook> hooks, MeterRegistry metrics) {
    hooks.forEach(hook -> handlers.put(hook.path(), new HookHandler(hook, metrics)));
    tls = new JdkTlsOptions(settings.clientAuthorities());
    listener = new HttpListener(tls);
    listener.listen(settings.listen(), this::route);
  }

  /** Presents this certificate on new connections. */
  void serve(ServingCertificate certificate) {
    tls.present(certificate);
    listener.reloadTls();
  }

  @Override
  public void close() {
    listener.close();
    workers.shutdownNow();
  }

  private void route(HttpServerRequest request) {
    HookHandler handler = handlers.get(request.path());
    // Netty has already refused a length that is not a number.
    String length = request.getHeader("Content-Length");
    if (handler == null) {
      send(request, new Reply(404, "there is no such webhook"));
    } else if (!request.method().equals(HttpMethod.POST)) {
      send(request, new Reply(405, "POST an AdmissionReview"));
    } else if (length != null && Long.parseLong(length) > MAX_BYTES) {
      send(request, TOO_LARGE);
    } else {
      Runnable tooLarge = () -> send(request, TOO_LARGE);
      listener.readBody(request, MAX_BYTES, tooLarge, body -> judge(request, handler, body));
    }
  }

  /** A request draws on a budget only once it has arrived, so a slow caller holds none of it. */
  private void judge(HttpServerRequest request, HookHandler handler, Buffer body) {
    Semaphore budget = body.length() < SMALL_BYTES ? smallBudget : largeBudget;
    int bytes = Math.min(body.length(), MAX_COUNTED_BYTES);
    if (!budget.tryAcquire(bytes)) {
      send(request, BUSY);
      return;
    }
    var unused =
        onWorker(handler, body)
            .whenCompleteAsync(
                (reply, bug) -> {
                  budget.release(bytes);
                  send(request, bug == null ? reply : new Reply(500, bug.toString()));
                },
                HttpListener.EVENT_LOOP);
  }

  private CompletableFuture<Reply> onWorker(HookHandler handler, Buffer body) {
    try {
      return CompletableFuture.supplyAsync(() -> handler.handle(body.getBytes()), workers);
    } catch (RejectedExecutionException allThreadsBusy) {
      return CompletableFuture.completedFuture(BUSY);
    }
  }

  private static void send(HttpServerRequest request, Reply reply) {
    if (request.response().closed()) {
      return;
    }
    if (reply.code() == 200) {
      request.response().putHeader("Content-Type", "application/json").end(reply.text());
      return;
    }
    if (reply.equals(BUSY)) {
      // With this header the API server sends the request again, within the webhook's timeout.
      request.response().putHeader("Retry-After", "1");
    }
    HttpListener.endAndClose(request, reply.code(), "text/plain", reply.text() + "\n");
  }
}
