package io.zonestack.guard.downscale;

import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.downscale.tracker.ZoneTrackerException;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Downscales;
import io.zonestack.guard.model.ExpiredReservations;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupState;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Sees downscales through after their admission: records them, or undoes them, and ends them. */
final class Finisher {
  private final LedgerStore ledgers;
  private final Preparer preparer;
  private final Ring ring;
  private final ZoneTracker tracker;

  Finisher(LedgerStore ledgers, Preparer preparer, Ring ring, ZoneTracker tracker) {
    this.ledgers = ledgers;
    this.preparer = preparer;
    this.ring = ring;
    this.tracker = tracker;
  }

  static boolean hasWork(Ledger ledger) {
    return !ledger.unrecorded().isEmpty()
        || ledger.reservations().stream().anyMatch(held -> held.purpose().isDownscale());
  }

  /** Gives what it waits for outside Kubernetes, of which no event will tell. */
  Optional<Hold> finish(GroupId id) {
    GroupState state =
        ledgers
            .decide(
                id,
                s ->
                    new Allow(
                        Downscales.undoing(s.ledger(), ExpiredReservations.toUndo(s), s.now()),
                        List.of()))
            .state();
    ExpiredReservations.toUndo(state).stream()
        .collect(Collectors.groupingBy(held -> held.pod().set()))
        .forEach(
            (set, claims) ->
                preparer.undo(
                    state, state.group().set(set).orElseThrow(), claims, state.now(), Set.of()));
    Optional<Hold> unrecorded = record(state);
    return release(state).or(() -> unrecorded);
  }

  private Optional<Hold> record(GroupState state) {
    GroupId id = state.group().id();
    for (var stamp : state.ledger().unrecorded().entrySet()) {
      try {
        tracker.record(id.namespace(), stamp.getKey(), stamp.getValue());
      } catch (ZoneTrackerException e) {
        return Optional.of(Hold.unknown(String.valueOf(e.getMessage())));
      }
      ledgers.amend(id, ledger -> ledger.recorded(stamp.getKey(), stamp.getValue()));
    }
    return Optional.empty();
  }

  /** Frees a stack's zone of the leavers that have stopped and are out of the ring. */
  private Optional<Hold> release(GroupState state) {
    List<Reservation> stopped =
        state.ledger().reservations(Purpose.LEAVING).stream()
            .filter(held -> state.seat(held.pod()).filter(seat -> seat.pod() == null).isPresent())
            .toList();
    if (stopped.isEmpty()) {
      return Optional.empty();
    }
    Set<String> members = ring.members(state);
    List<Reservation> out =
        stopped.stream().filter(held -> !members.contains(held.pod().toString())).toList();
    if (!out.isEmpty()) {
      ledgers.amend(state.group().id(), ledger -> ledger.release(out));
    }
    List<String> lingering =
        stopped.stream().map(held -> held.pod().toString()).filter(members::contains).toList();
    return lingering.isEmpty()
        ? Optional.empty()
        : Optional.of(Hold.stillInRing(stopped.get(0).zone(), lingering));
  }
}
