package io.zonestack.guard.policy;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How a stack's PodDisruptionBudgets stand. They keep evictions to one zone with no webhook at all.
 *
 * @param zone the zone whose pods may be evicted while one is open
 * @param pods the names of that zone's pods
 * @param minAvailable how many of those must stay ready
 */
public record Opening(Mode mode, String zone, List<String> pods, int minAvailable) {
  public static final Opening AT_REST = new Opening(Mode.AT_REST, "", List.of(), 0);
  public static final Opening CLOSED = new Opening(Mode.CLOSED, "", List.of(), 0);

  /** Which ready pods may be evicted. */
  public enum Mode {
    /** Any one pod, while all others are ready. */
    AT_REST,
    /** The pods of one zone, up to its budget. */
    OPEN,
    /** None. */
    CLOSED
  }

  public boolean isOpen(String name) {
    return mode == Mode.OPEN && zone.equals(name);
  }

  /**
   * The next step from here. An open zone is always closed before anything else opens, so that the
   * next look at the pods sees every eviction that it let through.
   *
   * @param evicted the pods whose evictions the budgets have granted, and that may not show it yet
   * @param wanted the zone in which the operator is about to take a ready pod down
   */
  public Opening next(GroupState state, Set<String> evicted, @Nullable String wanted) {
    if (LostVolumes.hold(state).isPresent()) {
      return CLOSED;
    }
    Set<String> zones = new TreeSet<>();
    Optional.ofNullable(wanted).ifPresent(zones::add);
    state.staleEntries().forEach(entry -> zones.add(entry.zone()));
    // At rest, Kubernetes itself refuses evictions while it sees any pod down.
    boolean holdsAtRest = mode == Mode.AT_REST && zones.isEmpty();
    for (OrdinalState ordinal : state.ordinals()) {
      if (isShort(ordinal) || evicted.contains(ordinal.name())) {
        zones.add(ordinal.zone());
        holdsAtRest &= !isShort(ordinal) || showsAsDown(state, ordinal);
      }
    }
    Opening target =
        zones.isEmpty()
            ? AT_REST
            : zones.size() == 1 ? open(state, zones.iterator().next()) : CLOSED;
    if (holdsAtRest && target.pods.size() - target.minAvailable <= 1) {
      return AT_REST;
    }
    return mode == Mode.OPEN && !target.isOpen(zone) ? CLOSED : target;
  }

  /** An admitted eviction opens no zone: the change would make the budgets refuse that eviction. */
  private boolean isShort(OrdinalState ordinal) {
    return isOpen(ordinal.zone())
        ? ordinal.down()
        : !ordinal.serving()
            || ordinal.warming()
            || ordinal.reservations().stream()
                .anyMatch(reserved -> reserved.purpose() != Reservation.Purpose.EVICTION);
  }

  /**
   * Whether the PodDisruptionBudget is sure to count this ordinal as down. It ignores a StatefulSet
   * that has no pods left, so a missing pod that has run may not count.
   */
  private static boolean showsAsDown(GroupState state, OrdinalState ordinal) {
    return ordinal.wanted()
        && (ordinal.pod() == null
            ? !state.ledger().ran().getOrDefault(ordinal.name(), false)
            : !ordinal.looksReady());
  }

  private static Opening open(GroupState state, String zone) {
    List<OrdinalState> ordinals = state.zones().getOrDefault(zone, List.of());
    if (ordinals.isEmpty()) {
      return CLOSED;
    }
    int mustStay = ordinals.size() - OneZoneRule.evictionLimit(state, ordinals.get(0));
    return new Opening(
        Mode.OPEN, zone, ordinals.stream().map(OrdinalState::name).toList(), Math.max(0, mustStay));
  }

  /** The zone in which an allowed rollout or downscale takes a ready pod down, if it does. */
  public static Optional<String> zoneTakenBy(GroupState state, Decision decision) {
    return decision instanceof Allow allow
        ? allow.pods().stream()
            .filter(PodSnapshot::serving)
            .flatMap(pod -> state.ordinal(pod.id()).stream())
            .filter(OrdinalState::serving)
            .map(OrdinalState::zone)
            .findFirst()
        : Optional.empty();
  }
}
