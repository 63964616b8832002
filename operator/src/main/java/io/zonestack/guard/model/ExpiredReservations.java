package io.zonestack.guard.model;

import io.zonestack.guard.model.Reservation.Purpose;
import java.util.List;
import java.util.stream.Stream;

/**
 * What to do about reservations whose time has run out.
 *
 * <p>A write that was allowed long ago may still be on its way. So the object is changed first,
 * which makes that write fail its precondition, and only then does the reservation end.
 */
public final class ExpiredReservations {
  private ExpiredReservations() {}

  /** Pods that a rollout reserved and never deleted. */
  public static List<PodSnapshot> podsToFence(GroupState state) {
    List<Reservation> overdue = overdue(state, Purpose.ROLLOUT);
    return state.group().pods().stream()
        .filter(pod -> overdue.stream().anyMatch(held -> held.isFor(pod)))
        .toList();
  }

  /** Sets whose downscale was reserved and never committed. */
  public static List<GuardedSet> setsToFence(GroupState state) {
    return Stream.of(Purpose.PREPARING, Purpose.PREPARED)
        .flatMap(stage -> overdue(state, stage).stream())
        .map(held -> held.pod().set())
        .distinct()
        .flatMap(name -> state.group().set(name).stream())
        .toList();
  }

  /** Downscales to undo that nobody is undoing. */
  public static List<Reservation> toUndo(GroupState state) {
    return overdue(state, Purpose.UNDOING);
  }

  private static List<Reservation> overdue(GroupState state, Purpose purpose) {
    return state.ledger().reservations(purpose).stream()
        .filter(held -> held.expired(state.now()))
        .filter(
            held -> purpose == Purpose.ROLLOUT || state.group().set(held.pod().set()).isPresent())
        .toList();
  }
}
