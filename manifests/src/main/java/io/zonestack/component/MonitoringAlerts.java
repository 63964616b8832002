package io.zonestack.component;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.input.YamlTrees;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The spec of a stack's PrometheusRule, which is the resource alerts.yaml with blanks filled. */
final class MonitoringAlerts {
  private static final ObjectNode TEMPLATE = read();

  private MonitoringAlerts() {}

  static ObjectNode spec(Plan plan) {
    // The names are safe in PromQL, since the planner allows only letters, digits and dashes.
    String namespace = plan.namespace();
    String stack =
        (namespace == null ? "" : "namespace=\"" + namespace + "\", ")
            + ("stack=\"" + plan.name() + "\"");
    long ingesterSets =
        plan.workloads(Component.INGESTER).stream().filter(set -> set.replicas() > 0).count();
    String zones = String.valueOf(Math.max(plan.factor(), ingesterSets));
    ObjectNode spec = TEMPLATE.deepCopy();
    for (JsonNode rule : spec.findParents("expr")) {
      String query = rule.get("expr").asText();
      ((ObjectNode) rule).put("expr", query.replace("$STACK", stack).replace("$ZONES", zones));
    }
    return spec;
  }

  private static ObjectNode read() {
    try (InputStream in =
        requireNonNull(MonitoringAlerts.class.getResourceAsStream("alerts.yaml"))) {
      return (ObjectNode) YamlTrees.read(new String(in.readAllBytes(), UTF_8)).get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
