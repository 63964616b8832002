package io.zonestack.gateway.proxy;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.NetSocket;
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
    return copy(answer, filter, exchange);
  }

  /** An answer that breaks off must not look whole, so only its proper end ends the response. */
  private static Future<Void> copy(
      HttpClientResponse answer, UnaryOperator<Buffer> filter, Exchange exchange) {
    HttpServerResponse response = exchange.request().response();
    Promise<Void> copied = Promise.promise();
    AtomicBoolean stalled = new AtomicBoolean();
    response.drainHandler(unused -> answer.resume());
    answer
        .exceptionHandler(
            failure ->
                copied.tryFail(new Refusal(502, "Loki's answer broke off; try again", failure)))
        .endHandler(unused -> copied.tryComplete())
        .handler(
            chunk -> {
              try {
                if (!exchange.outcome().isComplete()
                    && !response.write(filter.apply(chunk)).failed()
                    && response.writeQueueFull()) {
                  if (stalled.compareAndSet(false, true)) {
                    exchange.reserve(Exchange.QUEUE_BYTES);
                  }
                  answer.pause();
                }
              } catch (Refusal e) {
                exchange.fail(e);
              }
            })
        .resume();
    return copied
        .future()
        .compose(
            unused ->
                exchange.outcome().isComplete()
                    ? exchange.outcome()
                    : response
                        .end()
                        .recover(failure -> Future.failedFuture(Exchange.callerLeft())));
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
              Promise<Void> closed = Promise.promise();
              exchange.outcome().onComplete(unused -> caller.close());
              caller.pipeTo(loki).onComplete(unused -> closed.tryComplete());
              loki.pipeTo(caller).onComplete(unused -> closed.tryComplete());
              return closed.future();
            });
  }
}
