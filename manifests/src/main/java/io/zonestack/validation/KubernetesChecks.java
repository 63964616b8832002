package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Text;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Checks the parts of a spec that are in Kubernetes' own types, for the common mistakes that the
 * API server would refuse only once half of a stack was applied.
 */
public final class KubernetesChecks {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  private KubernetesChecks() {}

  static void tolerations(ArrayNode tolerations, String path, Findings findings) {
    each(
        tolerations,
        path,
        (toleration, at) -> {
          oneOf(toleration, "operator", List.of("Equal", "Exists"), at, findings);
          oneOf(
              toleration,
              "effect",
              List.of("NoSchedule", "PreferNoSchedule", "NoExecute"),
              at,
              findings);
          String key = toleration.path("key").asText();
          String value = toleration.path("value").asText();
          boolean exists = toleration.path("operator").asText().equals("Exists");
          if (!key.isEmpty()) {
            Syntax.LABEL_KEY.check(key, at + ".key", findings);
          } else if (!exists) {
            findings.problem(at + ".operator", "must be Exists where there is no key");
          }
          if (Syntax.LABEL_VALUE.check(value, at + ".value", findings)
              && exists
              && !value.isEmpty()) {
            findings.problem(at + ".value", "must be empty with the operator Exists");
          }
          if (toleration.has("tolerationSeconds")
              && !toleration.path("effect").asText().equals("NoExecute")) {
            findings.problem(at + ".effect", "must be NoExecute with tolerationSeconds");
          }
        });
  }

  static void antiAffinity(ObjectNode affinity, String path, Findings findings) {
    each(affinity.path(REQUIRED), path + "." + REQUIRED, (term, at) -> term(term, at, findings));
    each(
        affinity.path(PREFERRED),
        path + "." + PREFERRED,
        (weighted, at) -> {
          within(weighted.path("weight"), 1, 100, at + ".weight", findings);
          term(weighted.path("podAffinityTerm"), at + ".podAffinityTerm", findings);
        });
  }

  private static void term(JsonNode term, String path, Findings findings) {
    Syntax.LABEL_KEY.check(term.path("topologyKey").asText(), path + ".topologyKey", findings);
    for (String field : List.of("namespaces", "namespaceSelector")) {
      if (term.has(field)) {
        findings.problem(
            path + "." + field, "would keep other namespaces' pods off nodes; remove it");
      }
    }
  }

  public static void metrics(ArrayNode metrics, String path, Findings findings) {
    each(
        metrics,
        path,
        (metric, at) -> {
          String type = metric.path("type").asText();
          if (type.isEmpty()) {
            findings.problem(at + ".type", "is required");
          } else if (oneOf(
              metric,
              "type",
              List.of("Resource", "ContainerResource", "Pods", "Object", "External"),
              at,
              findings)) {
            String source = Character.toLowerCase(type.charAt(0)) + type.substring(1);
            if (!metric.path(source).path("target").has("type")) {
              findings.problem(
                  at + "." + source + ".target.type", "is required for a metric of type " + type);
            }
          }
        });
  }

  public static void behavior(ObjectNode behavior, String path, Findings findings) {
    for (Map.Entry<String, JsonNode> direction : behavior.properties()) {
      JsonNode rules = direction.getValue();
      String base = path + "." + direction.getKey();
      if (rules.has("stabilizationWindowSeconds")) {
        within(
            rules.get("stabilizationWindowSeconds"),
            0,
            3600,
            base + ".stabilizationWindowSeconds",
            findings);
      }
      oneOf(rules, "selectPolicy", List.of("Max", "Min", "Disabled"), base, findings);
      each(
          rules.path("policies"),
          base + ".policies",
          (policy, at) -> {
            oneOf(policy, "type", List.of("Pods", "Percent"), at, findings);
            within(policy.path("periodSeconds"), 1, 1800, at + ".periodSeconds", findings);
          });
    }
  }

  private static void within(JsonNode number, int min, int max, String path, Findings findings) {
    if (number.asInt() < min || number.asInt() > max) {
      findings.problem(path, "must be from " + min + " to " + max);
    }
  }

  private static boolean oneOf(
      JsonNode parent, String field, List<String> choices, String path, Findings findings) {
    String value = parent.path(field).asText();
    boolean known = value.isEmpty() || choices.contains(value);
    if (!known) {
      findings.problem(
          path + "." + field,
          Text.quote(value) + " is not supported; " + FieldNames.suggest(value, choices));
    }
    return known;
  }

  static void each(JsonNode list, String path, BiConsumer<JsonNode, String> check) {
    for (int i = 0; i < list.size(); i++) {
      check.accept(list.get(i), path + "[" + i + "]");
    }
  }
}
