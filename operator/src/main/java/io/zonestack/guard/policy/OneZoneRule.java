package io.zonestack.guard.policy;

import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.topology.PodName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rule that all guards share: a pod may go down only while no other zone has a pod down. */
final class OneZoneRule {
  private OneZoneRule() {}

  /**
   * Holds {@code zone} while another zone has a pod down that is not among the {@code ignored}, or
   * while a lost volume leaves lines with one copy.
   */
  static Optional<Hold> otherZones(GroupState state, String zone, Set<PodName> ignored) {
    for (PodSnapshot pod : state.group().pods()) {
      // Without its StatefulSet there is no telling how many of that set's pods are missing.
      if (state.group().set(pod.id().set()).isEmpty()) {
        return Optional.of(noSet(pod.id()));
      }
    }
    for (String other : state.zones().keySet()) {
      List<OrdinalState> down = downExcept(state, other, ignored);
      if (!other.equals(zone) && !down.isEmpty()) {
        String next = "other zones wait until it is whole";
        return Optional.of(new Hold(Hold.Reason.OTHER_ZONE_SHORT, shortage(other, down), next));
      }
    }
    return state.staleEntries().stream()
        .filter(entry -> !zone.equals(entry.zone()))
        .findFirst()
        .map(
            entry ->
                new Hold(
                    Hold.Reason.OTHER_ZONE_SHORT,
                    "zone " + entry.zone() + " is short: " + entry.message(),
                    "bring that ingester back, forget it on Loki's /ring page, or run `zonestack recover` if its volume is gone"))
        .or(() -> LostVolumes.hold(state));
  }

  static Hold noSet(PodName pod) {
    return new Hold(
        Hold.Reason.UNKNOWN,
        pod + " has no StatefulSet",
        "create the set again, or delete its pods if it is gone for good");
  }

  /** Why this ordinal's pod may not go now, if {@code limit} pods of its zone may be down. */
  static Optional<Hold> mayTake(GroupState state, OrdinalState ordinal, int limit) {
    List<OrdinalState> down = downExcept(state, ordinal.zone(), Set.of(ordinal.id()));
    Optional<Hold> other = otherZones(state, ordinal.zone(), Set.of());
    if (other.isPresent() || down.size() < limit) {
      return other;
    }
    String next = "at most " + limit + " of its pods may be down at once";
    return Optional.of(new Hold(Hold.Reason.BUDGET_SPENT, shortage(ordinal.zone(), down), next));
  }

  /** How many pods of this ordinal's zone a drain may take down. */
  static int evictionLimit(GroupState state, OrdinalState ordinal) {
    return state.group().zoneBudgetOf(ordinal.set()).orElseGet(() -> limit(state, ordinal));
  }

  /** How many a rollout may. A ZoneAwarePodDisruptionBudget of zero stops only evictions. */
  static int rolloutLimit(GroupState state, OrdinalState ordinal) {
    int budget =
        state
            .group()
            .zoneBudgetOf(ordinal.set())
            .filter(pods -> pods > 0)
            .orElse(Integer.MAX_VALUE);
    return Math.min(budget, limit(state, ordinal));
  }

  private static List<OrdinalState> downExcept(GroupState state, String zone, Set<PodName> pods) {
    return state.down(zone).stream().filter(ordinal -> !pods.contains(ordinal.id())).toList();
  }

  static String shortage(String zone, List<OrdinalState> down) {
    List<String> reasons = down.stream().map(OrdinalState::whyDown).toList();
    return "zone " + zone + " is short: " + Hold.some(reasons);
  }

  private static int limit(GroupState state, OrdinalState ordinal) {
    List<OrdinalState> zone = state.zones().getOrDefault(ordinal.zone(), List.of());
    long size = zone.stream().filter(OrdinalState::wanted).count();
    return ordinal.set().policy().budget().of((int) size);
  }
}
