package io.zonestack.stack.apply;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.api.ServiceAccountSettings;
import io.zonestack.health.PodReadiness;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Json;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.stack.model.ObservedState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a new image, configuration or storage Secret until the compactor has proved it. The
 * compactor reads all three, and no push or query fails while it is down. The gateway reads none of
 * them, so it never waits. While the compactor is suspended, an index gateway takes its place: it
 * reads all three too, and holds no line.
 */
public record Canary(DesiredState desired, ObservedState observed) {
  /** The component that gets a change first. */
  public static Component of(Plan plan) {
    return plan.compactorSuspended() ? Component.INDEX_GATEWAY : Component.COMPACTOR;
  }

  /** The parts of a pod that the canary proves. A ConfigMap's name has a digest of its content. */
  private record Inputs(
      List<String> images,
      Set<String> configMaps,
      @Nullable String secret,
      @Nullable String ca,
      @Nullable String identity) {
    static Inputs of(ObjectMeta metadata, PodSpec spec) {
      return new Inputs(
          spec.getContainers().stream()
              .filter(container -> container.getName().equals(Keys.LOKI_CONTAINER))
              .map(Container::getImage)
              .toList(),
          ObservedState.configMaps(spec).collect(Collectors.toSet()),
          metadata.getAnnotations().get(Keys.SECRET_DIGEST),
          metadata.getAnnotations().get(Keys.CA_DIGEST),
          metadata.getAnnotations().get(ServiceAccountSettings.IDENTITY_DIGEST));
    }

    static Inputs of(PodTemplateSpec template) {
      return of(template.getMetadata(), template.getSpec());
    }

    static Inputs of(DesiredResource workload) {
      return of(Json.as(workload.body().at("/spec/template"), PodTemplateSpec.class));
    }
  }

  /** Whether any workload would change in a way that the canary proves. */
  public boolean isNeeded() {
    return desired.resources().stream().anyMatch(resource -> unproven(resource).isPresent());
  }

  /** The canary's pod, once it has what is to be proved. */
  public Optional<Pod> pod() {
    String canary = of(desired.plan()).id();
    return desired.resources().stream()
        .filter(resource -> resource.ref().isWorkload() && resource.component().equals(canary))
        .map(Inputs::of)
        .flatMap(
            wanted ->
                observed.pods().stream()
                    .filter(pod -> ObservedState.isOf(canary, pod) && !pod.isMarkedForDeletion())
                    .filter(pod -> Inputs.of(pod.getMetadata(), pod.getSpec()).equals(wanted)))
        .findFirst();
  }

  /**
   * What may be applied until the canary passes. A waiting workload keeps its pod template, so that
   * a pod that restarts meanwhile comes back as it was. Only dead pods, which the change may mend,
   * get it.
   */
  public DesiredState meanwhile() {
    List<DesiredResource> allowed =
        desired.resources().stream()
            .filter(resource -> !isNewZone(resource))
            .map(
                resource ->
                    unproven(resource).map(live -> meanwhile(resource, live)).orElse(resource))
            .toList();
    return new DesiredState(desired.plan(), allowed, desired.warnings(), desired.pruner());
  }

  /** A new zone would start with the unproven change, and take writes that it may never flush. */
  private boolean isNewZone(DesiredResource resource) {
    return resource.ref().isWorkload()
        && resource.component().equals(Keys.INGESTER)
        && observed.sets().stream()
            .noneMatch(set -> set.getMetadata().getName().equals(resource.ref().name()))
        && !observed.hasRun(resource.ref().name());
  }

  private DesiredResource meanwhile(DesiredResource resource, HasMetadata live) {
    List<Pod> pods = observed.podsOf(live);
    if (!(live instanceof StatefulSet)) {
      return !pods.isEmpty() && pods.stream().allMatch(PodReadiness::isDead)
          ? resource
          : resource.withLiveTemplate();
    }
    if (pods.stream().anyMatch(PodReadiness::isDead)) {
      return resource.awaitingCanary();
    }
    // The mark also stops an earlier rollout, which this change may be meant to take back.
    return ObservedState.isIngester(live) || isMarked(live)
        ? resource.awaitingCanary().withLiveTemplate()
        : resource.withLiveTemplate();
  }

  /** The live workload, if this resource would give it something that it does not run yet. */
  private Optional<HasMetadata> unproven(DesiredResource resource) {
    return observed.workloads().stream()
        .filter(
            live ->
                live.getKind().equals(resource.ref().kind().kind())
                    && live.getMetadata().getName().equals(resource.ref().name()))
        .filter(live -> follows(desired.plan(), live))
        .filter(
            live ->
                isMarked(live)
                    || !Inputs.of(ObservedState.templateOf(live)).equals(Inputs.of(resource)))
        .findFirst();
  }

  /** Whether a workload waits for the canary. All of Loki's do, but the compactor. */
  static boolean follows(Plan plan, HasMetadata workload) {
    return Component.runsLoki(StackHealth.componentOf(workload))
        && Stream.of(of(plan), Component.COMPACTOR)
            .noneMatch(component -> ObservedState.isOf(component.id(), workload));
  }

  private static boolean isMarked(HasMetadata workload) {
    return workload.getMetadata().getAnnotations().containsKey(Keys.AWAITS_CANARY);
  }
}
