package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A group's StatefulSets and pods at one moment, sorted by name. */
public record Group(GroupId id, List<GuardedSet> sets, List<PodSnapshot> pods) {
  public Group {
    sets = sets.stream().sorted(Comparator.comparing(GuardedSet::name)).toList();
    pods = pods.stream().sorted(Comparator.comparing(PodSnapshot::name)).toList();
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
