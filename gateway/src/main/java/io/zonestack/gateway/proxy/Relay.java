package io.zonestack.gateway.proxy;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.NetSocket;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import io.zonestack.gateway.request.Refusal;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** Carries Loki's answer to the caller, no faster than the caller takes it. */
final class Relay {
  private Relay() {}

  static Future<Void> answer(HttpClientResponse answer, Exchange exchange, boolean withoutStats) {
    HttpServerResponse response = exchange.request().response();
    Headers.toCaller(answer, response);
    UnaryOperator<Buffer> filter = UnaryOperator.identity();
    if (withoutStats && answer.statusCode() == 200) {
      response.headers().remove("Content-Length");
      filter = new StatsFilter()::filter;
    }
    if (!response.headers().contains("Content-Length") && answer.statusCode() != 204) {
      response.setChunked(true);
    }
    // An answer that breaks off must not look whole, so only its proper end ends the response.
    return copy(answer, filter, response, exchange)
        .recover(
            failure ->
                Future.failedFuture(
                    new Refusal(502, "Loki's answer broke off; try again", failure)))
        .compose(
            unused ->
                exchange.outcome().isComplete()
                    ? exchange.outcome()
                    : response
                        .end()
                        .recover(failure -> Future.failedFuture(Exchange.callerLeft())));
  }

  /** Unlike Vert.x's pipe, this sets memory aside for what queues up behind a slow reader. */
  private static Future<Void> copy(
      ReadStream<Buffer> from,
      UnaryOperator<Buffer> filter,
      WriteStream<Buffer> to,
      Exchange exchange) {
    Promise<Void> copied = Promise.promise();
    AtomicBoolean stalled = new AtomicBoolean();
    to.drainHandler(unused -> from.resume());
    from.exceptionHandler(copied::tryFail)
        .endHandler(unused -> copied.tryComplete())
        .handler(
            chunk -> {
              try {
                if (!exchange.outcome().isComplete()
                    && !to.write(filter.apply(chunk)).failed()
                    && to.writeQueueFull()) {
                  if (stalled.compareAndSet(false, true)) {
                    exchange.yieldIfMemoryIsLow();
                    exchange.reserve(Exchange.QUEUE_BYTES);
                  }
                  from.pause();
                }
              } catch (Refusal e) {
                exchange.fail(e);
              }
            })
        .resume();
    return copied.future();
  }

  /** Joins the two connections of a websocket, until either closes. */
  static Future<Void> tunnel(HttpClientResponse answer, Exchange exchange) {
    NetSocket loki = answer.netSocket();
    loki.pause();
    exchange.outcome().onComplete(unused -> loki.close());
    exchange.clearDeadline();
    HttpServerResponse response = exchange.request().response();
    Headers.toCaller(answer, response);
    response.putHeader("Connection", "Upgrade");
    return exchange
        .request()
        .toNetSocket()
        .compose(
            caller -> {
              exchange.outcome().onComplete(unused -> caller.close());
              Promise<Void> closed = Promise.promise();
              copy(caller, UnaryOperator.identity(), loki, exchange)
                  .eventually(loki::end)
                  .onComplete(unused -> closed.tryComplete());
              copy(loki, UnaryOperator.identity(), caller, exchange)
                  .eventually(caller::end)
                  .onComplete(unused -> closed.tryComplete());
              return closed.future();
            });
  }
}
