package io.zonestack.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns the Loki operator's LokiStack into a ZoneStack. */
public final class LokiStacks {
  /** A ZoneStack that is not validated yet, and the fields that it reads differently. */
  public record Converted(ObjectNode stack, List<Problem> notes) {}

  private static final String FACTOR = "spec.replication.factor";

  private LokiStacks() {}

  public static boolean is(ObjectNode document) {
    return document.path("kind").asText().equals("LokiStack");
  }

  /**
   * Converts a LokiStack's own fields. One that neither kind knows stays, for the planner to
   * report. {@link Conversion} also carries over what the Loki operator does beyond those fields.
   */
  public static Converted convert(ObjectNode lokiStack) {
    List<Problem> notes = new ArrayList<>();
    ObjectNode stack =
        Trees.object().put("apiVersion", ZoneStack.API_VERSION).put("kind", ZoneStack.KIND);
    stack.set("metadata", metadata(lokiStack.path("metadata")));
    for (Map.Entry<String, JsonNode> field : lokiStack.properties()) {
      if (!field.getKey().equals("status")) {
        stack.putIfAbsent(field.getKey(), field.getValue().deepCopy());
      }
    }
    if (stack.get("spec") instanceof ObjectNode spec) {
      factor(spec, notes);
      if (spec.get("storage") instanceof ObjectNode storage && storage.path("schemas").isEmpty()) {
        ObjectNode schema = storage.putArray("schemas").addObject();
        schema.put("version", "v11").put("effectiveDate", "2020-10-11");
        notes.add(
            new Problem(StoragePlan.SCHEMAS, "set to a LokiStack's default, v11 from 2020-10-11"));
      }
    }
    return new Converted(stack, List.copyOf(notes));
  }

  /** Keeps what a person wrote, and drops what the API server and kubectl added. */
  static ObjectNode metadata(JsonNode given) {
    ObjectNode metadata = Trees.object();
    for (String field : List.of("name", "namespace", "labels", "annotations")) {
      if (given.hasNonNull(field)) {
        metadata.set(field, given.get(field).deepCopy());
      }
    }
    if (metadata.get("annotations") instanceof ObjectNode annotations) {
      annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
      annotations.properties().removeIf(entry -> entry.getKey().startsWith("loki.grafana.com/"));
      if (annotations.isEmpty()) {
        metadata.remove("annotations");
      }
    }
    return metadata;
  }

  private static void factor(ObjectNode spec, List<Problem> notes) {
    JsonNode old = spec.remove("replicationFactor");
    boolean hasOld = old != null && !old.isNull();
    if (spec.hasNonNull("replication") && !spec.get("replication").isObject()) {
      return;
    }
    int ingesters = spec.path("template").path("ingester").path("replicas").asInt();
    if (spec.path("replication").hasNonNull("factor")) {
      if (hasOld) {
        notes.add(new Problem("spec.replicationFactor", "left out: " + FACTOR + " is set"));
      }
    } else if (hasOld) {
      Trees.at(spec, "replication").set("factor", old);
      notes.add(new Problem("spec.replicationFactor", "moved to " + FACTOR));
    } else if (!spec.path("size").asText().equals("1x.demo")) {
      if (ingesters == 2) {
        Trees.at(spec, "replication").put("factor", 2);
        notes.add(
            new Problem(FACTOR, "set to a LokiStack's default of 2, as there are two ingesters"));
      } else {
        notes.add(new Problem(FACTOR, "is unset, which means 3 here and 2 in a LokiStack"));
      }
    }
  }
}
