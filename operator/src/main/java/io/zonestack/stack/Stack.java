package io.zonestack.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.watch.Trim;
import java.util.Objects;

/** A stack as the API server has it, or as a file would make it. */
record Stack(ObjectNode tree, ZoneStackStatus status) {
  private static final ZoneStackStatus NO_STATUS = Json.as(Json.object(), ZoneStackStatus.class);

  static Stack of(ObjectNode object) {
    JsonNode status = object.remove("status");
    return new Stack(
        Trim.metadata(object), status == null ? NO_STATUS : Json.as(status, ZoneStackStatus.class));
  }

  Key key() {
    return Key.of(tree);
  }

  /** Empty for a stack that is not in the cluster. */
  String uid() {
    return Generation.of(tree).uid();
  }

  long generation() {
    return Generation.of(tree).number();
  }

  /** Whether its status is about its current spec. */
  boolean isObserved() {
    return Objects.equals(status.observedGeneration(), generation());
  }

  boolean isBeingDeleted() {
    return tree.path("metadata").has("deletionTimestamp");
  }

  boolean isManaged() {
    return !tree.path("spec").path("managementState").asText().equals("Unmanaged");
  }
}
