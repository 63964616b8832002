package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.Trees;
import java.util.Map;

/** Refuses a spec that is too large or too deep to render. */
public final class SizeLimits {
  private static final int MAX_CONFIG_DEPTH = 20;

  /** A ConfigMap holds 1 MiB. */
  private static final int MAX_CONFIG_BYTES = 1_000_000;

  /** A component's template is copied into a workload for each zone, all in memory at once. */
  private static final int MAX_TEMPLATE_VALUES = 2000;

  private static final int MAX_TEMPLATE_BYTES = 256 << 10;

  private SizeLimits() {}

  /** Checks the parts of a spec that go into ConfigMaps. */
  public static void checkConfigMaps(JsonNode spec, Findings findings) {
    String message = "would not fit in a ConfigMap of 1 MiB; shorten it";
    JsonNode limits = findings.hasWithin("spec.limits") ? Trees.object() : spec.path("limits");
    if (writtenSize(limits.path("tenants"), 0) > MAX_CONFIG_BYTES) {
      findings.problem("spec.limits.tenants", message);
    }
    long config = writtenSize(spec.path("config"), 0);
    long global = writtenSize(limits.path("global"), 0);
    if (config + global > MAX_CONFIG_BYTES) {
      findings.problem(config > global ? ConfigRules.PATH : "spec.limits.global", message);
    }
  }

  public static void checkTemplates(JsonNode templates, Findings findings) {
    for (Map.Entry<String, JsonNode> template : templates.properties()) {
      String path = FieldNames.child("spec.template", template.getKey());
      if (findings.hasWithin(path)) {
        continue;
      }
      if (count(template.getValue()) > MAX_TEMPLATE_VALUES) {
        findings.problem(
            path, "has more than " + MAX_TEMPLATE_VALUES + " values; shorten its lists and maps");
      } else if (writtenSize(template.getValue(), 0) > MAX_TEMPLATE_BYTES) {
        findings.problem(path, "is larger than 256 KiB; move long text into a ConfigMap");
      }
    }
  }

  /** Reports a config that nests too deeply. Call this before anything else walks it. */
  public static boolean tooDeep(JsonNode config, Findings findings) {
    boolean deep = deeperThan(config, MAX_CONFIG_DEPTH);
    if (deep) {
      findings.problem(
          ConfigRules.PATH,
          "nests deeper than " + MAX_CONFIG_DEPTH + " levels; no setting of Loki does");
    }
    return deep;
  }

  private static boolean deeperThan(JsonNode node, int levels) {
    for (JsonNode child : node) {
      if (levels == 0 || deeperThan(child, levels - 1)) {
        return true;
      }
    }
    return false;
  }

  /** How many values a tree has, its mappings and lists included. */
  private static long count(JsonNode node) {
    long count = 1;
    for (JsonNode child : node) {
      count += count(child);
    }
    return count;
  }

  /** An upper bound on a tree's bytes as YAML, with room for escapes and for Loki's longer keys. */
  private static long writtenSize(JsonNode node, int depth) {
    long size = 2L * depth + 12;
    if (node.isValueNode()) {
      size += writtenSize(node.asText());
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      size += writtenSize(field.getKey());
    }
    for (JsonNode child : node) {
      size += writtenSize(child, depth + 1);
    }
    return size;
  }

  private static long writtenSize(String text) {
    return text.chars()
        .mapToLong(c -> c < ' ' || c > '~' || c == '\\' || c == '"' || c == '$' ? 7 : 1)
        .sum();
  }
}
