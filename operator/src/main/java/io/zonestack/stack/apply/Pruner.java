package io.zonestack.stack.apply;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Kind;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.apply.drift.ObjectChange.Action;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of a stack's objects to delete: those that it controls and no longer renders.
 * PersistentVolumeClaims are never among them.
 *
 * @param switchedOff the ids of the optional components that the spec does not run
 */
record Pruner(String stackUid, Set<ResourceRef> rendered, Set<String> switchedOff) {
  static Pruner of(StackDocument stack, Plan plan, List<DesiredResource> resources) {
    return new Pruner(
        stack.uid(),
        resources.stream().map(DesiredResource::ref).collect(Collectors.toSet()),
        Stream.of(Component.values())
            .filter(component -> component.optional() && !plan.runs(component))
            .map(Component::id)
            .collect(Collectors.toSet()));
  }

  /**
   * The objects that may be deleted now. A ConfigMap or a ServiceAccount stays while a pod may
   * still need it.
   */
  Map<ResourceRef, ResourceFingerprint> prunable(ObservedState observed) {
    Map<Kind, Set<String>> used =
        Map.of(
            Kind.CONFIG_MAP,
            observed.mountedConfigMaps(),
            Kind.SERVICE_ACCOUNT,
            accountsInUse(observed));
    boolean rolling = observed.isDeploymentRolling();
    Predicate<ResourceRef> inUse =
        ref ->
            used.containsKey(ref.kind()) && (rolling || used.get(ref.kind()).contains(ref.name()));
    Map<ResourceRef, ResourceFingerprint> prunable =
        new TreeMap<>(Comparator.comparing(ResourceRef::toString));
    prunable.putAll(observed.objects());
    prunable.keySet().removeIf(ref -> !isLeftOver(ref, observed) || inUse.test(ref));
    prunable.values().removeIf(ResourceFingerprint::isBeingDeleted);
    observed.sets().stream()
        .filter(set -> holdsData(set, observed) || wouldDeleteClaims(set, observed))
        .forEach(set -> prunable.remove(refOf(set)));
    return prunable;
  }

  /** Without its account a pod cannot be created, and a running one gets no new token. */
  private static Set<String> accountsInUse(ObservedState observed) {
    return observed.podSpecsInUse().map(PodSpec::getServiceAccountName).collect(Collectors.toSet());
  }

  /** Names each StatefulSet that is kept only to save its PersistentVolumeClaims. */
  List<Problem> warnings(ObservedState observed) {
    return observed.sets().stream()
        .filter(set -> isLeftOver(refOf(set), observed))
        .filter(set -> !holdsData(set, observed) && wouldDeleteClaims(set, observed))
        .map(set -> refOf(set).toString())
        .sorted()
        .map(
            set ->
                new Problem(
                    set,
                    "is no longer in the spec, but deleting it would delete its PersistentVolumeClaims;"
                        + " set its persistentVolumeClaimRetentionPolicy to Retain, or delete it yourself"))
        .toList();
  }

  /** Whether the stack controls an object that exists, and no longer renders it. */
  boolean isLeftOver(ResourceRef ref, ObservedState observed) {
    ResourceFingerprint live = observed.objects().get(ref);
    return live != null
        && !stackUid.isEmpty()
        && live.controller().equals(stackUid)
        && !rendered.contains(ref)
        && !(ref.kind().equals(Kind.PDB)
            && ref.name().endsWith(Keys.INGESTER + Guard.OPEN_ZONE_SUFFIX));
  }

  static ObjectChange change(ResourceRef ref, ResourceFingerprint live) {
    return new ObjectChange(
        Action.DELETE, ref.kind().kind(), ref.name(), live.component(), List.of());
  }

  /**
   * A StatefulSet that has run stays, unless the guard has emptied it, or it is no ingester set and
   * was switched off.
   */
  private boolean holdsData(StatefulSet set, ObservedState observed) {
    if (ObservedState.isLeaving(set)) {
      return !observed.isEmptied(set);
    }
    return observed.hasRun(set.getMetadata().getName())
        && (ObservedState.isIngester(set)
            || switchedOff.stream().noneMatch(component -> ObservedState.isOf(component, set)));
  }

  /**
   * Someone may have set the retention policy to Delete. Kubernetes then makes the StatefulSet own
   * its claims, and takes a moment to undo that once the policy is Retain again.
   */
  private static boolean wouldDeleteClaims(StatefulSet set, ObservedState observed) {
    var policy = set.getSpec().getPersistentVolumeClaimRetentionPolicy();
    return (policy != null && "Delete".equals(policy.getWhenDeleted()))
        || observed.claims().stream().anyMatch(claim -> claim.hasOwnerReferenceFor(set));
  }

  private static ResourceRef refOf(StatefulSet set) {
    return new ResourceRef(Kind.STATEFUL_SET, set.getMetadata().getName());
  }
}
