package io.zonestack.bench;

import static java.util.Objects.requireNonNull;

import io.zonestack.bench.Invariant.Violation;
import io.zonestack.bench.ObjectState.Phase;
import io.zonestack.bench.ObjectState.PodState;
import io.zonestack.bench.ObjectState.SetState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks the invariants on a recorded history, in which each namespace holds one stack at most. It
 * never reads the ledger: only which pods were where, and when they were deleted.
 */
final class Replay {
  /** Why a stack's pod was deleted. */
  enum DeletionCause {
    ROLLOUT,
    DOWNSCALE,
    EVICTION,
    /** An eviction at a time when the guard webhook may not have been registered. */
    UNGUARDED_EVICTION,
    NONE
  }

  private record Outage(PodState pod, String zone, DeletionCause cause) {
    @Override
    public String toString() {
      return "%s in %s (%s at revision %d)".formatted(pod.key(), zone, cause, pod.version());
    }
  }

  final List<Violation> violations = new ArrayList<>();

  final Map<DeletionCause, Integer> departures = new EnumMap<>(DeletionCause.class);

  private final Map<String, String> zonesOfNodes;
  private final Map<String, DeletionCause> evictions;
  private final Map<String, PodState> pods = new HashMap<>();
  private final Map<ObjectKey, SetState> sets = new HashMap<>();
  private final Map<ObjectKey, Outage> outages = new HashMap<>();
  private final Set<String> surplus = new HashSet<>();
  private final Set<String> misplaced = new HashSet<>();

  /** {@code evictions} has each eviction that may have been admitted, by the UID of its pod. */
  Replay(
      List<ObjectState> history,
      Map<String, String> zonesOfNodes,
      Map<String, DeletionCause> evictions) {
    this.zonesOfNodes = zonesOfNodes;
    this.evictions = evictions;
    for (ObjectState next :
        history.stream().sorted(Comparator.comparing(ObjectState::version)).toList()) {
      if (next instanceof PodState pod) {
        see(pod);
      } else if (next instanceof SetState set) {
        sets.put(set.key(), set);
      }
      pods.values().stream().filter(this::isSurplus).forEach(pod -> surplus.add(pod.uid()));
      // A zone is whole again once the pod that a downscale removed is gone.
      outages.values().removeIf(down -> isSurplus(down.pod) && !pods.containsKey(down.pod.uid()));
    }
    for (PodState pod : pods.values()) {
      if (pod.isBoundWithoutZone()) {
        violations.add(Invariant.HAS_ZONE.violation(pod.key() + " has no zone on " + pod.node()));
      }
    }
  }

  private void see(PodState pod) {
    PodState before = pod.phase() == Phase.GONE ? pods.remove(pod.uid()) : pods.put(pod.uid(), pod);
    checkZone(pod);
    if (pod.phase() == Phase.READY) {
      outages.remove(pod.key());
    }
    if (before == null || pod.component().isEmpty()) {
      return;
    }
    if (pod.isDeleted() && !before.isDeleted()) {
      DeletionCause cause = causeOf(pod, before.evicted() || pod.evicted());
      departures.merge(cause, 1, Integer::sum);
      if (cause == DeletionCause.NONE) {
        violations.add(
            Invariant.NO_NEEDLESS_RESTART.violation(
                pod.key() + " was up to date, and went at revision " + pod.version()));
      }
      if (pod.isIngester() && before.phase() == Phase.READY) {
        begin(new Outage(pod, requireNonNull(zonesOfNodes.get(before.node())), cause));
      }
    }
  }

  private void checkZone(PodState pod) {
    String right = zonesOfNodes.get(pod.node());
    if (right != null
        && !pod.zone().isEmpty()
        && !pod.zone().equals(right)
        && misplaced.add(pod.uid())) {
      violations.add(
          Invariant.RIGHT_ZONE.violation(pod.key() + " has " + pod.zone() + " on " + pod.node()));
    }
  }

  private void begin(Outage outage) {
    for (Outage other : outages.values()) {
      if (other.pod.key().namespace().equals(outage.pod.key().namespace())
          && !other.zone.equals(outage.zone)) {
        String evidence = outage + " went while " + other + " was down";
        violations.add(Invariant.ONE_ZONE_DOWN.violation(evidence));
      }
    }
    outages.put(outage.pod.key(), outage);
  }

  private DeletionCause causeOf(PodState pod, boolean evicted) {
    if (evicted && evictions.containsKey(pod.uid())) {
      return evictions.get(pod.uid());
    }
    if (surplus.contains(pod.uid())) {
      return DeletionCause.DOWNSCALE;
    }
    boolean outdated = setOf(pod).filter(set -> !set.release().equals(pod.release())).isPresent();
    return outdated ? DeletionCause.ROLLOUT : DeletionCause.NONE;
  }

  private boolean isSurplus(PodState pod) {
    String name = pod.key().name();
    return setOf(pod)
        .filter(
            set -> Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)) >= set.replicas())
        .isPresent();
  }

  private Optional<SetState> setOf(PodState pod) {
    String name = pod.key().name();
    return pod.isIngester()
        ? Optional.ofNullable(
            sets.get(
                new ObjectKey(pod.key().namespace(), name.substring(0, name.lastIndexOf('-')))))
        : Optional.empty();
  }
}
