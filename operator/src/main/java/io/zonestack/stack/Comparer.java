package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.drift.Diff;
import io.zonestack.drift.Difference;
import io.zonestack.drift.Immutables;
import io.zonestack.drift.ManagedFields;
import io.zonestack.drift.ObjectChange;
import io.zonestack.drift.ObjectChange.Action;
import io.zonestack.drift.Takeover;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares rendered objects with the cluster. It reads and makes dry runs, and changes nothing. */
final class Comparer {
  private final Rest rest;
  private final Stack stack;
  private final ObservedState inventory;

  Comparer(Rest rest, Stack stack, ObservedState inventory) {
    this.rest = rest;
    this.stack = stack;
    this.inventory = inventory;
  }

  ResourceDiff compare(DesiredResource target) throws Blocked {
    Ref ref = target.ref();
    ObjectNode live = rest.get(ref.kind(), ref.in(stack.key().namespace())).orElse(null);
    if (live == null) {
      return creation(target);
    }
    refuseStrangers(ref, ResourceFingerprint.of(live));
    ObjectNode body = target.toUpdate(live);
    List<String> refusals = new ArrayList<>(Immutables.keepLive(body, live));
    if (target.isSettled(live)) {
      return ResourceDiff.settled(target, live, refusals);
    }
    try {
      ObjectNode next = rest.applyDryRun(ref.kind(), body);
      List<Difference> differences = Diff.between(live, next);
      if (differences.isEmpty()
          && !refusals.isEmpty()
          && ManagedFields.applied(live).equals(ManagedFields.applied(body))) {
        // All that differs is what cannot change.
        return ResourceDiff.settled(target, live, refusals);
      }
      ObjectChange change = change(Action.UPDATE, target, differences);
      ArrayNode takeover =
          Takeover.ofAdopted(live).or(() -> Takeover.ofShared(next, live)).orElse(null);
      return new ResourceDiff(target, live, change, body, takeover, refusals);
    } catch (KubernetesClientException e) {
      refusals.add(refusal(ref, e));
      ArrayNode takeover =
          e.getCode() == 422 ? Takeover.ofConflicting(body, live).orElse(null) : null;
      return new ResourceDiff(target, live, null, null, takeover, refusals);
    }
  }

  /** Words the server's refusal of an object, or throws a failure that is worth a retry. */
  static String refusal(Ref ref, KubernetesClientException failure) {
    if (!List.of(400, 403, 413, 422).contains(failure.getCode())) {
      throw failure;
    }
    return ref + " was refused: " + Rest.messageOf(failure);
  }

  /** A new main configuration is explained against the one that it replaces. */
  private ResourceDiff creation(DesiredResource target) {
    List<Difference> differences = List.of();
    if (Renderer.MAIN_CONFIG.equals(
        target.body().at("/metadata/labels").path(Renderer.CONFIG_LABEL).asText())) {
      differences =
          mainConfigInUse()
              .map(old -> Diff.betweenConfigurations(old, target.body()))
              .orElse(List.of());
    }
    return new ResourceDiff(
        target,
        null,
        change(Action.CREATE, target, differences),
        target.toCreate(inventory),
        null,
        List.of());
  }

  private Optional<ObjectNode> mainConfigInUse() {
    return inventory.ingesterSets().stream()
        .flatMap(set -> ObservedState.configMaps(set.getSpec().getTemplate().getSpec()))
        .map(name -> new Ref(Kind.CONFIG_MAP, name))
        .filter(
            ref ->
                Optional.ofNullable(inventory.objects().get(ref))
                    .filter(ResourceFingerprint::isMainConfig)
                    .isPresent())
        .findFirst()
        .flatMap(ref -> rest.get(ref.kind(), ref.in(stack.key().namespace())));
  }

  /** An object with this stack's labels and no controller is adopted. Any other is not ours. */
  private void refuseStrangers(Ref ref, ResourceFingerprint live) throws Blocked {
    boolean ours =
        live.controller().isEmpty()
            ? live.stack().equals(stack.key().name())
            : live.controller().equals(stack.uid());
    if (!ours) {
      throw new Blocked(
          new Cause(
              "NameConflict",
              ref
                  + " exists and does not belong to this stack; remove it, or give the stack another name"));
    }
  }

  private static ObjectChange change(
      Action action, DesiredResource target, List<Difference> differences) {
    return new ObjectChange(
        action, target.ref().kind().kind(), target.ref().name(), target.component(), differences);
  }
}
