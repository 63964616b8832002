package io.zonestack.gateway.proxy;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.zonestack.gateway.request.Sockets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams a push to Loki no faster than Loki takes it. While there is room it also keeps what has
 * passed, so that the push can be sent again.
 */
final class PushBody implements Body {
  private static final int MAX_KEPT = 4 << 20;

  private final HttpServerRequest source;
  private final MemoryBudget budget;
  private final Loan loan;
  private final List<Buffer> kept = new ArrayList<>();
  private int keptBytes;
  private boolean repeatable = true;
  private boolean ended;
  private @Nullable HttpClientRequest sink;

  PushBody(Exchange exchange, long maxBytes, MemoryBudget budget, MemoryBudget lendable) {
    source = exchange.request();
    this.budget = budget;
    loan = new Loan(lendable, exchange.outcome());
    Sockets.handler(source.connection(), ReadBuffers.class)
        .ifPresent(buffers -> buffers.lend(source.headers(), loan));
    exchange.readBody(maxBytes, this::pass).onSuccess(unused -> end());
    exchange.outcome().onComplete(unused -> close());
  }

  @Override
  public Future<HttpClientResponse> sendTo(HttpClientRequest request) {
    sink = request;
    if (source.headers().contains("Transfer-Encoding")) {
      request.setChunked(true);
    } else {
      request.putHeader(
          "Content-Length", requireNonNullElse(source.getHeader("Content-Length"), "0"));
    }
    kept.forEach(chunk -> loan.keepUntil(request.write(chunk)));
    if (ended) {
      request.end();
    } else {
      request.drainHandler(unused -> source.resume());
      source.resume();
    }
    return request.response();
  }

  @Override
  public boolean repeatable() {
    return repeatable;
  }

  private void pass(Buffer chunk) {
    int cost = Exchange.CHUNK_COST + chunk.length();
    if (repeatable && keptBytes + cost <= MAX_KEPT && budget.take(cost)) {
      kept.add(chunk);
      keptBytes += cost;
    } else {
      forget();
    }
    HttpClientRequest request = sink;
    if (request != null
        && !loan.keepUntil(request.write(chunk)).failed()
        && request.writeQueueFull()) {
      source.pause();
    }
  }

  private void end() {
    ended = true;
    if (sink != null) {
      sink.end();
    }
  }

  @Override
  public void attemptFailed() {
    sink = null;
    if (repeatable && !ended) {
      source.pause();
    }
  }

  /** Loki may answer before the push has ended, which leaves that connection unusable. */
  private void close() {
    forget();
    if (sink != null && !ended) {
      Backend.abandon(sink);
    }
    sink = null;
  }

  private void forget() {
    repeatable = false;
    budget.giveBack(keptBytes);
    keptBytes = 0;
    kept.clear();
  }
}
