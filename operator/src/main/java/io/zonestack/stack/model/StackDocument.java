package io.zonestack.stack.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStackSpec.ManagementState;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.kube.Events;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.watch.Trim;
import java.util.Objects;

/**
 * A ZoneStack from the API server or from a file. Its spec stays a JSON tree, so that the planner
 * can name every field that is unknown or has the wrong type.
 */
public record StackDocument(ObjectNode tree, ZoneStackStatus status) {
  private static final ZoneStackStatus NO_STATUS = Json.as(Json.object(), ZoneStackStatus.class);
  private static final JsonNode UNMANAGED = Json.MAPPER.valueToTree(ManagementState.UNMANAGED);

  public static StackDocument of(ObjectNode object) {
    JsonNode status = object.remove("status");
    return new StackDocument(
        Trim.metadata(object), status == null ? NO_STATUS : Json.as(status, ZoneStackStatus.class));
  }

  public Key key() {
    return Key.of(tree);
  }

  /** Returns an empty string for a stack that is not in the cluster. */
  public String uid() {
    return Generation.of(tree).uid();
  }

  public long generation() {
    return Generation.of(tree).number();
  }

  public String resourceVersion() {
    return tree.at("/metadata/resourceVersion").asText();
  }

  /** The stack as the subject of an Event. */
  public Events.Subject subject() {
    return Events.Subject.of(Kind.STACK, key(), uid());
  }

  /** Makes the stack an object's controller. */
  public void own(ObjectNode object) {
    // The order of these keys is part of the digest, so changing it would rewrite every object.
    object
        .withArray("/metadata/ownerReferences")
        .addObject()
        .put("apiVersion", Kind.STACK.apiVersion())
        .put("kind", Kind.STACK.kind())
        .put("name", key().name())
        .put("uid", uid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);
  }

  /** Whether its spec has this field. */
  public boolean sets(String field) {
    return tree.path("spec").hasNonNull(field);
  }

  /** Whether its status is about its current spec. */
  public boolean isObserved() {
    return Objects.equals(status.observedGeneration(), generation());
  }

  public boolean isBeingDeleted() {
    return tree.path("metadata").has("deletionTimestamp");
  }

  public boolean isManaged() {
    return !tree.at("/spec/managementState").equals(UNMANAGED);
  }
}
