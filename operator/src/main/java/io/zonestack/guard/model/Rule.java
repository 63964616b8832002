package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The one rule: a pod may go down only while every other zone is whole. */
final class Rule {
  private Rule() {}

  /** Why nothing in {@code zone} may go down. */
  static Optional<Hold> otherZones(GroupState state, String zone) {
    return otherZones(state, zone, Set.of());
  }

  /** The same, as if the {@code dropped} seats were gone already. */
  static Optional<Hold> otherZones(GroupState state, String zone, Set<PodName> dropped) {
    for (PodSnapshot pod : state.group().pods()) {
      // Its set's missing pods cannot be counted. A set is recreated when its volumes grow.
      if (state.group().set(pod.id().set()).isEmpty()) {
        return Optional.of(noSet(pod.id()));
      }
    }
    for (var other : state.zones().entrySet()) {
      List<OrdinalState> down =
          other.getValue().stream()
              .filter(seat -> seat.down() && !dropped.contains(seat.id()))
              .toList();
      if (!other.getKey().equals(zone) && !down.isEmpty()) {
        return Optional.of(
            new Hold(
                Hold.Reason.OTHER_ZONE_SHORT,
                shortage(other.getKey(), down),
                "other zones wait until it is whole"));
      }
    }
    return Optional.empty();
  }

  static Hold noSet(PodName pod) {
    return new Hold(
        Hold.Reason.UNKNOWN,
        pod + " has no StatefulSet",
        "create the set again, or delete its pods if it is gone for good");
  }

  /** Why the pod in this seat, which is serving, may not be evicted or replaced. */
  static Optional<Hold> mayTake(GroupState state, OrdinalState seat) {
    List<OrdinalState> down =
        down(state, seat.zone()).stream().filter(other -> !other.id().equals(seat.id())).toList();
    int limit = limit(state, seat);
    return otherZones(state, seat.zone())
        .or(
            () ->
                down.size() < limit
                    ? Optional.empty()
                    : Optional.of(
                        new Hold(
                            Hold.Reason.BUDGET_SPENT,
                            shortage(seat.zone(), down),
                            "at most " + limit + " of its pods may be down at once")));
  }

  /** How many more pods of this seat's zone may go down. */
  static int room(GroupState state, OrdinalState seat) {
    return limit(state, seat) - down(state, seat.zone()).size();
  }

  static List<OrdinalState> down(GroupState state, String zone) {
    return state.zones().getOrDefault(zone, List.of()).stream().filter(OrdinalState::down).toList();
  }

  static String shortage(String zone, List<OrdinalState> down) {
    return "zone "
        + zone
        + " is short: "
        + Hold.some(down.stream().map(OrdinalState::trouble).toList());
  }

  private static int limit(GroupState state, OrdinalState seat) {
    long size =
        state.zones().getOrDefault(seat.zone(), List.of()).stream()
            .filter(OrdinalState::wanted)
            .count();
    return seat.set().settings().budget().of((int) size);
  }
}
