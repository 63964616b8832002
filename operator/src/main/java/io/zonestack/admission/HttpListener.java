package io.zonestack.admission;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.Http1ServerConfig;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerBuilder;
import io.vertx.core.http.HttpServerConfig;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SSLEngineOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.SocketAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One port of the operator, served by Vert.x. Handlers run on the event loop and must not block.
 *
 * <p>Vert.x has no limit on connections or on request bodies, so this class adds them. When a limit
 * is reached it closes the worst caller rather than the newest, who may be the API server.
 */
public final class HttpListener implements AutoCloseable {
  /** How long a TLS handshake may take, and then how long a request's body may take. */
  private static final Duration ARRIVAL_TIMEOUT = Duration.ofSeconds(3);

  /** This is longer than the API server keeps an idle connection, so that it closes first. */
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(2);

  private static final int MAX_WAITING = 256;
  private static final int MAX_BYTES_ARRIVING = 16 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(HttpListener.class);

  private static final Vertx VERTX =
      Vertx.vertx(
          new VertxOptions()
              .setEventLoopPoolSize(1)
              .setWorkerPoolSize(1)
              .setInternalBlockingPoolSize(1)
              .setUseDaemonThread(true)
              .setFileSystemOptions(
                  new FileSystemOptions()
                      .setClassPathResolvingEnabled(false)
                      .setFileCachingEnabled(false)));

  /** Runs a task on the event loop that all listeners share. */
  static final Executor EVENT_LOOP = task -> VERTX.runOnContext(unused -> task.run());

  /** The engine brings the keys. The empty trust options are here because Vert.x needs some. */
  private static final ServerSSLOptions TLS =
      new ServerSSLOptions()
          .setTrustOptions(new PemTrustOptions())
          .setSslHandshakeTimeout(ARRIVAL_TIMEOUT.toMillis())
          .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS);

  private final HttpServer server;

  /**
   * The connections on which we wait for the caller, longest wait first, each with the bytes of
   * body that it has sent. Only the event loop uses this map.
   */
  private final Map<HttpConnection, Integer> waiting = new LinkedHashMap<>();

  /** Prepares a server, which speaks plain HTTP if {@code tls} is null. */
  public HttpListener(@Nullable SSLEngineOptions tls) {
    HttpServerConfig config =
        new HttpServerConfig()
            .setVersions(HttpVersion.HTTP_1_1, HttpVersion.HTTP_1_0)
            .setHttp1Config(new Http1ServerConfig().setMaxHeaderSize(16 << 10))
            .setHandle100ContinueAutomatically(true)
            .setIdleTimeout(IDLE_TIMEOUT);
    HttpServerBuilder builder = VERTX.httpServerBuilder().with(config);
    server = (tls == null ? builder : builder.with(TLS).with(tls)).build();
  }

  /** Returns once the port is open. */
  public void listen(InetSocketAddress address, Handler<HttpServerRequest> handler) {
    server
        .exceptionHandler(HttpListener::logCallerError)
        .connectionHandler(
            connection -> {
              connection.exceptionHandler(HttpListener::logCallerError);
              connection.closeHandler(unused -> waiting.remove(connection));
              startWaiting(connection);
            })
        .requestHandler(handler)
        .listen(SocketAddress.inetSocketAddress(address))
        .await();
  }

  /** Returns once new connections get a fresh TLS context. Open ones are not disturbed. */
  void reloadTls() {
    server.updateSSLOptions(TLS, true).await();
  }

  /**
   * Reads a request's body. While {@code onBody} is working on it, which is until the response
   * ends, no limit closes the connection.
   */
  void readBody(
      HttpServerRequest request, int maxBytes, Runnable onTooLarge, Handler<Buffer> onBody) {
    HttpConnection connection = request.connection();
    startWaiting(connection);
    long deadline = VERTX.setTimer(ARRIVAL_TIMEOUT.toMillis(), unused -> disconnect(connection));
    Buffer body = Buffer.buffer();
    request.exceptionHandler(closed -> VERTX.cancelTimer(deadline));
    request.handler(
        chunk -> {
          if (body.length() + chunk.length() > maxBytes) {
            request.handler(null).endHandler(null);
            onTooLarge.run();
          } else if (waiting.containsKey(connection)) {
            waiting.put(connection, body.appendBuffer(chunk).length());
            if (waiting.values().stream().mapToInt(bytes -> bytes).sum() > MAX_BYTES_ARRIVING) {
              disconnect(
                  Collections.max(waiting.entrySet(), Map.Entry.comparingByValue()).getKey());
            }
          }
        });
    request.endHandler(
        unused -> {
          VERTX.cancelTimer(deadline);
          if (waiting.remove(connection) != null) {
            request.response().bodyEndHandler(ended -> startWaiting(connection));
            onBody.handle(body);
          }
        });
  }

  /** Sends a last response on a connection, and closes it. */
  public static void endAndClose(HttpServerRequest request, int code, String type, String text) {
    request
        .response()
        .setStatusCode(code)
        .putHeader("Content-Type", type)
        .putHeader("Connection", "close")
        .end(text);
    request.connection().close();
  }

  private void startWaiting(HttpConnection connection) {
    waiting.remove(connection);
    waiting.put(connection, 0);
    if (waiting.size() > MAX_WAITING) {
      disconnect(waiting.keySet().iterator().next());
    }
  }

  private void disconnect(HttpConnection connection) {
    waiting.remove(connection);
    connection.close();
  }

  /** Anyone can cause these errors, so they must not fill the log. */
  private static void logCallerError(Throwable error) {
    LOG.debug("A connection failed: {}", error.toString());
  }

  @Override
  public void close() {
    server.close();
  }
}
