package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.Trees;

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
  public static void checkConfigMaps(Field spec) {
    String message = "would not fit in a ConfigMap of 1 MiB; shorten it";
    Field given = spec.get("limits");
    Field limits = given.isSound() ? given : given.holding(Trees.object());
    if (writtenSize(limits.get("tenants").value(), 0) > MAX_CONFIG_BYTES) {
      limits.get("tenants").problem(message);
    }
    Field tenants = spec.get("tenants");
    if (tenants.isSound() && writtenSize(tenants.value(), 0) > MAX_CONFIG_BYTES) {
      tenants.problem(message);
    }
    long config = writtenSize(spec.get("config").value(), 0);
    long global = writtenSize(limits.get("global").value(), 0);
    if (config + global > MAX_CONFIG_BYTES) {
      (config > global ? spec.get("config") : limits.get("global")).problem(message);
    }
  }

  public static void checkTemplate(Field template) {
    if (!template.isSound()) {
      return;
    }
    if (count(template.value()) > MAX_TEMPLATE_VALUES) {
      template.problem(
          "has more than " + MAX_TEMPLATE_VALUES + " values; shorten its lists and maps");
    } else if (writtenSize(template.value(), 0) > MAX_TEMPLATE_BYTES) {
      template.problem("is larger than 256 KiB; move long text into a ConfigMap");
    }
  }

  /** Reports a config that nests too deeply. Call this before anything else walks it. */
  public static boolean tooDeep(Field config) {
    boolean deep = deeperThan(config.value(), MAX_CONFIG_DEPTH);
    if (deep) {
      config.problem("nests deeper than " + MAX_CONFIG_DEPTH + " levels; no setting of Loki does");
    }
    return deep;
  }

  private static boolean deeperThan(JsonNode node, int levels) {
    return node.valueStream().anyMatch(child -> levels == 0 || deeperThan(child, levels - 1));
  }

  /** How many values a tree has, its mappings and lists included. */
  private static long count(JsonNode node) {
    return 1 + node.valueStream().mapToLong(SizeLimits::count).sum();
  }

  /** An upper bound on a tree's bytes as YAML, with room for escapes and for Loki's longer keys. */
  private static long writtenSize(JsonNode node, int depth) {
    long own = 2L * depth + 12 + writtenSize(node.asText());
    long keys = node.propertyStream().mapToLong(field -> writtenSize(field.getKey())).sum();
    return own + keys + node.valueStream().mapToLong(child -> writtenSize(child, depth + 1)).sum();
  }

  private static long writtenSize(String text) {
    return text.chars()
        .mapToLong(c -> c < ' ' || c > '~' || c == '\\' || c == '"' || c == '$' ? 7 : 1)
        .sum();
  }
}
