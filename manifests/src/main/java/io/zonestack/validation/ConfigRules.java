package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks what a spec merges over Loki's configuration. */
public final class ConfigRules {
  public static final String PATH = "spec.config";

  /** A reference to an environment variable, such as <code>${NAME}</code>. */
  public static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*)}");

  private static final String ZONES = "would undo zone awareness; use spec.replication";
  private static final String RING = "the rollout and downscale guards depend on it";
  private static final String WIRING = "the pods, probes and Services depend on it";

  /** The settings that a spec may not set at all, each with the reason. */
  private static final Map<String, String> RESERVED =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("common.replication_factor", ZONES),
              Map.entry("common.ring.replication_factor", ZONES),
              Map.entry("common.ring.zone_awareness_enabled", ZONES),
              Map.entry("common.ring.instance_availability_zone", ZONES),
              Map.entry("ingester.lifecycler.availability_zone", ZONES),
              Map.entry("ingester.lifecycler.ring.replication_factor", ZONES),
              Map.entry("ingester.lifecycler.ring.zone_awareness_enabled", ZONES),
              Map.entry("ingester.lifecycler.ring.excluded_zones", ZONES),
              Map.entry("common.ring.instance_id", RING),
              Map.entry("ingester.autoforget_unhealthy", RING),
              Map.entry("ingester.lifecycler.id", RING),
              Map.entry("ingester.shutdown_marker_path", RING),
              Map.entry("common.path_prefix", WIRING),
              Map.entry("memberlist.bind_port", WIRING),
              Map.entry("runtime_config.file", WIRING),
              Map.entry("server.grpc_listen_port", WIRING),
              Map.entry("server.http_listen_port", WIRING),
              Map.entry("server.http_path_prefix", WIRING),
              Map.entry("target", WIRING),
              Map.entry("schema_config", "use spec.storage.schemas")));

  private static final List<String> POD_ADDRESSES = List.of("", "0.0.0.0", "::", "${POD_IP}");
  private static final List<String> TCP_NETWORKS = List.of("", "tcp", "tcp4", "tcp6");

  /**
   * The settings of Loki's listeners, each with the values that it may have. Any other value would
   * shut out the probes, the Services or the operator, which all call the pod's IP address in plain
   * text and with no special header. In a mapping or a list, the rule holds for every value.
   */
  private static final Map<String, List<String>> LISTENERS =
      new TreeMap<>(
          Map.of(
              "memberlist.bind_addr", POD_ADDRESSES,
              "server.cluster_validation.http.enabled", List.of("false"),
              "server.grpc_listen_address", POD_ADDRESSES,
              "server.grpc_listen_network", TCP_NETWORKS,
              "server.grpc_tls_config", List.of(""),
              "server.http_listen_address", POD_ADDRESSES,
              "server.http_listen_network", TCP_NETWORKS,
              "server.http_tls_config", List.of("")));

  /** Credentials, which must not be written into a ConfigMap. */
  private static final Set<String> SECRETS =
      Set.of(
          "secret_access_key",
          "session_token",
          "account_key",
          "connection_string",
          "service_account",
          "client_secret",
          "password",
          "basic_auth_password",
          "sentinel_password",
          "acl_token",
          "bearer_token",
          "credentials",
          "secret_key",
          "access_key_secret",
          "application_credential_secret");

  /** A URL with a password that is not a variable. */
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("://[^/:@\\s]*:(?!\\$\\{\\w+}@)[^@\\s]{1,256}@");

  private ConfigRules() {}

  /** Checks the configuration, where {@code variables} are the ones that it may refer to. */
  public static void check(ObjectNode config, Set<String> variables, Findings findings) {
    RESERVED.forEach(
        (setting, reason) -> {
          if (!find(config, setting, findings).isMissingNode()) {
            findings.problem(PATH + "." + setting, "cannot be set: " + reason);
          }
        });
    LISTENERS.forEach(
        (setting, allowed) -> {
          if (!holdsOnly(find(config, setting, findings), allowed)) {
            findings.problem(
                PATH + "." + setting,
                "cannot be changed: probes, Services and the operator call the pod's IP address in"
                    + " plain text; remove it");
          }
        });
    walk(config, "", PATH, variables, findings);
  }

  /** Follows a dotted path, and reports a parent on the way that is not a mapping. */
  private static JsonNode find(JsonNode config, String setting, Findings findings) {
    JsonNode node = config;
    String path = PATH;
    for (String key : setting.split("\\.")) {
      if (!node.isObject() && !node.isMissingNode() && !node.isNull()) {
        findings.problem(path, "must be a mapping");
      }
      node = node.path(key);
      path += "." + key;
    }
    return node;
  }

  private static boolean holdsOnly(JsonNode node, List<String> allowed) {
    return node.isValueNode()
        ? node.isNull() || allowed.contains(node.asText())
        : node.valueStream().allMatch(child -> holdsOnly(child, allowed));
  }

  private static void walk(
      JsonNode node, String key, String path, Set<String> variables, Findings findings) {
    if (key.equals("<<")) {
      findings.problem(path, "would be a YAML merge key to Loki; write the settings out");
    } else if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        walk(node.get(i), "", path + "[" + i + "]", variables, findings);
      }
    } else if (node.isObject()) {
      node.forEachEntry(
          (name, value) -> walk(value, name, FieldNames.child(path, name), variables, findings));
    } else if (!node.isNull()) {
      Matcher reference = VARIABLE.matcher(node.asText());
      if ((SECRETS.contains(key) && !node.asText().isEmpty() && !reference.matches())
          || PASSWORD_IN_URL.matcher(node.asText()).find()) {
        findings.problem(
            path,
            "would put a secret into a ConfigMap; write ${NAME} and set NAME from a Secret in"
                + " the components' env");
      } else if (reference
          .reset()
          .results()
          .anyMatch(found -> !variables.contains(found.group(1)))) {
        findings.warning(path, "names a variable that no component's env sets, so it stays text");
      }
    }
  }
}
