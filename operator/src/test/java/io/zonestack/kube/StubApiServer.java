package io.zonestack.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A server on loopback whose answers a test scripts, for faults that a real one cannot show. */
public final class StubApiServer implements AutoCloseable {
  private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
  private final HttpServer server;
  private final KubernetesClient client;
  private volatile Consumer<Call> handler = calls::add;

  /** One request, which stays open until it is answered. JSON may be written with ' for ". */
  public record Call(HttpExchange exchange, String body) {
    public String method() {
      return exchange.getRequestMethod();
    }

    public String uri() {
      return exchange.getRequestURI().toString();
    }

    public void answer(int code, String json) {
      write(code, json);
      exchange.close();
    }

    /** Sends gzip data, or refuses a caller that has not said it accepts that. */
    public void answerCompressed(byte[] gzip) {
      boolean accepted = "gzip".equals(exchange.getRequestHeaders().getFirst("Accept-Encoding"));
      exchange.getResponseHeaders().set("Content-Encoding", "gzip");
      try (exchange) {
        exchange.sendResponseHeaders(accepted ? 200 : 406, 0);
        exchange.getResponseBody().write(gzip);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public void refuse(int code) {
      answer(code, "{'kind': 'Status', 'code': %d, 'message': 'refused'}".formatted(code));
    }

    /** Sends part of a successful answer, such as one event of a watch. */
    public void send(String json) {
      write(200, json);
    }

    private void write(int code, String json) {
      try {
        if (exchange.getResponseCode() < 0) {
          exchange.sendResponseHeaders(code, 0);
        }
        exchange.getResponseBody().write((json.replace('\'', '"') + "\n").getBytes(UTF_8));
        exchange.getResponseBody().flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public StubApiServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange ->
            handler.accept(
                new Call(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8))));
    server.start();
    Config config = Config.empty();
    config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    client = Clients.create(config);
  }

  public KubernetesClient client() {
    return client;
  }

  /** Waits for the next request. */
  public Call next() throws InterruptedException {
    return requireNonNull(calls.poll(2, TimeUnit.MINUTES), "no request came");
  }

  /** Hands all requests from now on to this handler, which must not block, and not to next(). */
  public void handle(Consumer<Call> all) {
    handler = all;
  }

  @Override
  public void close() {
    client.close();
    server.stop(0);
  }
}
