package io.zonestack.gateway;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Ticker;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.Http1ClientConfig;
import io.vertx.core.http.Http1ServerConfig;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientConfig;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerBuilder;
import io.vertx.core.http.HttpServerConfig;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.TrustOptions;
import io.zonestack.gateway.Requests.Settings;
import io.zonestack.gateway.access.Tenants;
import io.zonestack.gateway.config.BadConfigException;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.config.ConfigFile;
import io.zonestack.gateway.config.Pem;
import io.zonestack.gateway.proxy.Loki;
import io.zonestack.gateway.proxy.ReadBuffers;
import io.zonestack.gateway.request.Sockets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running gateway: it opens the ports, follows its configuration, and stops gently. */
final class Gateway {
  private static final Duration TICK = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final Path file;
  private final Limits limits;
  private final Ticker clock;
  private final Telemetry telemetry;
  private final HttpClient deciders;
  private final Loki loki;
  private final Requests requests;
  private final HttpServer server;
  private Settings settings;

  /** Why the file on disk is not in force, or empty. */
  private String reloadProblem = "";

  /** Must be called on the event loop. Throws {@link BadConfigException}. */
  Gateway(Vertx vertx, Path file, Limits limits, Ticker clock, Consumer<String> log) {
    this.vertx = vertx;
    this.file = file;
    this.limits = limits;
    this.clock = clock;
    Config config = ConfigFile.read(file);
    telemetry = new Telemetry(log);
    vertx.exceptionHandler(
        failure ->
            telemetry.say(
                "ERROR", failure + " at " + Stream.of(failure.getStackTrace()).limit(5).toList()));
    deciders =
        client(
            Duration.ofSeconds(3), new PoolOptions().setHttp1MaxSize(32).setMaxWaitQueueSize(8192));
    loki =
        new Loki(
            vertx,
            client(
                Duration.ofSeconds(1), new PoolOptions().setHttp1MaxSize(2 * limits.connections())),
            config.loki());
    settings =
        new Settings(config, new Tenants(vertx, deciders, clock, config, loki::labelValues, null));
    var connections = new Connections(vertx, limits);
    requests = new Requests(vertx, limits, loki, connections, telemetry, () -> settings);
    server =
        server(config)
            .exceptionHandler(failure -> {})
            .connectionHandler(connections::opened)
            .requestHandler(requests::handle)
            .invalidRequestHandler(requests::handle);
    telemetry.gauge("connections", connections::count);
    telemetry.gauge("config.last.reload.successful", () -> reloadProblem.isEmpty() ? 1 : 0);
    telemetry.watch("distributor", loki.distributor);
    telemetry.watch("query-frontend", loki.queryFrontend);
    telemetry.watch("ruler", loki.rulers.backend);
  }

  /**
   * The first refresh finds Loki's pods, and the second probes them. The port of our own probes
   * opens last.
   */
  Future<?> start() {
    Config.Listen listen = settings.config().listen();
    String address = requireNonNullElse(listen.address(), "0.0.0.0");
    HttpServer probes =
        vertx.createHttpServer(
            new HttpServerConfig()
                .setVersions(HttpVersion.HTTP_1_1)
                .setIdleTimeout(limits.arrival()));
    return loki.refresh()
        .compose(unused -> loki.refresh())
        .compose(unused -> server.listen(listen.port(), address))
        .compose(
            unused ->
                probes
                    .exceptionHandler(failure -> {})
                    .requestHandler(this::answerProbe)
                    .listen(listen.metricsPort(), address))
        .onSuccess(
            unused -> {
              vertx.setPeriodic(TICK.toMillis(), id -> loki.refresh());
              reloadLater();
              telemetry.say("INFO", "serving on port " + listen.port());
            });
  }

  /**
   * Serves on until the Service has stopped sending callers, then lets the last requests finish.
   */
  Future<Void> stop(Duration delay, Duration grace) {
    telemetry.say("INFO", "stopping");
    requests.sendCallersAway();
    return vertx.timer(delay).compose(unused -> server.shutdown(grace));
  }

  private void answerProbe(HttpServerRequest request) {
    HttpServerResponse response =
        request.response().putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    switch (String.valueOf(request.path())) {
      case "/metrics" -> response.end(telemetry.scrape());
      case "/live", "/ready" -> response.end("ok\n");
      default -> response.setStatusCode(404).end();
    }
  }

  private void reloadLater() {
    vertx
        .timer(TICK)
        .compose(unused -> vertx.executeBlocking(() -> ConfigFile.read(file), false))
        .compose(
            config -> config.equals(settings.config()) ? Future.succeededFuture() : apply(config))
        .onComplete(
            result -> {
              String problem =
                  result.succeeded() ? "" : String.valueOf(result.cause().getMessage());
              if (!problem.isEmpty() && !problem.equals(reloadProblem)) {
                telemetry.say("WARN", "keeping the last good configuration: " + problem);
              }
              reloadProblem = problem;
              reloadLater();
            });
  }

  /** Everything that can refuse the configuration comes before the first change. */
  private Future<Object> apply(Config config) {
    Config.Listen now = settings.config().listen();
    Config.Listen next = config.listen();
    if (!Objects.equals(now.address(), next.address())
        || now.port() != next.port()
        || now.metricsPort() != next.metricsPort()
        || (now.tls() == null) != (next.tls() == null)) {
      throw new BadConfigException(
          "listen", "only its certificate can change in a running gateway; restart it");
    }
    ServerSSLOptions tls = tls(config);
    var tenants =
        new Tenants(vertx, deciders, clock, config, loki::labelValues, settings.tenants());
    loki.configure(config.loki());
    settings = new Settings(config, tenants);
    Future<?> updated = tls == null ? Future.succeededFuture() : server.updateSSLOptions(tls, true);
    return updated
        .onSuccess(unused -> telemetry.say("INFO", "reloaded the configuration"))
        .mapEmpty();
  }

  private HttpServer server(Config config) {
    var http1 =
        new Http1ServerConfig()
            .setMaxInitialLineLength(64 << 10)
            .setMaxHeaderSize(32 << 10)
            .setMaxChunkSize(ReadBuffers.READ_BYTES);
    HttpServerBuilder builder =
        vertx
            .httpServerBuilder()
            .with(
                new HttpServerConfig()
                    .setVersions(HttpVersion.HTTP_1_1, HttpVersion.HTTP_1_0)
                    .setHttp1Config(http1)
                    .setHandle100ContinueAutomatically(true));
    ServerSSLOptions tls = tls(config);
    return (tls == null ? builder : builder.with(tls)).build();
  }

  /**
   * The handshake takes any client certificate. Only a request says which tenant's CA must have
   * signed it.
   */
  private @Nullable ServerSSLOptions tls(Config config) {
    Config.Tls files = config.listen().tls();
    if (files == null) {
      return null;
    }
    return new ServerSSLOptions()
        .setKeyCertOptions(Pem.identity(vertx, files))
        .setSslHandshakeTimeout(limits.arrival().toSeconds())
        .setClientAuth(config.usesClientCertificates() ? ClientAuth.REQUEST : ClientAuth.NONE)
        .setTrustOptions(TrustOptions.wrap(InsecureTrustManagerFactory.INSTANCE));
  }

  private HttpClient client(Duration connectTimeout, PoolOptions pool) {
    var config =
        new HttpClientConfig()
            .setVersions(HttpVersion.HTTP_1_1)
            .setHttp1Config(
                new Http1ClientConfig()
                    .setMaxChunkSize(ReadBuffers.READ_BYTES)
                    .setKeepAliveTimeout(Duration.ofSeconds(10)))
            .setConnectTimeout(connectTimeout);
    return vertx
        .httpClientBuilder()
        .with(config)
        .with(pool)
        .withConnectHandler(
            connection ->
                Sockets.intercept(connection.exceptionHandler(failure -> {}), new ReadBuffers()))
        .build();
  }
}
