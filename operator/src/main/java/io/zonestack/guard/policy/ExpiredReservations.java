package io.zonestack.guard.policy;

import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the work that expired reservations call for.
 *
 * <p>The write that a reservation allowed may still be on its way to the API server, so the
 * reservation cannot simply be dropped. The pod or StatefulSet is <em>fenced</em> first: an
 * annotation changes its resource version, which makes the late write fail its precondition.
 */
public final class ExpiredReservations {
  private ExpiredReservations() {}

  /** The pods that a rollout reserved and never deleted. */
  public static List<PodSnapshot> podsToFence(GroupState state) {
    return state.group().podsOf(overdue(state, Purpose.ROLLOUT).toList());
  }

  /** The sets whose downscale was reserved and never committed. */
  public static List<GuardedSet> setsToFence(GroupState state) {
    return Stream.of(Purpose.PREPARING, Purpose.PREPARED)
        .flatMap(stage -> overdue(state, stage))
        .map(reserved -> reserved.pod().set())
        .distinct()
        .flatMap(name -> state.group().set(name).stream())
        .toList();
  }

  /** The UNDOING reservations that no replica is working on. */
  public static List<Reservation> toUndo(GroupState state) {
    return overdue(state, Purpose.UNDOING)
        .filter(reserved -> state.group().set(reserved.pod().set()).isPresent())
        .toList();
  }

  private static Stream<Reservation> overdue(GroupState state, Purpose purpose) {
    return state.ledger().reservations(purpose).stream().filter(r -> r.expired(state.now()));
  }
}
