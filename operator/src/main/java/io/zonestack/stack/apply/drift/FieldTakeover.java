package io.zonestack.stack.apply.drift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Makes other managers' fields ours, so that the next apply removes those that we do not render. An
 * apply cannot remove another's field by itself.
 */
public final class FieldTakeover {
  private FieldTakeover() {}

  /** Takes kubectl's fields of an object that was made from the output of {@code render}. */
  public static Optional<ArrayNode> ofAdopted(ObjectNode live) {
    Set<String> makers = Set.of("kubectl", "kubectl-client-side-apply", "kubectl-create");
    return ManagedFields.applied(live).isEmpty()
        ? take(live, sections(makers::contains, List.of("f:metadata", "f:spec", "f:data")))
        : Optional.empty();
  }

  /**
   * Takes the fields of an edit that makes our apply invalid, such as a variable's {@code value}
   * beside our {@code valueFrom}. If the API server accepted this rendering before, an edit must be
   * at fault, so every manager's spec fields are taken; otherwise only kubectl's are.
   */
  public static Optional<ArrayNode> ofConflicting(ObjectNode desired, ObjectNode live) {
    boolean acceptedBefore = ManagedFields.applied(desired).equals(ManagedFields.applied(live));
    Predicate<String> editors =
        manager ->
            !manager.equals("kubectl-rollout") && (acceptedBefore || manager.startsWith("kubectl"));
    return take(live, sections(editors, List.of("f:spec")));
  }

  /**
   * Takes a field that someone set by hand and that the spec now sets to the same value. Our apply
   * would only share it with the editor, so it would stay when the spec later drops it.
   *
   * @param next the result of a dry run of our apply
   */
  public static Optional<ArrayNode> ofShared(ObjectNode next, ObjectNode live) {
    ObjectNode shared = common(ManagedFields.ours(next), ManagedFields.theirs(next));
    return take(
        live,
        entry ->
            entry.path("operation").asText().equals("Update")
                    && !entry.path("manager").asText().equals(Keys.MANAGER)
                ? common(entry.path("fieldsV1"), shared)
                : JsonNodeFactory.instance.objectNode());
  }

  private static UnaryOperator<ObjectNode> sections(
      Predicate<String> managers, List<String> sections) {
    return entry ->
        entry
            .withObjectProperty("fieldsV1")
            .deepCopy()
            .retain(managers.test(entry.path("manager").asText()) ? sections : List.of());
  }

  /** The fields that are in both sets. A field is a leaf of the tree. */
  private static ObjectNode common(JsonNode some, JsonNode others) {
    ObjectNode both = JsonNodeFactory.instance.objectNode();
    some.forEachEntry(
        (name, children) -> {
          ObjectNode below = common(children, others.path(name));
          if (!below.isEmpty()
              || (children.isEmpty() && others.has(name) && others.path(name).isEmpty())) {
            both.set(name, below);
          }
        });
    return both;
  }

  private static void remove(ObjectNode from, JsonNode fields) {
    fields.forEachEntry(
        (name, children) -> {
          ObjectNode below = from.withObjectProperty(name);
          remove(below, children);
          if (below.isEmpty()) {
            from.remove(name);
          }
        });
  }

  /**
   * The new managed fields, or empty if there is nothing to take.
   *
   * @param chosen the fields to take from another manager's entry
   */
  private static Optional<ArrayNode> take(ObjectNode live, UnaryOperator<ObjectNode> chosen) {
    ArrayNode entries = JsonNodeFactory.instance.arrayNode();
    ObjectNode ours = JsonNodeFactory.instance.objectNode();
    boolean taken = false;
    for (JsonNode original : live.at("/metadata/managedFields")) {
      ObjectNode entry = original.deepCopy();
      ObjectNode fields = entry.withObjectProperty("fieldsV1");
      if (ManagedFields.isOurs(entry)) {
        ManagedFields.merge(ours, fields);
        continue;
      }
      if (!entry.has("subresource")) {
        ObjectNode moved = chosen.apply(entry);
        taken |= !moved.isEmpty();
        ManagedFields.merge(ours, moved);
        remove(fields, moved);
      }
      if (!fields.isEmpty()) {
        entries.add(entry);
      }
    }
    entries
        .addObject()
        .put("manager", Keys.MANAGER)
        .put("operation", "Apply")
        .put("apiVersion", live.path("apiVersion").asText())
        .put("fieldsType", "FieldsV1")
        .set("fieldsV1", ours);
    return taken ? Optional.of(entries) : Optional.empty();
  }
}
