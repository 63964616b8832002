package io.zonestack.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.drift.ManagedFields;
import io.zonestack.health.StackHealth;
import io.zonestack.plan.Component;
import io.zonestack.plan.Digests;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rendered object, made ready for comparing. Replicas stand apart, since they are not always
 * ours: an autoscaler may own them or have left them, and only the downscale guard lowers an
 * ingester set.
 *
 * @param body the object with the digest of its rendering, and without replicas
 */
record DesiredResource(Ref ref, ObjectNode body, @Nullable Integer replicas, boolean autoscaled) {
  static DesiredResource of(ObjectNode rendered, Set<String> autoscaledWorkloads) {
    Ref ref = Ref.of(rendered);
    ObjectNode body = rendered.deepCopy();
    JsonNode replicas =
        ref.isWorkload() ? body.withObjectProperty("spec").remove("replicas") : null;
    String digest = Digests.of(body.toString());
    body.withObject("/metadata/annotations").put(ManagedFields.APPLIED, digest);
    return new DesiredResource(
        ref,
        body,
        replicas == null ? null : replicas.asInt(),
        ref.isWorkload() && autoscaledWorkloads.contains(ref.name()));
  }

  String component() {
    return body.at("/metadata/labels").path(Keys.COMPONENT).asText("");
  }

  /** Differs whenever the same live object could need another write. */
  String fingerprint() {
    return ManagedFields.applied(body) + "/" + replicas + "/" + autoscaled;
  }

  /**
   * What to apply where there is no object. A set that is made anew keeps the pods that it left
   * behind: fewer replicas would be a downscale that no guard sees. Beside sets that keep what an
   * autoscaler left, it is as large as they are, since each zone holds a full copy.
   */
  ObjectNode toCreate(ObservedState inventory) {
    if (replicas == null || !isIngesterSet()) {
      return withReplicas(replicas);
    }
    int peers =
        keepsReplicas() && !autoscaled
            ? inventory.autoscaled().getOrDefault(Component.INGESTER, 0)
            : 0;
    return withReplicas(Math.max(Math.max(replicas, peers), inventory.ordinalsInUse(ref.name())));
  }

  private ObjectNode withReplicas(@Nullable Integer count) {
    ObjectNode object = body.deepCopy();
    if (count != null) {
      object.withObjectProperty("spec").put("replicas", count);
    }
    return object;
  }

  boolean isSettled(ObjectNode live) {
    return ManagedFields.isIntact(body, live)
        && (!setsReplicas(live) || Objects.equals(replicas, replicasOf(live)));
  }

  /** What to apply over a live object. */
  ObjectNode toUpdate(ObjectNode live) {
    ObjectNode object = withReplicas(setsReplicas(live) ? replicas : null);
    if (replicas != null && !setsReplicas(live) && ManagedFields.managesReplicas(live)) {
      // Leaving out a field that only we manage would reset it to 1.
      object.withObjectProperty("spec").put("replicas", replicasOf(live));
    }
    return object;
  }

  /** Whether {@link #toUpdate} depends on the live replicas, and must not outlive them. */
  boolean dependsOnLiveReplicas() {
    return replicas != null && neverLowers();
  }

  private boolean setsReplicas(ObjectNode live) {
    return replicas != null && !autoscaled && !(neverLowers() && replicasOf(live) > replicas);
  }

  private boolean neverLowers() {
    return isIngesterSet() || keepsReplicas();
  }

  private boolean keepsReplicas() {
    return body.at("/metadata/annotations").has(Keys.AUTOSCALED);
  }

  private boolean isIngesterSet() {
    return component().equals(StackHealth.INGESTER);
  }

  private static int replicasOf(ObjectNode live) {
    return live.at("/spec/replicas").asInt(1);
  }
}
