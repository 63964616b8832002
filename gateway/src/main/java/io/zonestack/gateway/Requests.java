package io.zonestack.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.access.Caller;
import io.zonestack.gateway.access.Credentials;
import io.zonestack.gateway.access.Tenants;
import io.zonestack.gateway.access.Tenants.Tenant;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.proxy.Exchange;
import io.zonestack.gateway.proxy.Loki;
import io.zonestack.gateway.proxy.MemoryBudget;
import io.zonestack.gateway.request.Endpoint;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Parameters;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.gateway.request.Route;
import io.zonestack.logql.BadQueryException;
import io.zonestack.logql.Scope;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes each request through its steps: route, authenticate, authorize, forward, and record. */
final class Requests {
  /** A read may take this much longer than Loki allows a query, for the queue and the answer. */
  private static final Duration READ_MARGIN = Duration.ofMinutes(1);

  private final Vertx vertx;
  private final Limits limits;
  private final Loki loki;
  private final Connections connections;
  private final Telemetry telemetry;
  private final Supplier<Settings> settings;
  private final MemoryBudget underWay = new MemoryBudget(96 << 20);
  private boolean stopping;

  /** What a reload replaces. */
  record Settings(Config config, Tenants tenants) {}

  Requests(
      Vertx vertx,
      Limits limits,
      Loki loki,
      Connections connections,
      Telemetry telemetry,
      Supplier<Settings> settings) {
    this.vertx = vertx;
    this.limits = limits;
    this.loki = loki;
    this.connections = connections;
    this.telemetry = telemetry;
    this.settings = settings;
  }

  /** From now on each answer tells its caller to reconnect, which takes them to another pod. */
  void sendCallersAway() {
    stopping = true;
  }

  void handle(HttpServerRequest request) {
    connections.requestBegan(request);
    var exchange = new Exchange(vertx, request, underWay);
    var entry = new Telemetry.Entry();
    HttpServerResponse response = request.response();
    response.headersEndHandler(
        unused -> {
          if (stopping && response.getStatusCode() != 101) {
            response.putHeader("Connection", "close");
          }
        });
    Future.succeededFuture()
        .compose(unused -> serve(exchange, entry))
        .onComplete(unused -> exchange.succeed(), exchange::fail);
    exchange
        .outcome()
        .onComplete(
            result -> finish(request, entry, result.failed() ? refusal(result.cause()) : null));
  }

  private Future<Void> serve(Exchange exchange, Telemetry.Entry entry) {
    HttpServerRequest request = exchange.request();
    if (request.decoderResult().isFailure()) {
      throw unreadable(request.decoderResult().cause());
    }
    Tenants tenants = settings.get().tenants();
    Route route = Route.of(requireNonNullElse(request.path(), ""), tenants.passthrough());
    entry.route = route.endpoint().label();
    if (route.endpoint().kind == Endpoint.Kind.RULES && !loki.rulers.exist()) {
      throw new Refusal(404, "this stack has no ruler; set spec.rules.enabled");
    }
    if (!route.endpoint().methods().contains(request.method().name())) {
      throw new Refusal(405, "use " + String.join(" or ", route.endpoint().methods()));
    }
    Tenant tenant = tenants.of(route, request.headers());
    entry.tenant = route.tenant();
    Future<Caller> authenticated = tenant.authenticator().authenticate(new Credentials(request));
    if (!authenticated.isComplete()) {
      // Anyone can send a token that takes time to check.
      exchange.yieldIfMemoryIsLow();
    }
    exchange.admit();
    return authenticated.compose(
        caller -> {
          entry.subject = caller.name();
          entry.tenant = tenants.passthrough() ? tenant.id() : route.tenant();
          return route.endpoint().kind == Endpoint.Kind.WRITE
              ? push(exchange, route, tenant, caller)
              : read(exchange, route, tenant, caller);
        });
  }

  private Future<Void> push(Exchange exchange, Route route, Tenant tenant, Caller caller) {
    exchange.failAfter(limits.push(), 504, "the push");
    return tenant
        .authorizer()
        .authorize(
            caller,
            new Credentials(exchange.request()),
            new LokiRequest(route, new Parameters(Map.of())))
        .compose(scope -> loki.push(exchange, tenant.id(), route, limits.pushBytes()));
  }

  private Future<Void> read(Exchange exchange, Route route, Tenant tenant, Caller caller) {
    exchange.failAfter(limits.arrival(), 408, "the request's body");
    // Netty gives each byte of the URL as one character.
    String url =
        new String(requireNonNullElse(exchange.request().query(), "").getBytes(ISO_8859_1), UTF_8);
    return exchange
        .readForm()
        .compose(
            form -> {
              exchange.failAfter(
                  READ_MARGIN.plusSeconds(settings.get().config().loki().queryTimeoutSeconds()),
                  504,
                  "the read");
              var request = new LokiRequest(route, Parameters.parse(form, url));
              return tenant
                  .authorizer()
                  .authorize(caller, new Credentials(exchange.request()), request)
                  .compose(
                      scope -> {
                        if (route.endpoint() == Endpoint.TAIL) {
                          recheck(exchange, tenant.id(), request, scope);
                        }
                        return loki.read(exchange, tenant.id(), request, scope);
                      });
            });
  }

  /**
   * Ends a tail once its credentials or its rights no longer hold. An outage of whoever decides
   * ends none.
   */
  private void recheck(Exchange exchange, String tenantId, LokiRequest request, Scope granted) {
    var credentials = new Credentials(exchange.request());
    Supplier<Future<Boolean>> holds =
        () -> {
          Tenant tenant =
              settings.get().tenants().of(request.route(), exchange.request().headers());
          return tenant
              .authenticator()
              .authenticate(credentials)
              .compose(caller -> tenant.authorizer().authorize(caller, credentials, request))
              .map(scope -> scope.equals(granted) && tenant.id().equals(tenantId));
        };
    long timer =
        vertx.setPeriodic(
            limits.recheck().toMillis(),
            id ->
                Future.succeededFuture()
                    .compose(unused -> holds.get())
                    .otherwise(failure -> refusal(failure).status == 503)
                    .onSuccess(
                        still -> {
                          if (!still) {
                            exchange.fail(new Refusal(403, "the caller's rights have changed"));
                          }
                        }));
    exchange.outcome().onComplete(unused -> vertx.cancelTimer(timer));
  }

  private void finish(HttpServerRequest request, Telemetry.Entry entry, @Nullable Refusal refusal) {
    HttpServerResponse response = request.response();
    boolean tunnel = response.getStatusCode() == 101;
    if (tunnel || (refusal != null && (response.headWritten() || response.closed()))) {
      connections.close(request.connection());
    } else {
      connections.answered(request, refusal == null);
      if (refusal != null) {
        refuse(response, refusal);
      }
    }
    telemetry.record(
        entry,
        request,
        refusal == null || tunnel ? response.getStatusCode() : refusal.status,
        refusal);
  }

  /** Clients of the Loki operator's gateway know this shape. */
  private static void refuse(HttpServerResponse response, Refusal refusal) {
    response.headers().clear();
    if (refusal.status == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    }
    response
        .setStatusCode(refusal.status)
        .putHeader("Content-Type", "application/json")
        .putHeader("X-Content-Type-Options", "nosniff")
        .end(
            JsonObject.of(
                    "status",
                    "error",
                    "errorType",
                    "observatorium-api",
                    "error",
                    refusal.getMessage())
                .toBuffer());
  }

  private static Refusal unreadable(Throwable cause) {
    if (cause instanceof TooLongHttpLineException) {
      return new Refusal(414, "the URL is longer than 64 KiB; send the parameters in a POST");
    }
    return cause instanceof TooLongHttpHeaderException
        ? new Refusal(431, "the headers are larger than 32 KiB; send fewer")
        : new Refusal(400, "the request is not valid HTTP");
  }

  private static Refusal refusal(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    return failure instanceof BadQueryException
        ? new Refusal(400, String.valueOf(failure.getMessage()))
        : new Refusal(500, "the gateway failed; its log has the cause", failure);
  }
}
