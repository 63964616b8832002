package io.zonestack.stack.apply;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.health.ClaimVerdicts;
import io.zonestack.health.PodReadiness;
import io.zonestack.stack.model.ObservedState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Finds the pods of a stack's StatefulSets that only a new pod of the same name can mend. */
public final class StuckPods {
  /**
   * This keeps a pod from being replaced again and again if its successor is held just the same.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private StuckPods() {}

  /**
   * The dead pods of an outdated revision, but for ingesters, which the guard replaces. Kubernetes
   * leaves them while their set awaits the canary, and some of its releases always do.
   */
  public static List<Pod> outdated(ObservedState observed, Instant now) {
    return observed.sets().stream()
        .filter(
            set ->
                !ObservedState.isIngester(set)
                    && set.getStatus() != null
                    && Objects.equals(
                        set.getStatus().getObservedGeneration(), set.getMetadata().getGeneration()))
        .flatMap(
            set ->
                observed.podsOf(set).stream()
                    .filter(
                        pod ->
                            !Objects.equals(
                                set.getStatus().getUpdateRevision(),
                                pod.getMetadata().getLabels().get("controller-revision-hash"))))
        .filter(pod -> PodReadiness.isDead(pod) && hasWaited(pod, now))
        .toList();
  }

  /**
   * The pods that wait for a spread constraint which was not fitted to their volume. They were
   * created while the webhook that fits it was away, or before their claim was bound, or for a
   * volume that they no longer have.
   */
  public static List<Pod> heldByUnfittedSpread(ObservedState observed, Instant now) {
    Map<String, String> volumes =
        observed.claims().stream()
            .collect(
                Collectors.toMap(
                    claim -> claim.getMetadata().getName(),
                    claim -> Objects.toString(claim.getSpec().getVolumeName(), "")));
    return observed.sets().stream()
        .flatMap(set -> observed.podsOf(set).stream())
        .filter(pod -> pod.getSpec().getNodeName() == null && pod.getStatus() != null)
        .filter(
            pod ->
                ClaimVerdicts.claimNames(pod)
                    .limit(1)
                    .map(volumes::get)
                    .filter(Objects::nonNull)
                    .anyMatch(
                        volume ->
                            !volume.equals(
                                pod.getMetadata().getAnnotations().get(Keys.SPREAD_FITTED))))
        .filter(
            pod ->
                !pod.getMetadata().getAnnotations().getOrDefault(Keys.SPREAD_FITTED, "").isEmpty()
                    || pod.getStatus().getConditions().stream()
                        .anyMatch(
                            condition ->
                                String.valueOf(condition.getMessage())
                                    .contains("topology spread constraints")))
        .filter(pod -> hasWaited(pod, now))
        .toList();
  }

  private static boolean hasWaited(Pod pod, Instant now) {
    return now.isAfter(Instant.parse(pod.getMetadata().getCreationTimestamp()).plus(PATIENCE));
  }
}
