package io.zonestack.guard.downscale.tracker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The media download and media upload of Cloud Storage's JSON API, with generations and {@code
 * ifGenerationMatch}, for one bucket. It serves one request at a time.
 */
final class GcsStandIn implements AutoCloseable {
  private static final Pattern PATH =
      Pattern.compile("/(download|upload)/storage/v1/b/([^/]+)/o(?:/([^/]+))?");

  private record Stored(byte[] content, long generation) {}

  private final HttpServer server;
  private final String bucket;
  private final String token;
  private final Map<String, Stored> objects = new HashMap<>();
  private long generation = 1_700_000_000_000_000L;

  GcsStandIn(String bucket, String token) throws IOException {
    this.bucket = bucket;
    this.token = token;
    server = HttpServer.create(new InetSocketAddress(Loopback.HOST, 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String endpoint() {
    return "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    Matcher path = PATH.matcher(exchange.getRequestURI().getRawPath());
    Map<String, String> query = new HashMap<>();
    for (String pair : exchange.getRequestURI().getRawQuery().split("&")) {
      query.put(pair.split("=")[0], URLDecoder.decode(pair.split("=")[1], UTF_8));
    }
    if (!("Bearer " + token).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      answer(exchange, 403, "The caller does not have access.");
    } else if (!path.matches()) {
      answer(exchange, 400, "Not a media request.");
    } else if (!path.group(2).equals(bucket)) {
      answer(exchange, 404, "The specified bucket does not exist.");
    } else if (path.group(1).equals("download")) {
      download(exchange, URLDecoder.decode(path.group(3), UTF_8));
    } else if (!"media".equals(query.get("uploadType"))) {
      answer(exchange, 400, "Not a media upload.");
    } else {
      Stored old = objects.get(query.get("name"));
      String match = query.get("ifGenerationMatch");
      if (match != null && Long.parseLong(match) != (old == null ? 0 : old.generation())) {
        answer(exchange, 412, "At least one of the pre-conditions you specified did not hold.");
      } else {
        objects.put(query.get("name"), new Stored(body, ++generation));
        answer(exchange, 200, "{\"generation\": \"" + generation + "\"}");
      }
    }
  }

  private void download(HttpExchange exchange, String name) throws IOException {
    Stored object = objects.get(name);
    if (object == null) {
      answer(exchange, 404, "No such object: " + bucket + "/" + name);
    } else {
      exchange.getResponseHeaders().add("x-goog-generation", Long.toString(object.generation()));
      answer(exchange, 200, new String(object.content(), UTF_8));
    }
  }

  private static void answer(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    }
  }
}
