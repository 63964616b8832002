package io.zonestack.stack.status;

import io.zonestack.api.Keys;
import io.zonestack.health.ClaimVerdicts;
import io.zonestack.health.Findings;
import io.zonestack.health.PodReadiness;
import io.zonestack.kube.Key;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Decides what a stack's ZoneLost condition says. */
final class LostZones {
  private LostZones() {}

  static Optional<ConditionDetail> of(StatusInputs inputs) {
    List<String> lost =
        inputs.health().lostZones(inputs.observed().ingesterSets(), inputs.related());
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    String message =
        "every node of zone %s is unreachable or deleted, so its ingesters are down; take nothing down in other zones until its nodes are back; ";
    Key stack = inputs.stack().key();
    String stranded = stranded(inputs, lost);
    String next =
        stranded.isEmpty()
            ? "if they are gone for good, give the stack another zone"
            : "if they are gone for good, run `zonestack recover %s -n %s`; stranded: %s"
                .formatted(stack.name(), stack.namespace(), stranded);
    return Optional.of(
        new ConditionDetail("NodesLost", message.formatted(String.join(", ", lost)) + next));
  }

  /**
   * The pods with a claim that are on a lost node or on none, and the lost zones' missing
   * ingesters.
   */
  private static String stranded(StatusInputs inputs, List<String> lost) {
    Set<String> pods = new TreeSet<>();
    Set<String> bound =
        inputs.observed().claims().stream()
            .filter(claim -> claim.getSpec().getVolumeName() != null)
            .map(claim -> Key.of(claim).name())
            .collect(Collectors.toSet());
    inputs
        .related()
        .lastZones()
        .forEach(
            (pod, zone) -> {
              if (lost.contains(zone)
                  && bound.contains(Keys.DATA_VOLUME + "-" + pod)
                  && inputs.observed().isWanted(pod)) {
                pods.add(pod);
              }
            });
    inputs.observed().pods().stream()
        .filter(pod -> ClaimVerdicts.claimNames(pod).findAny().isPresent())
        .filter(
            pod ->
                pod.getSpec().getNodeName() == null
                    ? PodReadiness.isDead(pod) && !ObservedState.isIngester(pod)
                    : inputs
                        .related()
                        .findings()
                        .faults()
                        .contains(
                            Findings.nodeLost(Key.of(pod).name(), pod.getSpec().getNodeName())))
        .forEach(pod -> pods.add(Key.of(pod).name()));
    return pods.stream()
        .map(pod -> "%1$s (claim %2$s-%1$s)".formatted(pod, Keys.DATA_VOLUME))
        .collect(Collectors.joining(", "));
  }
}
