package io.zonestack.stack.apply;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.render.Renderer;
import io.zonestack.stack.apply.drift.Difference;
import io.zonestack.stack.apply.drift.FieldTakeover;
import io.zonestack.stack.apply.drift.ImmutableFields;
import io.zonestack.stack.apply.drift.ManagedFields;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.apply.drift.ObjectChange.Action;
import io.zonestack.stack.apply.drift.ObjectDiff;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares rendered objects with the cluster. It reads and makes dry runs, and changes nothing. */
record ResourceComparer(Rest rest, StackDocument stack, ObservedState observed) {
  /** Bounded, because a busy workload's status may change during every comparison. */
  private static final int REREADS = 3;

  /**
   * What comparing one object with the cluster found.
   *
   * @param live the object as it was read, if it exists
   * @param change the write that it needs, if any
   * @param body the object to apply for that change
   * @param managedFields the fields' new managers, if some must be taken over before an apply works
   * @param refusals what Kubernetes will not let change
   */
  record ResourceDiff(
      DesiredResource desired,
      @Nullable ObjectNode live,
      @Nullable ObjectChange change,
      @Nullable ObjectNode body,
      @Nullable ArrayNode managedFields,
      List<String> refusals) {}

  ResourceDiff compare(DesiredResource desired) throws StackRefusedException {
    return compare(desired, REREADS);
  }

  private ResourceDiff compare(DesiredResource desired, int rereads) throws StackRefusedException {
    ResourceRef ref = desired.ref();
    ObjectNode live = readRendered(ref).orElse(null);
    if (live == null) {
      return creation(desired);
    }
    ResourceFingerprint found = ResourceFingerprint.of(live);
    if (!found.belongsTo(stack)) {
      throw StackRefusedException.nameConflict(ref, found, stack);
    }
    ObjectNode body = desired.toUpdate(live);
    List<String> refusals = new ArrayList<>(ImmutableFields.keepLive(body, live));
    ResourceDiff noWrite = new ResourceDiff(desired, live, null, null, null, refusals);
    if (desired.isSettled(live)) {
      return noWrite;
    }
    ObjectNode next;
    try {
      next = rest.applyDryRun(ref.kind(), body);
    } catch (KubernetesClientException e) {
      refusals.add(refusal(ref, e));
      ArrayNode takeover =
          e.getCode() == 422 ? FieldTakeover.ofConflicting(body, live).orElse(null) : null;
      return new ResourceDiff(desired, live, null, null, takeover, refusals);
    }
    String version = "/metadata/resourceVersion";
    if (rereads > 0 && !next.at(version).equals(live.at(version))) {
      // Someone wrote between the read and the dry run, and their change would look like ours.
      return compare(desired, rereads - 1);
    }
    List<Difference> differences = ObjectDiff.between(live, next);
    if (differences.isEmpty()
        && !refusals.isEmpty()
        && ManagedFields.applied(live).equals(ManagedFields.applied(body))) {
      // Only immutable fields differ, so there is nothing to write.
      return noWrite;
    }
    ObjectChange change = desired.change(Action.UPDATE, differences);
    // When we apply the live pod template again, it includes other managers' fields. Do not take
    // those over.
    ArrayNode takeover =
        FieldTakeover.ofAdopted(live)
            .or(
                () ->
                    desired.keepsLiveTemplate()
                        ? Optional.empty()
                        : FieldTakeover.ofShared(next, live))
            .orElse(null);
    return new ResourceDiff(desired, live, change, body, takeover, refusals);
  }

  /** Describes why the API server refused an object. Rethrows a failure that a retry may fix. */
  static String refusal(ResourceRef ref, KubernetesClientException failure) {
    if (!Rest.isRefusal(failure)) {
      throw failure;
    }
    return ref + " was refused: " + Rest.messageOf(failure);
  }

  /** A new main ConfigMap is shown as its differences from the one that it replaces. */
  private ResourceDiff creation(DesiredResource desired) {
    List<Difference> differences = List.of();
    if (Renderer.MAIN_CONFIG.equals(desired.label(Renderer.CONFIG_LABEL))) {
      differences =
          mainConfigInUse(desired.component())
              .map(old -> ObjectDiff.betweenConfigurations(old, desired.body()))
              .orElse(List.of());
    }
    ObjectChange change = desired.change(Action.CREATE, differences);
    return new ResourceDiff(desired, null, change, desired.toCreate(observed), null, List.of());
  }

  /** The ConfigMap that all components share has no component label; the ingesters mount it. */
  private Optional<ObjectNode> mainConfigInUse(String component) {
    String user = component.isEmpty() ? Keys.INGESTER : component;
    return observed
        .templateConfigMaps(workload -> ObservedState.isOf(user, workload))
        .sorted()
        .map(name -> new ResourceRef(Kind.CONFIG_MAP, name))
        .filter(
            ref ->
                Optional.ofNullable(observed.objects().get(ref))
                    .filter(live -> live.isMainConfig() && live.component().equals(component))
                    .isPresent())
        .findFirst()
        .flatMap(this::read);
  }

  private Optional<ObjectNode> readRendered(ResourceRef ref) throws StackRefusedException {
    try {
      return read(ref);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403 && ref.kind().isOptional()) {
        throw StackRefusedException.rightsMissing(e);
      }
      throw e;
    }
  }

  private Optional<ObjectNode> read(ResourceRef ref) {
    return rest.get(ref.kind(), ref.in(stack.key().namespace()));
  }
}
