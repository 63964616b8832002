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
import java.util.function.Supplier;

/** One request of a caller, from its headers until it is answered, refused or abandoned. */
public final class Exchange {
  /** The status that proxies log for a caller who left. Nobody receives it. */
  private static final int CALLER_LEFT = 499;

  private static final int MAX_FORM_BYTES = 512 << 10;

  private final Vertx vertx;
  private final HttpServerRequest request;
  private final Promise<Void> outcome = Promise.promise();
  private long deadline = -1;

  public Exchange(Vertx vertx, HttpServerRequest request) {
    this.vertx = vertx;
    this.request = request;
    // No byte of the body is read until the caller is known.
    request.pause();
    request.exceptionHandler(failure -> fail(new Refusal(CALLER_LEFT, "the request broke off")));
    request.response().closeHandler(unused -> fail(new Refusal(CALLER_LEFT, "the caller left")));
    outcome.future().onComplete(unused -> clearDeadline());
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
  public Future<String> readForm(MemoryBudget budget) {
    String type =
        requireNonNullElse(request.getHeader("Content-Type"), "").split(";", -1)[0].strip();
    boolean isForm =
        request.method().equals(HttpMethod.POST)
            && type.equalsIgnoreCase("application/x-www-form-urlencoded");
    Buffer form = Buffer.buffer();
    outcome().onComplete(unused -> budget.giveBack(form.length()));
    Future<Void> read =
        readBody(
            MAX_FORM_BYTES,
            chunk -> {
              if (isForm && budget.take(chunk.length())) {
                form.appendBuffer(chunk);
              } else if (isForm) {
                fail(new Refusal(503, "the gateway holds too many forms; try again"));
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
    if (Long.parseLong(requireNonNullElse(request.getHeader("Content-Length"), "0")) > maxBytes) {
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
