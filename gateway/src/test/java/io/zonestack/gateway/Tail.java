package io.zonestack.gateway;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** A caller's end of a websocket. */
final class Tail implements WebSocket.Listener, AutoCloseable {
  final StringBuffer received = new StringBuffer();
  final int status;
  volatile boolean ended;
  WebSocket socket;

  Tail(HttpClient client, HttpRequest request) {
    WebSocket.Builder builder = client.newWebSocketBuilder();
    request.headers().map().forEach((name, values) -> builder.header(name, values.get(0)));
    int answer = 101;
    try {
      socket =
          builder
              .buildAsync(URI.create(request.uri().toString().replaceFirst("http", "ws")), this)
              .join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof WebSocketHandshakeException refused)) {
        throw e;
      }
      answer = refused.getResponse().statusCode();
    }
    status = answer;
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    received.append(text);
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
    ended = true;
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    ended = true;
  }

  @Override
  public void close() {
    if (socket != null) {
      socket.abort();
    }
  }
}
