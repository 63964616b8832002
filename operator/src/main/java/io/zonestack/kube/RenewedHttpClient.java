package io.zonestack.kube;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.AsyncBody.Consumer;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Asks for the client of each call, since credentials expire and a new certificate needs a new
 * client. A client that is derived from this one and then kept would miss that.
 *
 * @param first the client that closing closes; the garbage collector closes later ones
 */
public record RenewedHttpClient(HttpClient first, Supplier<HttpClient> current)
    implements HttpClient {
  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, Class<T> type) {
    return current.get().sendAsync(request, type);
  }

  @Override
  public CompletableFuture<HttpResponse<AsyncBody>> consumeBytes(
      HttpRequest request, Consumer<List<ByteBuffer>> consumer) {
    return current.get().consumeBytes(request, consumer);
  }

  @Override
  public DerivedClientBuilder newBuilder() {
    return current.get().newBuilder();
  }

  @Override
  public WebSocket.Builder newWebSocketBuilder() {
    return current.get().newWebSocketBuilder();
  }

  @Override
  public HttpRequest.Builder newHttpRequestBuilder() {
    return first.newHttpRequestBuilder();
  }

  @Override
  public boolean isClosed() {
    return first.isClosed();
  }

  @Override
  public void close() {
    first.close();
  }
}
