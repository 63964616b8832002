package io.zonestack.gateway.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A request's path, read once. The decision and the request to Loki both use this and never the
 * caller's text, so they cannot read it in two ways.
 *
 * @param tenant the tenant's name; empty in the passthrough mode, whose paths have none
 * @param path the path that Loki is asked for
 * @param label the label's name in that path, or empty
 */
public record Route(String tenant, Endpoint endpoint, String path, String label) {
  private static final List<String> PREFIX = List.of("api", "logs", "v1");
  private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9_.:-]+");
  private static final Map<List<String>, Endpoint> ENDPOINTS = new HashMap<>();

  static {
    for (Endpoint endpoint : Endpoint.values()) {
      endpoint.paths.forEach(path -> ENDPOINTS.put(segments(path), endpoint));
    }
  }

  /** Throws a {@link Refusal} for a path that is not listed. */
  public static Route of(String rawPath, boolean passthrough) {
    List<String> segments = segments(rawPath);
    String tenant = "";
    if (!passthrough) {
      if (segments.size() <= PREFIX.size() || !segments.subList(0, PREFIX.size()).equals(PREFIX)) {
        throw new Refusal(404, "no such path; Loki's paths follow /api/logs/v1/TENANT");
      }
      tenant = segments.get(PREFIX.size());
      segments = segments.subList(PREFIX.size() + 1, segments.size());
    }
    for (String rules : Endpoint.RULE_FILES.paths) {
      List<String> start = segments(rules);
      if (segments.size() > start.size() && segments.subList(0, start.size()).equals(start)) {
        return namedRules(tenant, rules, segments.subList(start.size(), segments.size()));
      }
    }
    String path = "/" + String.join("/", segments);
    String label = "";
    int last = segments.size() - 1;
    if (last > 0 && segments.get(last).equals("values")) {
      label = segments.set(last - 1, "*");
    }
    Endpoint endpoint = ENDPOINTS.get(segments);
    if (endpoint == null
        || (endpoint == Endpoint.LEGACY_PUSH && !passthrough)
        || !(label.isEmpty() || LABEL.matcher(label).matches())) {
      throw new Refusal(404, "the gateway does not serve this path");
    }
    return new Route(tenant, endpoint, path, label);
  }

  /** Loki decodes these names twice, and in between a slash would make another path. */
  private static Route namedRules(String tenant, String rules, List<String> names) {
    if (names.size() > 2) {
      throw new Refusal(404, "the gateway does not serve this path");
    }
    StringBuilder path = new StringBuilder(rules);
    for (String name : names) {
      path.append('/')
          .append(URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%", "%25"));
    }
    Endpoint endpoint = names.size() == 1 ? Endpoint.RULE_FILE : Endpoint.RULE_GROUP;
    return new Route(tenant, endpoint, path.toString(), "");
  }

  /** Decodes each segment once, and resolves the empty ones, "." and "..". */
  private static List<String> segments(String rawPath) {
    List<String> segments = new ArrayList<>();
    for (String raw : rawPath.split("/")) {
      String segment = Parameters.decode(raw.replace("+", "%2B"));
      if (segment.equals("..") && !segments.isEmpty()) {
        segments.remove(segments.size() - 1);
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        segments.add(segment);
      }
    }
    return segments;
  }
}
