package io.zonestack.stack.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Kind;
import io.zonestack.plan.Component;
import io.zonestack.plan.Digests;
import io.zonestack.stack.apply.drift.Difference;
import io.zonestack.stack.apply.drift.ManagedFields;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceRef;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rendered object, ready to be compared. Its replicas are kept apart, because an autoscaler may
 * have set the live ones, and because only the downscale guard may lower an ingester set.
 *
 * @param body the object with the digest of its rendering, and without replicas
 */
public record DesiredResource(
    ResourceRef ref, ObjectNode body, @Nullable Integer replicas, boolean autoscaled) {
  /** Takes over the rendered tree, and changes it. */
  static DesiredResource of(ObjectNode body, Set<String> autoscaledWorkloads) {
    ResourceRef ref = ResourceRef.of(body);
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

  String label(String key) {
    return body.at("/metadata/labels").path(key).asText("");
  }

  String component() {
    return label(Keys.COMPONENT);
  }

  ObjectChange change(ObjectChange.Action action, List<Difference> differences) {
    return new ObjectChange(action, ref.kind().kind(), ref.name(), component(), differences);
  }

  /** A value that changes whenever an unchanged live object could need another write. */
  String version() {
    return ManagedFields.applied(body) + "/" + replicas + "/" + autoscaled;
  }

  /**
   * What to apply where there is no object. An ingester set that is created again covers the pods
   * that its predecessor left behind, since fewer replicas would be a downscale that no guard sees.
   * If an autoscaler has sized its sibling sets, it gets that size too, because each zone holds a
   * full copy of the data.
   */
  ObjectNode toCreate(ObservedState observed) {
    if (replicas == null || !isIngesterSet()) {
      return withReplicas(replicas);
    }
    int peers = keepsReplicas() ? observed.autoscaled().getOrDefault(Component.INGESTER, 0) : 0;
    return withReplicas(Math.max(Math.max(replicas, peers), observed.ordinalsInUse(ref.name())));
  }

  private ObjectNode withReplicas(@Nullable Integer count) {
    ObjectNode object = body.deepCopy();
    if (count != null) {
      object.withObjectProperty("spec").put("replicas", count);
    }
    return object;
  }

  /** A budget that the guard has opened or closed stays so, until the guard puts it back. */
  boolean isSettled(ObjectNode live) {
    if (isIngesterBudget() && live.at("/metadata/annotations").has(Guard.OPEN_ZONE)) {
      return true;
    }
    return ManagedFields.isIntact(body, live)
        && (!setsReplicas(live) || Objects.equals(replicas, replicasOf(live)));
  }

  /** What to apply over a live object. */
  ObjectNode toUpdate(ObjectNode live) {
    ObjectNode update = withReplicasFor(live);
    if (keepsLiveTemplate()) {
      update.withObject("/spec").set("template", live.at("/spec/template").deepCopy());
    }
    return update;
  }

  private ObjectNode withReplicasFor(ObjectNode live) {
    if (setsReplicas(live)) {
      return withReplicas(replicas);
    }
    // Repeat the live value: an apply that leaves out a field which only we manage resets it.
    boolean repeats = replicas != null && ManagedFields.managesReplicas(live);
    return withReplicas(repeats ? replicasOf(live) : null);
  }

  /** Whether {@link #toUpdate} uses the live replicas, and so must fail if they have changed. */
  boolean dependsOnLiveReplicas() {
    return replicas != null && neverLowers();
  }

  /** Whether a write must fail if the object has changed since it was read. */
  boolean needsPrecondition() {
    return dependsOnLiveReplicas() || isIngesterBudget();
  }

  private boolean isIngesterBudget() {
    return ref.kind().equals(Kind.PDB) && component().equals(Keys.INGESTER);
  }

  /** This StatefulSet, marked so that Kubernetes and the guard replace none of its ready pods. */
  DesiredResource awaitingCanary() {
    ObjectNode held = variant("-marked");
    held.withObject("/metadata/annotations").put(Keys.AWAITS_CANARY, "true");
    held.withObject("/spec").putObject("updateStrategy").put("type", "OnDelete");
    return new DesiredResource(ref, held, replicas, autoscaled);
  }

  /** This workload with whatever pod template it has now. */
  DesiredResource withLiveTemplate() {
    ObjectNode held = variant("-kept");
    held.withObject("/spec").remove("template");
    return new DesiredResource(ref, held, replicas, autoscaled);
  }

  boolean keepsLiveTemplate() {
    return ref.isWorkload() && !body.path("spec").has("template");
  }

  private ObjectNode variant(String suffix) {
    ObjectNode copy = body.deepCopy();
    copy.withObject("/metadata/annotations")
        .put(ManagedFields.APPLIED, ManagedFields.applied(body) + suffix);
    return copy;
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
    return component().equals(Keys.INGESTER);
  }

  private static int replicasOf(ObjectNode live) {
    return live.at("/spec/replicas").asInt(1);
  }
}
