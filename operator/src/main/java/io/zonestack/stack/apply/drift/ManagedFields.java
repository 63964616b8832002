package io.zonestack.stack.apply.drift;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import java.util.List;
import java.util.Map;

/**
 * Tells, without a write, whether an object is still as we applied it. An annotation holds the
 * digest of what we applied, and {@code metadata.managedFields} shows whether anyone has changed it
 * since: an edit takes a field from its manager, while the server's defaults and admission do not.
 */
public final class ManagedFields {
  /** Annotation with the digest of the rendering, written in the same request as the change. */
  public static final String APPLIED = "zonestack.io/applied";

  private ManagedFields() {}

  /** Whether we still manage every field of {@code desired} in the live object. */
  public static boolean isIntact(ObjectNode desired, ObjectNode live) {
    ObjectNode tracked = desired.deepCopy().without(List.of("apiVersion", "kind", "status"));
    tracked.withObjectProperty("metadata").remove(List.of("name", "namespace"));
    return applied(desired).equals(applied(live))
        && manages(ours(live), theirs(live), tracked, live);
  }

  public static boolean managesReplicas(ObjectNode live) {
    return ours(live).path("f:spec").has("f:replicas");
  }

  public static String applied(JsonNode object) {
    return object.path("metadata").path("annotations").path(APPLIED).asText("");
  }

  static boolean isOurs(JsonNode entry) {
    return entry.path("manager").asText().equals(Keys.MANAGER)
        && entry.path("operation").asText().equals("Apply")
        && !entry.has("subresource");
  }

  static JsonNode ours(ObjectNode live) {
    for (JsonNode entry : live.path("metadata").path("managedFields")) {
      if (isOurs(entry)) {
        return entry.path("fieldsV1");
      }
    }
    return MissingNode.getInstance();
  }

  /** Everyone else's fields, as one set. */
  static JsonNode theirs(ObjectNode live) {
    ObjectNode fields = Json.object();
    live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> !isOurs(entry))
        .forEach(entry -> merge(fields, entry.path("fieldsV1")));
    return fields;
  }

  static void merge(ObjectNode into, JsonNode fields) {
    fields.forEachEntry((name, children) -> merge(into.withObjectProperty(name), children));
  }

  private static boolean manages(JsonNode ours, JsonNode theirs, JsonNode desired, JsonNode live) {
    if (ours.isMissingNode()) {
      return desired.isNull() || (desired.isArray() && desired.isEmpty());
    }
    if (ours.isEmpty()) {
      // An empty entry means one of two things: we manage the value as a whole, or it is an object
      // and every field of ours in it has been taken by another manager or removed.
      return desired.propertyStream().noneMatch(field -> theirs.has("f:" + field.getKey()))
          && (!desired.isObject()
              || desired.isEmpty()
              || desired.propertyStream().anyMatch(field -> live.has(field.getKey())));
    }
    if (desired.isObject()) {
      return desired
          .propertyStream()
          .allMatch(
              field -> {
                String name = field.getKey();
                return manages(
                    ours.path("f:" + name),
                    theirs.path("f:" + name),
                    field.getValue(),
                    live.path(name));
              });
    }
    return desired
        .valueStream()
        .allMatch(
            item -> {
              String name = nameOf(item, ours);
              JsonNode liveItem =
                  live.valueStream()
                      .filter(each -> names(name, each))
                      .findFirst()
                      .orElse(MissingNode.getInstance());
              return manages(ours.path(name), theirs.path(name), item, liveItem);
            });
  }

  /** Finds a list item's entry, such as {@code k:{"name":"loki"}}, or returns an empty name. */
  private static String nameOf(JsonNode item, JsonNode fields) {
    return fields
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(name -> names(name, item))
        .findFirst()
        .orElse("");
  }

  private static boolean names(String name, JsonNode item) {
    return name.startsWith("v:")
        ? identity(name).equals(item)
        : name.startsWith("k:") && hasKey(item, identity(name));
  }

  /** Ignores parts of the key that the item lacks: the server defaults a port's protocol, say. */
  private static boolean hasKey(JsonNode item, JsonNode key) {
    return key.propertyStream()
        .allMatch(
            part ->
                !item.has(part.getKey())
                    || item.path(part.getKey()).asText().equals(part.getValue().asText()));
  }

  private static JsonNode identity(String name) {
    try {
      return Json.MAPPER.readTree(name.substring(2));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("managed fields name an item as " + name, e);
    }
  }
}
