package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * The HTTP API of stack "logs", reached through the API server's proxy.
 *
 * @param frontend the Service or the pod that takes queries, as in {@code pods/NAME}
 */
record Loki(String namespace, String frontend) {
  /** Enough streams that every ingester owns some. */
  static final int STREAMS = 24;

  static final ObjectMapper JSON = new ObjectMapper();

  private static final String DISTRIBUTOR = "services/logs-distributor-http";

  Loki(String namespace) {
    this(namespace, "services/logs-query-frontend-http");
  }

  /** Sends one line to each stream, and fails unless Loki acknowledges them. */
  void push(String job, int batch) throws IOException {
    String now = System.currentTimeMillis() + "000000";
    List<?> streams =
        IntStream.range(0, STREAMS)
            .mapToObj(
                stream ->
                    Map.of(
                        "stream", Map.of("job", job, "part", "p" + stream),
                        "values", List.of(List.of(now, line(batch, stream)))))
            .toList();
    String body = JSON.writeValueAsString(Map.of("streams", streams));
    send(request(DISTRIBUTOR, "/loki/api/v1/push").post("application/json", body));
  }

  static String line(int batch, int stream) {
    return "batch " + batch + " stream " + stream;
  }

  /** Anything that answers Loki's queries. */
  interface Reader {
    JsonNode get(String path) throws IOException;

    /** Every line of a selector, read in pages. */
    default Set<String> lines(String selector, Instant since) throws IOException {
      int page = 5000;
      String query = URLEncoder.encode(selector, StandardCharsets.UTF_8);
      Set<String> lines = new HashSet<>();
      long start = TimeUnit.SECONDS.toNanos(since.getEpochSecond());
      int found = page;
      while (found == page) {
        String path = "/loki/api/v1/query_range?direction=forward&limit=%d&start=%d&query=%s";
        JsonNode result = get(path.formatted(page, start, query));
        found = 0;
        for (JsonNode stream : result.at("/data/result")) {
          for (JsonNode entry : stream.path("values")) {
            found++;
            start = Math.max(start, entry.get(0).asLong());
            lines.add(entry.get(1).asText());
          }
        }
      }
      return lines;
    }
  }

  Reader reader() {
    return path -> send(request(frontend, path));
  }

  /** Each ring entry's state and zone, as in {@code ACTIVE eu-1a}, by ingester. */
  Map<String, String> ring() throws IOException {
    Map<String, String> ring = new TreeMap<>();
    for (JsonNode shard : send(request(DISTRIBUTOR, "/ring")).path("shards")) {
      ring.put(
          shard.path("id").asText(),
          shard.path("state").asText() + " " + shard.path("zone").asText());
    }
    return ring;
  }

  private HttpRequest.Builder request(String target, String path) {
    String proxy = "api/v1/namespaces/%s/%s:3100/proxy";
    return CLIENT
        .getHttpClient()
        .newHttpRequestBuilder()
        .uri(CLIENT.getMasterUrl() + proxy.formatted(namespace, target) + path)
        .timeout(20, TimeUnit.SECONDS)
        .header("Accept", "application/json")
        .header("X-Scope-OrgID", "e2e");
  }

  private static JsonNode send(HttpRequest.Builder request) throws IOException {
    HttpResponse<String> response =
        CLIENT.getHttpClient().sendAsync(request.build(), String.class).join();
    if (!response.isSuccessful()) {
      throw new IOException("Loki answered " + response.code() + ": " + response.body());
    }
    return JSON.readTree(response.body() == null ? "" : response.body());
  }
}
