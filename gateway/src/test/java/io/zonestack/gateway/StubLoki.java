package io.zonestack.gateway;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http1ServerConfig;
import io.vertx.core.http.HttpServerBuilder;
import io.vertx.core.http.HttpServerConfig;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.ServerSSLOptions;
import io.zonestack.devcluster.Loopback;
import io.zonestack.gateway.request.Parameters;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for a pod of Loki, to show what reaches it and to fail in ways that Loki will not. */
final class StubLoki implements AutoCloseable {
  record Seen(String method, String path, Parameters parameters, MultiMap headers, Buffer body) {}

  final int port;
  final List<Seen> seen = new CopyOnWriteArrayList<>();

  /** What the pod does with a request that is not the gateway's probe. */
  volatile Handler<HttpServerRequest> behaviour = this::answer;

  /** A frozen pod takes connections and answers nothing. */
  volatile boolean frozen;

  private final Vertx vertx = Main.vertx();

  StubLoki() {
    this("127.0.0.1", Loopback.freePort(), null);
  }

  StubLoki(String address, int port, ServerSSLOptions tls) {
    this.port = port;
    var config =
        new HttpServerConfig()
            .setVersions(HttpVersion.HTTP_1_1)
            .setHttp1Config(new Http1ServerConfig().setMaxInitialLineLength(1 << 20));
    HttpServerBuilder builder = vertx.httpServerBuilder().with(config);
    (tls == null ? builder : builder.with(tls))
        .build()
        .exceptionHandler(failure -> {})
        .connectionHandler(connection -> connection.exceptionHandler(failure -> {}))
        .requestHandler(this::handle)
        .listen(port, address)
        .await();
  }

  private void handle(HttpServerRequest request) {
    if (frozen) {
      return;
    }
    if (request.headers().contains("X-Scope-OrgID")) {
      behaviour.handle(request);
    } else {
      request.response().end();
    }
  }

  void answer(HttpServerRequest request) {
    if (request.canUpgradeToWebSocket()) {
      record(request, Buffer.buffer());
      request
          .toWebSocket()
          .onSuccess(socket -> socket.textMessageHandler(socket::writeTextMessage));
      return;
    }
    request
        .body()
        .onSuccess(
            body -> {
              record(request, body);
              request.response().end(answerTo(request.path()));
            });
  }

  /** The namespaces shop and bank each have lines, a rule and an alert. */
  private static String answerTo(String path) {
    String labelled =
        "{'labels': {'kubernetes_namespace_name': '%s', 'SrcK8S_Namespace': '%1$s', 'team': '%s'}}";
    String both =
        "[" + labelled.formatted("shop", "a") + "," + labelled.formatted("bank", "c") + "]";
    String group = "{'rules': " + both + "}";
    String answer = "{'status':'success','data':['shop','bank']}";
    if (path.startsWith("/prometheus/")) {
      answer = "{'data': {'alerts': " + both + ", 'groups': [" + group + "]}}";
    } else if (path.contains("/rules")) {
      answer = path.matches(".*/rules/.+/.+") ? group : "{'file': [" + group + "]}";
    }
    return answer.replace('\'', '"');
  }

  private void record(HttpServerRequest request, Buffer body) {
    String form =
        request.path().endsWith("push") || request.path().endsWith("logs") ? "" : body.toString();
    seen.add(
        new Seen(
            request.method().name(),
            request.path(),
            Parameters.parse(form, requireNonNullElse(request.query(), "")),
            request.headers(),
            body));
  }

  Seen last() {
    return seen.get(seen.size() - 1);
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
