package io.zonestack.render;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.StackObjects;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import java.util.List;
import java.util.stream.Stream;

/** Renders a stack. The same plan always gives the same objects, in the same order. */
public final class Renderer {
  /** The label that tells a stack's main configuration from its runtime configuration. */
  public static final String CONFIG_LABEL = "zonestack.io/config";

  /** The value of that label on a main configuration. Old ones stay while a pod mounts them. */
  public static final String MAIN_CONFIG = "main";

  private Renderer() {}

  /** The stack's objects in the order to apply them, with no owner references. */
  public static List<HasMetadata> render(Plan plan) {
    // Reading each object back turns the parts that came from the spec as trees into typed fields.
    return objects(plan).<HasMetadata>map(object -> reread(object, object.getClass())).toList();
  }

  /** The same objects as JSON trees. */
  public static List<ObjectNode> trees(Plan plan) {
    return objects(plan).map(object -> reread(object, ObjectNode.class)).toList();
  }

  private static Stream<HasMetadata> objects(Plan plan) {
    return StackObjects.of(plan, ComponentDefinition.all()).stream();
  }

  /**
   * Converts through JSON text, so that a tree equals the same object as read from the API server.
   * A direct conversion would keep Java's longs, and Jackson's LongNode never equals an IntNode.
   */
  private static <T> T reread(HasMetadata object, Class<T> type) {
    try {
      return Trees.mapper().readValue(Trees.mapper().writeValueAsString(object), type);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("cannot write a " + object.getKind() + " as JSON", e);
    }
  }
}
