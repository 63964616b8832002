package io.zonestack.guard.downscale.tracker;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeader;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs Azure's SDK on the JDK's HTTP client. It buffers whole bodies, since ours are small. */
final class AzureTransport implements HttpClient {
  /** The JDK's client sets these itself and refuses them from a caller. */
  private static final Set<String> RESERVED =
      Set.of("connection", "content-length", "expect", "host", "upgrade");

  private final java.net.http.HttpClient http;
  private final Duration timeout;

  AzureTransport(Duration timeout) {
    this.timeout = timeout;
    this.http =
        java.net.http.HttpClient.newBuilder()
            .version(java.net.http.HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.getDefault())
            .connectTimeout(timeout)
            .build();
  }

  @Override
  public Mono<HttpResponse> send(HttpRequest request) {
    BinaryData body = request.getBodyAsBinaryData();
    var call =
        java.net.http.HttpRequest.newBuilder(URI.create(request.getUrl().toString()))
            .timeout(timeout)
            .method(
                request.getHttpMethod().name(),
                body == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofByteArray(body.toBytes()));
    for (HttpHeader header : request.getHeaders()) {
      if (!RESERVED.contains(header.getName().toLowerCase(Locale.ROOT))) {
        header.getValuesList().forEach(value -> call.header(header.getName(), value));
      }
    }
    return Mono.fromFuture(() -> http.sendAsync(call.build(), BodyHandlers.ofByteArray()))
        .map(answer -> new Answer(request, answer));
  }

  private static final class Answer extends HttpResponse {
    private final java.net.http.HttpResponse<byte[]> answer;
    private final HttpHeaders headers = new HttpHeaders();

    Answer(HttpRequest request, java.net.http.HttpResponse<byte[]> answer) {
      super(request);
      this.answer = answer;
      headers.setAll(answer.headers().map());
    }

    @Override
    public int getStatusCode() {
      return answer.statusCode();
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, yet still abstract.
    public @Nullable String getHeaderValue(String name) {
      return headers.getValue(HttpHeaderName.fromString(name));
    }

    @Override
    public HttpHeaders getHeaders() {
      return headers;
    }

    @Override
    public Flux<ByteBuffer> getBody() {
      return getBodyAsByteArray().map(ByteBuffer::wrap).flux();
    }

    @Override
    public Mono<byte[]> getBodyAsByteArray() {
      return answer.body().length == 0 ? Mono.empty() : Mono.just(answer.body());
    }

    @Override
    public Mono<String> getBodyAsString() {
      return getBodyAsString(StandardCharsets.UTF_8);
    }

    @Override
    public Mono<String> getBodyAsString(Charset charset) {
      return getBodyAsByteArray().map(bytes -> new String(bytes, charset));
    }
  }
}
