package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Checks what a spec merges over Loki's configuration. */
public final class ConfigRules {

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
   * text. In a mapping or a list, the rule holds for every value.
   */
  private static final Map<String, List<String>> LISTENERS =
      new TreeMap<>(
          Map.of(
              "memberlist.bind_addr", POD_ADDRESSES,
              "server.grpc_listen_address", POD_ADDRESSES,
              "server.grpc_listen_network", TCP_NETWORKS,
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
  public static void check(Field config, Set<String> variables) {
    for (Map.Entry<String, String> reserved : RESERVED.entrySet()) {
      Field setting = find(config, reserved.getKey());
      if (!setting.value().isMissingNode()) {
        setting.problem("cannot be set: " + reserved.getValue());
      }
    }
    for (Map.Entry<String, List<String>> listener : LISTENERS.entrySet()) {
      Field setting = find(config, listener.getKey());
      if (!holdsOnly(setting.value(), listener.getValue())) {
        setting.problem(
            "cannot be changed: probes, Services and the operator call the pod's IP address in"
                + " plain text; remove it");
      }
    }
    Field validation = config.get("server").get("cluster_validation").get("http");
    if (validation.get("enabled").value().asBoolean()
        && !validation.get("soft_validation").value().asBoolean()) {
      validation
          .get("enabled")
          .warning(
              "makes Loki reject the operator's calls, which carry no cluster label, so ingesters"
                  + " cannot be scaled down; set soft_validation: true beside it");
    }
    walk(config, "", variables);
  }

  /** Follows a dotted path, and reports a parent on the way that is not a mapping. */
  private static Field find(Field config, String setting) {
    Field field = config;
    for (String key : setting.split("\\.")) {
      if (field.isSet() && !field.value().isObject()) {
        field.problem("must be a mapping");
      }
      field = field.get(key);
    }
    return field;
  }

  private static boolean holdsOnly(JsonNode node, List<String> allowed) {
    return node.isValueNode()
        ? node.isNull() || allowed.contains(node.asText())
        : node.valueStream().allMatch(child -> holdsOnly(child, allowed));
  }

  private static void walk(Field field, String key, Set<String> variables) {
    if (key.equals("<<")) {
      field.problem("would be a YAML merge key to Loki; write the settings out");
    } else if (field.value().isArray()) {
      field.items().forEach(item -> walk(item, "", variables));
    } else if (field.value().isObject()) {
      field.keys().forEach(name -> walk(field.get(name), name, variables));
    } else if (field.isSet()) {
      String text = field.text();
      if ((SECRETS.contains(key) && !text.isEmpty() && !VARIABLE.matcher(text).matches())
          || PASSWORD_IN_URL.matcher(text).find()) {
        field.problem(
            "would put a secret into a ConfigMap; write ${NAME} and set NAME from a Secret in"
                + " the components' env");
      } else if (!VARIABLE.matcher(text).results().allMatch(v -> variables.contains(v.group(1)))) {
        field.warning("names a variable that no component's env sets, so it stays text");
      }
    }
  }
}
