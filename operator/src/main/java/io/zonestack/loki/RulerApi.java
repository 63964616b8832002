package io.zonestack.loki;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.input.YamlTrees;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * The rule groups that a ruler keeps in the object store. Loki files each tenant's groups under
 * what it calls a namespace. Here that is a file, to tell it from a Kubernetes namespace.
 *
 * @param mayCall whether another call may start
 */
public record RulerApi(LokiClient loki, PodAddress pod, int port, BooleanSupplier mayCall) {
  /** A longer reply would take too much memory to parse. */
  private static final int MAX_REPLY = 1 << 20;

  private static final Duration LIMIT = Duration.ofSeconds(20);

  /** The ruler answered, but not with success. Other calls may still succeed. */
  public static final class Failed extends IOException {
    private static final long serialVersionUID = 1L;

    /** Whether the fault lies in the group, so that trying again will not help. */
    public final boolean isInvalid;

    Failed(String message, boolean isInvalid) {
      super(message);
      this.isInvalid = isInvalid;
    }
  }

  /** A tenant's groups, by file. */
  public JsonNode files(String tenant) throws IOException {
    return read(tenant, path());
  }

  /** The groups of one file, which are none if it does not exist. */
  public List<JsonNode> groups(String tenant, String file) throws IOException {
    return read(tenant, path(file)).path(file).valueStream().toList();
  }

  /** Stores a group, unless Loki finds fault with its names, queries or templates. */
  public void put(String tenant, String file, JsonNode group) throws IOException {
    call("POST", tenant, path(file), group.toString());
  }

  public void delete(String tenant, String file) throws IOException {
    call("DELETE", tenant, path(file), "");
  }

  public void delete(String tenant, String file, String group) throws IOException {
    call("DELETE", tenant, path(file, group), "");
  }

  private JsonNode read(String tenant, String path) throws IOException {
    String text = call("GET", tenant, path, "");
    if (text.length() > MAX_REPLY) {
      throw new Failed("Loki writes it as more than 1 MiB of YAML", true);
    }
    try {
      return YamlTrees.read(text).stream().findFirst().orElse(Json.object());
    } catch (YamlEngineException e) {
      throw new Failed("Loki writes it as YAML that cannot be read", true);
    }
  }

  /** Returns the reply's text, which is empty if there is nothing at the path. */
  private String call(String method, String tenant, String path, String body) throws IOException {
    if (!mayCall.getAsBoolean()) {
      throw new IOException("its turn to be delivered has not come yet");
    }
    LokiClient.Reply reply =
        loki.call(pod, method, new PodEndpoint(port, path), tenant, body, LIMIT);
    if (reply.status() / 100 == 2) {
      return reply.text();
    }
    boolean writes = method.equals("POST");
    if (reply.status() == 404 && !writes) {
      return "";
    }
    String text = reply.text().strip();
    throw writes && reply.status() == 400
        ? new Failed(text, true)
        : new Failed("the ruler answered " + reply.status() + ": " + text, false);
  }

  /** Loki decodes each name twice: once in its router, and once in its handler. */
  private static String path(String... names) {
    return Stream.of(names)
        .map(name -> "/" + URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%", "%25"))
        .reduce("loki/api/v1/rules", String::concat);
  }
}
