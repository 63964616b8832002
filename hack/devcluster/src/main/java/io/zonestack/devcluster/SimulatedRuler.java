package io.zonestack.devcluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * Stands in for the rules API of Loki's ruler at one address. It keeps the groups in memory, runs
 * none of them, and refuses a query that ends in an open bracket.
 */
public final class SimulatedRuler implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer server;

  /** Each group by its tenant, file and name. */
  private final Map<List<String>, JsonNode> groups =
      new TreeMap<>(Comparator.comparing(List::toString));

  /** With {@code tls}, it requires a client certificate. */
  public SimulatedRuler(String address, int port, Optional<SSLContext> tls) {
    try {
      server = SimulatedIngesters.bind(new InetSocketAddress(address, port), tls);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/loki/api/v1/rules", this::serve);
    server.start();
  }

  private void serve(HttpExchange call) throws IOException {
    List<String> path =
        Stream.concat(
                Stream.of(call.getRequestHeaders().getFirst("X-Scope-OrgID")),
                Stream.of(call.getRequestURI().getRawPath().split("/"))
                    .skip(5)
                    .map(part -> URLDecoder.decode(URLDecoder.decode(part, UTF_8), UTF_8)))
            .toList();
    List<List<String>> found =
        groups.keySet().stream().filter(key -> key.subList(0, path.size()).equals(path)).toList();
    ObjectNode files = JSON.createObjectNode();
    int status = found.isEmpty() ? 404 : 200;
    switch (call.getRequestMethod()) {
      case "GET" -> found.forEach(key -> files.withArrayProperty(key.get(1)).add(groups.get(key)));
      case "DELETE" -> found.forEach(groups::remove);
      default -> {
        JsonNode group = JSON.readTree(call.getRequestBody());
        status =
            group.findValuesAsText("expr").stream().anyMatch(expr -> expr.endsWith("("))
                ? 400
                : 202;
        if (status == 202) {
          groups.put(List.of(path.get(0), path.get(1), group.path("name").asText()), group);
        }
      }
    }
    byte[] reply = (status == 400 ? "parse error" : files.toString()).getBytes(UTF_8);
    call.sendResponseHeaders(status, reply.length);
    call.getResponseBody().write(reply);
    call.close();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
