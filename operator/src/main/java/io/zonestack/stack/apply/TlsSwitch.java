package io.zonestack.stack.apply;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.health.PodReadiness;
import io.zonestack.health.PodZones;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import io.zonestack.stack.model.ObservedState;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Orders the rollout that turns internal TLS on or off. A port speaks one protocol, and a client
 * has one setting for all ingesters, so requests fail while most zones differ from their clients.
 * The clients therefore wait until one zone has switched and the second has begun. That leaves a
 * gap of one zone's restart, where it would otherwise be two.
 */
public record TlsSwitch(Plan plan, ObservedState observed) {
  /** The warning of the gap, if the plan switches a live stack. */
  public Optional<Problem> warning() {
    return observed.ingesterSets().stream()
        .filter(set -> differs(ObservedState.templateOf(set).getMetadata()))
        .findFirst()
        .map(
            set ->
                new Problem(
                    "spec.internalTLS",
                    "turning it %s restarts every pod, and pushes and queries fail until the second zone's ingesters are back; choose a time when clients can retry"
                        .formatted(plan.internalTls() ? "on" : "off")));
  }

  /** Whether the ingesters' clients must keep their pod templates for now. */
  public boolean holdsClients() {
    // With fewer than three copies no zone is spare, so waiting would only lengthen the gap.
    return plan.factor() >= 3
        && observed.workloads().stream().anyMatch(this::isWaitingClient)
        && !hasSecondZoneBegun();
  }

  /** Whether something that the gateway calls keeps a pod template of the other protocol. */
  public boolean holdsGateway(DesiredState allowed) {
    Set<String> called =
        Stream.of(Component.values())
            .filter(component -> Component.GATEWAY.calls(component) && component.onRequestPath())
            .map(plan::nameOf)
            .collect(Collectors.toSet());
    Set<String> waiting = waitingClients();
    return allowed.resources().stream()
        .filter(DesiredResource::keepsLiveTemplate)
        .map(resource -> resource.ref().name())
        .anyMatch(name -> called.contains(name) && waiting.contains(name));
  }

  /** The gateway reloads its ConfigMap, so all of its objects wait. */
  public DesiredState withoutGateway(DesiredState desired) {
    List<DesiredResource> allowed =
        desired.resources().stream()
            .filter(resource -> !resource.component().equals(Component.GATEWAY.id()))
            .toList();
    return new DesiredState(plan, allowed, desired.warnings(), desired.pruner());
  }

  /** The desired state, with the pod templates that the clients have now. */
  public DesiredState meanwhile(DesiredState desired) {
    Set<String> waiting = waitingClients();
    List<DesiredResource> allowed =
        desired.resources().stream()
            .map(
                resource ->
                    resource.ref().isWorkload()
                            && waiting.contains(resource.ref().name())
                            && !resource.keepsLiveTemplate()
                        ? resource.withLiveTemplate()
                        : resource)
            .toList();
    return new DesiredState(plan, allowed, desired.warnings(), desired.pruner());
  }

  private Set<String> waitingClients() {
    return observed.workloads().stream()
        .filter(this::isWaitingClient)
        .map(workload -> workload.getMetadata().getName())
        .collect(Collectors.toSet());
  }

  /** The canary goes first. Neither it nor the compactor calls the ingesters. */
  private boolean isWaitingClient(HasMetadata workload) {
    return !ObservedState.isIngester(workload)
        && Canary.follows(plan, workload)
        && differs(ObservedState.templateOf(workload).getMetadata());
  }

  /**
   * Whether one zone serves with the new protocol, and an ingester of another has it or is on its
   * way. One zone alone proves nothing, since an eviction switches an ingester of a paused rollout.
   * An ingester without a zone is a zone of its own.
   */
  @SuppressWarnings("deprecation") // RolloutPlan is internal to zonestack, as the operator is.
  private boolean hasSecondZoneBegun() {
    List<Pod> ingesters = observed.pods().stream().filter(ObservedState::isIngester).toList();
    if (ingesters.stream().allMatch(this::isSwitched)
        || (!plan.rollout().paused()
            && ingesters.stream().noneMatch(PodReadiness::isLokiServing))) {
      // There is nothing to wait for.
      return true;
    }
    Collection<List<Pod>> zones =
        ingesters.stream()
            .filter(pod -> pod.getSpec().getNodeName() != null)
            .collect(
                Collectors.groupingBy(
                    pod -> PodZones.annotated(pod).orElse(pod.getMetadata().getName())))
            .values();
    Predicate<Pod> begun = pod -> isSwitched(pod) || isRestarting(pod);
    Predicate<Pod> done = pod -> isSwitched(pod) && PodReadiness.isLokiServing(pod);
    return zones.stream().anyMatch(zone -> zone.stream().allMatch(done))
        && zones.stream().filter(zone -> zone.stream().anyMatch(begun)).count() >= 2;
  }

  /** A pod that a downscale removes is terminating too, but it does not come back switched. */
  private boolean isRestarting(Pod pod) {
    return pod.isMarkedForDeletion() && observed.isWanted(pod.getMetadata().getName());
  }

  private boolean isSwitched(Pod pod) {
    return !differs(pod.getMetadata());
  }

  private boolean differs(ObjectMeta pod) {
    return ObservedState.hasTls(pod) != plan.internalTls();
  }
}
