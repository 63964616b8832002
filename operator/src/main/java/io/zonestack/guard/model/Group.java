package io.zonestack.guard.model;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.component.FlushTimes;
import io.zonestack.topology.PodName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A group's StatefulSets and pods at one moment, sorted by name.
 *
 * @param faults the pods and ring entries that are down by their node or by Loki's ring
 * @param zoneBudgets the ZoneAwarePodDisruptionBudgets of its namespace
 * @param claims the UID of each of a stack's ingesters' claims, by pod name
 */
public record Group(
    GroupId id,
    List<GuardedSet> sets,
    List<PodSnapshot> pods,
    List<Fault> faults,
    List<ZoneBudget> zoneBudgets,
    Map<String, String> claims) {
  public Group {
    sets = sets.stream().sorted(Comparator.comparing(GuardedSet::name)).toList();
    pods = pods.stream().sorted(Comparator.comparing(PodSnapshot::name)).toList();
  }

  /** A group of which only the sets and the pods are known. */
  public Group(GroupId id, List<GuardedSet> sets, List<PodSnapshot> pods) {
    this(id, sets, pods, List.of(), List.of(), Map.of());
  }

  public Group with(List<Fault> found, List<ZoneBudget> budgets) {
    return new Group(id, sets, pods, found, budgets, claims);
  }

  public Group withClaims(Map<String, String> found) {
    return new Group(id, sets, pods, faults, zoneBudgets, found);
  }

  public Optional<PodSnapshot> pod(String name) {
    return pods.stream().filter(pod -> pod.name().equals(name)).findFirst();
  }

  /** The same for all sets of a stack. */
  public FlushTimes flushTimes() {
    return sets.isEmpty() ? FlushTimes.DEFAULT : sets.get(0).policy().flushTimes();
  }

  /** How many of a set's pods its ZoneAwarePodDisruptionBudgets allow down, if it has any. */
  public Optional<Integer> zoneBudgetOf(GuardedSet set) {
    return zoneBudgets.stream()
        .filter(budget -> budget.selects(set) && !budget.byPartition())
        .map(budget -> budget.limit(set))
        .min(Comparator.naturalOrder());
  }

  public Optional<GuardedSet> set(String name) {
    return sets.stream().filter(set -> set.name().equals(name)).findFirst();
  }

  /** The pods that these reservations were made for, if they still exist. */
  public List<PodSnapshot> podsOf(List<Reservation> reservations) {
    return pods.stream().filter(pod -> reservations.stream().anyMatch(r -> r.isFor(pod))).toList();
  }

  public boolean wants(PodName pod) {
    return set(pod.set()).filter(set -> set.ordinals().contains(pod.ordinal())).isPresent();
  }
}
