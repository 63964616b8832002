package io.zonestack.gateway.proxy;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.ClientSSLOptions;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.config.Pem;
import io.zonestack.gateway.request.Bodies;
import io.zonestack.gateway.request.Endpoint;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Parameters;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.gateway.request.Route;
import io.zonestack.logql.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends allowed requests to the distributors, the query frontends and the rulers. */
public final class Loki {
  private static final Duration LABELS_TIMEOUT = Duration.ofSeconds(30);

  public final Backend distributor;
  public final Backend queryFrontend;
  public final Rulers rulers;

  private final Vertx vertx;
  private final MemoryBudget keptPushes = new MemoryBudget(24 << 20);
  private final MemoryBudget lentBuffers = new MemoryBudget(8 << 20);

  public Loki(Vertx vertx, HttpClient client, Config.Loki config) {
    this.vertx = vertx;
    ClientSSLOptions tls = tls(vertx, config);
    distributor =
        new Backend(vertx, client, new Backend.Settings(config.distributor(), config.port(), tls));
    queryFrontend =
        new Backend(
            vertx, client, new Backend.Settings(config.queryFrontend(), config.port(), tls));
    rulers = new Rulers(vertx, client, config, tls);
  }

  /** Changes nothing if the configuration is bad. */
  public void configure(Config.Loki config) {
    ClientSSLOptions tls = tls(vertx, config);
    distributor.configure(new Backend.Settings(config.distributor(), config.port(), tls));
    queryFrontend.configure(new Backend.Settings(config.queryFrontend(), config.port(), tls));
    rulers.configure(config, tls);
  }

  private static @Nullable ClientSSLOptions tls(Vertx vertx, Config.Loki config) {
    Config.Tls tls = config.tls();
    return tls == null
        ? null
        : Pem.client(vertx, tls.caFile()).setKeyCertOptions(Pem.identity(vertx, tls));
  }

  public Future<?> refresh() {
    return Future.join(distributor.refresh(), queryFrontend.refresh(), rulers.refresh());
  }

  public Future<Void> push(Exchange exchange, String tenantId, Route route, long maxBytes) {
    var options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setURI(route.path())
            .setHeaders(Headers.toLoki(exchange.request().headers(), tenantId));
    return distributor
        .send(
            options, new PushBody(exchange, maxBytes, keptPushes, lentBuffers), exchange.outcome())
        .compose(answer -> Relay.answer(answer, exchange, false));
  }

  public Future<Void> read(Exchange exchange, String tenantId, LokiRequest request, Scope scope) {
    if (request.route().endpoint().kind == Endpoint.Kind.RULES) {
      return rulers.read(exchange, tenantId, request, scope);
    }
    List<Parameters> confined = request.confinedTo(scope);
    // Our matchers can make a short request long.
    confined.forEach(one -> exchange.reserve(2 * one.encode().length()));
    String path = request.route().path();
    if (confined.size() > 1) {
      return unite(
          exchange,
          confined.stream().map(one -> labels(tenantId, path, one, exchange.outcome())).toList());
    }
    HttpServerRequest caller = exchange.request();
    MultiMap headers =
        Headers.toLoki(caller.headers(), tenantId)
            .remove("Content-Type")
            .remove("Content-Encoding");
    Endpoint endpoint = request.route().endpoint();
    boolean withoutStats =
        scope.any() && (endpoint == Endpoint.QUERY || endpoint == Endpoint.QUERY_RANGE);
    if (withoutStats) {
      headers.remove("Accept").remove("Accept-Encoding");
    }
    String parameters = confined.get(0).encode();
    var options =
        new RequestOptions()
            .setMethod(caller.method())
            .setHeaders(headers)
            .setURI(path + "?" + parameters);
    Body body = HttpClientRequest::send;
    boolean upgrade =
        endpoint == Endpoint.TAIL && "websocket".equalsIgnoreCase(caller.getHeader("Upgrade"));
    if (upgrade) {
      Headers.addUpgrade(caller.headers(), headers);
      body = HttpClientRequest::connect;
    } else if (caller.method().equals(HttpMethod.POST)) {
      options.setURI(path).putHeader("Content-Type", "application/x-www-form-urlencoded");
      body = outgoing -> outgoing.send(parameters);
    }
    return queryFrontend
        .send(options, body, exchange.outcome())
        .compose(
            answer ->
                upgrade && answer.statusCode() == 101
                    ? Relay.tunnel(answer, exchange)
                    : Relay.answer(answer, exchange, withoutStats));
  }

  /**
   * The values of a label that a request could meet, for the gateway's own use: those of the lines
   * in its time range and, since a namespace with rules may be silent, those of the rules.
   */
  public Future<List<String>> labelValues(String tenantId, String label, LokiRequest request) {
    Future<List<String>> ofLines =
        labelValues(tenantId, label, request.parameters().only(Set.of("start", "end", "since")));
    return request.route().endpoint().kind == Endpoint.Kind.RULES
        ? ofLines.compose(
            lines ->
                rulers
                    .labelValues(tenantId, label)
                    .map(rules -> Stream.concat(lines.stream(), rules.stream()).toList()))
        : ofLines;
  }

  private Future<List<String>> labelValues(String tenantId, String label, Parameters range) {
    Promise<Void> outcome = Promise.promise();
    return labels(tenantId, "/loki/api/v1/label/" + label + "/values", range, outcome.future())
        .map(answer -> Bodies.strings(answer.getJsonArray("data")))
        .timeout(LABELS_TIMEOUT)
        .recover(
            failure -> {
              if (failure instanceof Refusal) {
                return Future.failedFuture(failure);
              }
              outcome.fail(failure);
              return Future.failedFuture(Refusal.unavailable("Loki", failure));
            });
  }

  private Future<JsonObject> labels(
      String tenantId, String path, Parameters parameters, Future<?> outcome) {
    var options =
        new RequestOptions()
            .setURI(path + "?" + parameters.encode())
            .putHeader("X-Scope-OrgID", tenantId);
    return queryFrontend
        .send(options, HttpClientRequest::send, outcome)
        .compose(
            answer ->
                Bodies.read(answer, LABELS_TIMEOUT)
                    .recover(
                        failure ->
                            Future.failedFuture(
                                new Refusal(
                                    502,
                                    "Loki's list of labels is too long, or broke off",
                                    failure)))
                    .map(
                        text -> {
                          if (answer.statusCode() != 200) {
                            throw new Refusal(answer.statusCode(), text.toString().strip());
                          }
                          return Bodies.json(text);
                        }));
  }

  /**
   * Answers with the labels that are in any of the answers. The legacy paths call the list
   * "values".
   */
  private static Future<Void> unite(Exchange exchange, List<Future<JsonObject>> answers) {
    return Future.all(answers)
        .compose(
            all -> {
              JsonObject united = new JsonObject();
              for (JsonObject answer : all.<JsonObject>list()) {
                for (String key : Set.of("data", "values")) {
                  Set<String> names = new TreeSet<>(Bodies.strings(united.getJsonArray(key)));
                  names.addAll(Bodies.strings(answer.getJsonArray(key)));
                  if (!names.isEmpty()) {
                    answer.put(key, new JsonArray(List.copyOf(names)));
                  }
                }
                united = answer;
              }
              return exchange
                  .request()
                  .response()
                  .putHeader("Content-Type", "application/json")
                  .end(united.toBuffer());
            });
  }
}
