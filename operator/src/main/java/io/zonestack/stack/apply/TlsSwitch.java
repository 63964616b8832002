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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Orders the rollout that turns internal TLS on or off. A port speaks one protocol, and a client
 * has one setting for all ingesters, so requests fail while most zones differ from their clients.
 * The clients therefore wait until one zone has switched, and then switch beside the second. That
 * leaves a gap of one zone's restart, where it would otherwise be two.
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
        && !hasSwitchedZone();
  }

  /** What may be applied meanwhile. The gateway reloads its ConfigMap, so that waits too. */
  public DesiredState meanwhile(DesiredState desired) {
    Set<String> waiting =
        observed.workloads().stream()
            .filter(this::isWaitingClient)
            .map(workload -> workload.getMetadata().getName())
            .collect(Collectors.toSet());
    List<DesiredResource> allowed =
        desired.resources().stream()
            .filter(resource -> !resource.component().equals(Component.GATEWAY.id()))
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

  /** The compactor is the canary, and does not call the ingesters. */
  private boolean isWaitingClient(HasMetadata workload) {
    return Stream.of(Component.INGESTER, Component.COMPACTOR, Component.GATEWAY)
            .noneMatch(component -> ObservedState.isOf(component.id(), workload))
        && differs(ObservedState.templateOf(workload).getMetadata());
  }

  /**
   * Whether no ingester of some zone is left to switch, and they all serve. An ingester without a
   * zone is a zone of its own. Where none runs at all, there is nothing to wait for.
   */
  private boolean hasSwitchedZone() {
    List<Pod> ingesters = observed.pods().stream().filter(ObservedState::isIngester).toList();
    return ingesters.stream().noneMatch(PodReadiness::isServing)
        || ingesters.stream()
            .filter(pod -> pod.getSpec().getNodeName() != null)
            .collect(
                Collectors.groupingBy(
                    pod -> PodZones.annotated(pod).orElse(pod.getMetadata().getName())))
            .values()
            .stream()
            .anyMatch(
                zone ->
                    zone.stream()
                        .allMatch(
                            pod -> !differs(pod.getMetadata()) && PodReadiness.isServing(pod)));
  }

  private boolean differs(ObjectMeta pod) {
    return ObservedState.hasTls(pod) != plan.internalTls();
  }
}
