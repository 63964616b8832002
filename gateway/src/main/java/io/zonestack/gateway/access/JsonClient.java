package io.zonestack.gateway.access;

import io.vertx.core.Future;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.ClientSSLOptions;
import io.zonestack.gateway.request.Bodies;
import java.net.SocketException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks the issuer, OPA or the API server, with a deadline and a bound on the answer. */
final class JsonClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** A status, and the body if the status is 2xx. */
  record Answer(int status, JsonObject body) {
    JsonObject orFail() {
      if (status / 100 != 2) {
        throw new IllegalStateException("it answered with status " + status);
      }
      return body;
    }
  }

  private final HttpClient client;
  private final ClientSSLOptions tls;

  JsonClient(HttpClient client, ClientSSLOptions tls) {
    this.client = client;
    this.tls = tls;
  }

  Future<Answer> get(String url, @Nullable String token) {
    return send(url, token, null);
  }

  /** Posts the body if there is one. Each question is harmless to repeat. */
  Future<Answer> send(String url, @Nullable String token, @Nullable JsonObject body) {
    var options =
        new RequestOptions().setAbsoluteURI(url).setSslOptions(tls).setTimeout(TIMEOUT.toMillis());
    // The API server, as an issuer, refuses to call its keys plain JSON.
    options.putHeader("Accept", "application/json, */*");
    if (token != null) {
      options.putHeader("Authorization", "Bearer " + token);
    }
    if (body != null) {
      options.setMethod(HttpMethod.POST).putHeader("Content-Type", "application/json");
    }
    // The server may close a kept-alive connection just as it is used.
    return once(options, body)
        .recover(
            failure ->
                failure instanceof HttpClosedException || failure instanceof SocketException
                    ? once(options, body)
                    : Future.failedFuture(failure));
  }

  private Future<Answer> once(RequestOptions options, @Nullable JsonObject body) {
    return client
        .request(options)
        .compose(request -> body == null ? request.send() : request.send(body.toBuffer()))
        .compose(
            response ->
                Bodies.read(response, TIMEOUT)
                    .map(
                        text ->
                            new Answer(
                                response.statusCode(),
                                response.statusCode() / 100 == 2
                                    ? Bodies.json(text)
                                    : new JsonObject())));
  }
}
