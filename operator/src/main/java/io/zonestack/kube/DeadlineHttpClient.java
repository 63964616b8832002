package io.zonestack.kube;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.AsyncBody.Consumer;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Gives each call, typed or not, one deadline. fabric8's own request timeout starts again with each
 * retry and ends at the response's headers, so a body that stalls would block for ever.
 */
record DeadlineHttpClient(HttpClient delegate, Duration limit) implements HttpClient {
  static SocketTimeoutException timeout() {
    return new SocketTimeoutException("the API server did not answer in time");
  }

  @Override
  public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, Class<T> type) {
    CompletableFuture<Void> expired = new CompletableFuture<>();
    Interceptor giveUp =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest attempt, RequestTags tags) {
            if (expired.isDone()) {
              throw new KubernetesClientException("no retry is sent after the deadline");
            }
          }

          @Override
          public void after(
              HttpRequest attempt,
              HttpResponse<?> answer,
              Consumer<List<ByteBuffer>> unusedConsumer) {
            var unused = expired.thenRun(((AsyncBody) answer.body())::cancel);
          }
        };
    HttpClient http = delegate.newBuilder().addOrReplaceInterceptor("deadline", giveUp).build();
    CompletableFuture<HttpResponse<T>> response = http.sendAsync(request, type);
    Future<?> timer =
        Threads.after(
            limit,
            () -> {
              response.completeExceptionally(timeout());
              expired.complete(null);
            });
    return response.whenComplete((answer, failure) -> timer.cancel(false));
  }

  /** Has no deadline, because fabric8's watches use it. */
  @Override
  public CompletableFuture<HttpResponse<AsyncBody>> consumeBytes(
      HttpRequest request, Consumer<List<ByteBuffer>> consumer) {
    return delegate.consumeBytes(request, consumer);
  }

  @Override
  public DerivedClientBuilder newBuilder() {
    return delegate.newBuilder();
  }

  @Override
  public WebSocket.Builder newWebSocketBuilder() {
    return delegate.newWebSocketBuilder();
  }

  @Override
  public HttpRequest.Builder newHttpRequestBuilder() {
    return delegate.newHttpRequestBuilder();
  }

  @Override
  public boolean isClosed() {
    return delegate.isClosed();
  }

  @Override
  public void close() {
    delegate.close();
  }
}
