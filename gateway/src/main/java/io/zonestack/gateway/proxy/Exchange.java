package io.zonestack.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.zonestack.gateway.request.Refusal;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** One request of a caller, from its headers until it is answered, refused or abandoned. */
public final class Exchange {
  /** The status that proxies log for a caller who left. Nobody receives it. */
  private static final int CALLER_LEFT = 499;

  private static final int MAX_FORM_BYTES = 512 << 10;

  /**
   * Vert.x queues some 40 chunks of a stream that is not being read, before it stops the sender.
   */
  static final int QUEUE_BYTES = 3 << 20;

  /** About what the objects of one chunk cost, beside its bytes. */
  static final int CHUNK_COST = 256;

  /** About what the objects of one header cost, beside its text. */
  private static final int HEADER_BYTES = 100;

  private final Vertx vertx;
  private final HttpServerRequest request;
  private final Promise<Void> outcome = Promise.promise();
  private final MemoryBudget budget;
  private long reserved;
  private long deadline = -1;

  public Exchange(Vertx vertx, HttpServerRequest request, MemoryBudget budget) {
    this.budget = budget;
    this.vertx = vertx;
    this.request = request;
    // No byte of the body is read until the caller is known.
    request.pause();
    request.exceptionHandler(failure -> fail(new Refusal(CALLER_LEFT, "the request broke off")));
    request.response().closeHandler(unused -> fail(callerLeft()));
    outcome
        .future()
        .onComplete(
            unused -> {
              clearDeadline();
              budget.giveBack(reserved);
            });
  }

  static Refusal callerLeft() {
    return new Refusal(CALLER_LEFT, "the caller left");
  }

  /** About how much memory a request's URL and headers take. */
  public static int headBytes(HttpServerRequest request) {
    int bytes = request.uri().length();
    for (Map.Entry<String, String> header : request.headers()) {
      bytes += HEADER_BYTES + header.getKey().length() + header.getValue().length();
    }
    return bytes;
  }

  /** Sets memory aside for the head, and for as much of the body as can pile up. */
  public void admit() {
    long body =
        request.headers().contains("Transfer-Encoding")
            ? QUEUE_BYTES
            : Math.min(contentLength(), QUEUE_BYTES);
    reserve(headBytes(request) + (int) body);
  }

  /**
   * Refuses an exchange that could keep memory from the pushes of known callers, if little is left.
   */
  public void yieldIfMemoryIsLow() {
    if (budget.isLow()) {
      throw full();
    }
  }

  /** Sets memory aside until the exchange ends, or refuses it. */
  void reserve(int bytes) {
    if (outcome().isComplete() || !budget.take(bytes)) {
      throw full();
    }
    reserved += bytes;
  }

  private static Refusal full() {
    return new Refusal(503, "the gateway holds too many requests; try again");
  }

  private long contentLength() {
    return Long.parseLong(requireNonNullElse(request.getHeader("Content-Length"), "0"));
  }

  public HttpServerRequest request() {
    return request;
  }

  /** Completes once, with whatever ends the exchange first. */
  public Future<Void> outcome() {
    return outcome.future();
  }

  public void succeed() {
    outcome.tryComplete();
  }

  public void fail(Throwable cause) {
    outcome.tryFail(cause);
  }

  /** Replaces the deadline. */
  public void failAfter(Duration time, int status, String what) {
    clearDeadline();
    if (!outcome().isComplete()) {
      deadline =
          vertx.setTimer(
              time.toMillis(),
              id -> fail(new Refusal(status, what + " took more than " + time.toSeconds() + " s")));
    }
  }

  void clearDeadline() {
    vertx.cancelTimer(deadline);
  }

  /** The form in the body, which is empty unless Loki would read one there. */
  public Future<String> readForm() {
    String type =
        requireNonNullElse(request.getHeader("Content-Type"), "").split(";", -1)[0].strip();
    boolean isForm =
        request.method().equals(HttpMethod.POST)
            && type.equalsIgnoreCase("application/x-www-form-urlencoded");
    Buffer form = Buffer.buffer();

    Future<Void> read =
        readBody(
            MAX_FORM_BYTES,
            chunk -> {
              if (isForm) {
                form.appendBuffer(chunk);
              }
            });
    request.resume();
    return read.map(unused -> form.toString(UTF_8));
  }

  /** Hands over the body once the request is resumed. */
  Future<Void> readBody(long maxBytes, Handler<Buffer> reader) {
    if (outcome().failed()) {
      return Future.failedFuture(outcome().cause());
    }
    Supplier<Refusal> tooLarge =
        () -> new Refusal(413, "the body is larger than " + maxBytes + " bytes; send less at once");
    if (contentLength() > maxBytes) {
      throw tooLarge.get();
    }
    Promise<Void> read = Promise.promise();
    request.handler(
        chunk -> {
          if (request.bytesRead() > maxBytes) {
            fail(tooLarge.get());
          } else if (!outcome().isComplete()) {
            reader.handle(chunk);
          }
        });
    request.endHandler(unused -> read.complete());
    return read.future();
  }
}
