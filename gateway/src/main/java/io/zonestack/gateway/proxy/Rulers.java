package io.zonestack.gateway.proxy;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.request.Endpoint;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.logql.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves the rules API from the rulers. An answer that must be filtered is read whole first. */
public final class Rulers {
  /** Parsed, an answer of many short labels takes some forty times its size. */
  private static final int MAX_BYTES = 2 << 20;

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** The parameters with which Loki narrows an answer. */
  private static final Set<String> FILTERS =
      Set.of("type", "file", "rule_group", "rule_name", "labels");

  public final Backend backend;

  private final Vertx vertx;
  private final MemoryBudget beingFiltered = new MemoryBudget(8 * MAX_BYTES);
  private boolean exist;

  Rulers(Vertx vertx, HttpClient client, Config.Loki config, @Nullable ClientSSLOptions tls) {
    this.vertx = vertx;
    backend = new Backend(vertx, client, settings(config, tls));
    exist = config.ruler() != null;
  }

  private static Backend.Settings settings(Config.Loki config, @Nullable ClientSSLOptions tls) {
    var none = new Config.Component("", List.of());
    return new Backend.Settings(requireNonNullElse(config.ruler(), none), config.port(), tls);
  }

  void configure(Config.Loki config, @Nullable ClientSSLOptions tls) {
    backend.configure(settings(config, tls));
    exist = config.ruler() != null;
  }

  /** Whether the stack has a ruler. */
  public boolean exist() {
    return exist;
  }

  Future<?> refresh() {
    if (exist) {
      return backend.refresh();
    }
    backend.forgetPods();
    return Future.succeededFuture();
  }

  Future<Void> read(Exchange exchange, String tenantId, LokiRequest request, Scope scope) {
    var options =
        new RequestOptions()
            .setURI(request.route().path() + "?" + request.parameters().only(FILTERS).encode());
    if (scope.matchers().isEmpty() && request.ruleLabels().isEmpty()) {
      options.setHeaders(Headers.toLoki(exchange.request().headers(), tenantId));
      return backend
          .send(options, HttpClientRequest::send, exchange.outcome())
          .compose(answer -> Relay.answer(answer, exchange, false));
    }
    var filter = new RuleFilter(List.of(scope, new Scope(request.ruleLabels(), false)));
    Endpoint endpoint = request.route().endpoint();
    boolean json = endpoint == Endpoint.RULES || endpoint == Endpoint.ALERTS;
    return fetch(options, tenantId, exchange.outcome(), body -> filter.apply(endpoint, body))
        .compose(
            filtered -> {
              exchange.yieldIfMemoryIsLow();
              exchange.reserve(filtered.length());
              return exchange
                  .request()
                  .response()
                  .putHeader("Content-Type", json ? "application/json" : "application/yaml")
                  .end(filtered)
                  .recover(failure -> Future.failedFuture(Exchange.callerLeft()));
            });
  }

  /** The values that a label has in a tenant's rules. */
  Future<List<String>> labelValues(String tenantId, String label) {
    Promise<Void> outcome = Promise.promise();
    var options = new RequestOptions().setURI(Endpoint.RULES.paths.get(0));
    return fetch(options, tenantId, outcome.future(), body -> RuleFilter.labelValues(body, label))
        .onFailure(outcome::fail);
  }

  private <T> Future<T> fetch(
      RequestOptions options, String tenantId, Future<?> outcome, Function<Buffer, T> reader) {
    options.putHeader("X-Scope-OrgID", tenantId).setIdleTimeout(TIMEOUT.toMillis());
    Buffer body = Buffer.buffer();
    Callable<T> parse = () -> reader.apply(body);
    return backend
        .send(options, HttpClientRequest::send, outcome)
        .compose(answer -> collect(answer, body))
        // Parsing takes too long for the thread that serves pushes. It runs for one answer at a
        // time, which bounds its memory.
        .compose(unused -> vertx.executeBlocking(parse, true))
        .onComplete(unused -> beingFiltered.giveBack(body.length()));
  }

  /** Loki's own errors can name other people's rules, so only their status is passed on. */
  private Future<Void> collect(HttpClientResponse answer, Buffer body) {
    Promise<Void> read = Promise.promise();
    switch (answer.statusCode()) {
      case 200 -> {}
      case 400 ->
          read.fail(new Refusal(400, "the ruler refused the request; check its parameters"));
      case 404 -> read.fail(RuleFilter.notFound());
      default -> read.fail(new Refusal(502, "the ruler answered " + answer.statusCode()));
    }
    answer
        .exceptionHandler(
            failure -> read.tryFail(new Refusal(502, "the ruler's answer broke off", failure)))
        .endHandler(unused -> read.tryComplete())
        .handler(
            chunk -> {
              if (read.future().isComplete()) {
                return;
              }
              if (body.length() + chunk.length() > MAX_BYTES) {
                read.fail(
                    new Refusal(502, "the tenant's rules pass 2 MiB, which is too much to filter"));
              } else if (beingFiltered.take(chunk.length())) {
                body.appendBuffer(chunk);
              } else {
                read.fail(new Refusal(503, "the gateway is filtering too many rules; try again"));
              }
            })
        .resume();
    return read.future()
        .timeout(TIMEOUT)
        .recover(
            failure -> {
              Refusal refusal =
                  failure instanceof Refusal known
                      ? known
                      : Refusal.unavailable("the ruler", failure);
              read.tryFail(refusal);
              return Future.failedFuture(refusal);
            });
  }
}
