package io.zonestack.guard.downscale;

import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.ledger.RingReader;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.guard.policy.Downscales;
import io.zonestack.guard.policy.ExpiredReservations;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.loki.Ring;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Completes admitted downscales. It undoes those that never committed, writes the times of the
 * others to the zone tracker, and frees a zone once its removed ingesters have left the ring.
 */
record DownscaleCompleter(
    LedgerStore ledgers, PodPreparer preparer, RingReader rings, ZoneTracker tracker) {

  /** How long the index gateways are given to download what they have found. */
  private static final long SYNC_SECONDS = 15;

  static boolean hasWork(Ledger ledger) {
    return !ledger.unrecorded().isEmpty() || ledger.hasDownscale();
  }

  /** Does what can be done now. A hold means that the caller must poll the ring or tracker. */
  Optional<Hold> complete(GroupId id) {
    GroupState state = ledgers.decide(id, DownscaleCompleter::startUndoing).state();
    Group group = state.group();
    ExpiredReservations.toUndo(state).stream()
        .collect(Collectors.groupingBy(reserved -> group.set(reserved.pod().set()).orElseThrow()))
        .forEach((set, due) -> preparer.undo(group, set, due, state.now(), Set.of()));
    Optional<Hold> unrecorded = record(state);
    return release(state).or(() -> unrecorded);
  }

  private static Allow startUndoing(GroupState state) {
    List<Reservation> due = ExpiredReservations.toUndo(state);
    return new Allow(Downscales.undoing(state.ledger(), due, state.now()).orElseThrow(), List.of());
  }

  private Optional<Hold> record(GroupState state) {
    GroupId id = state.group().id();
    for (var stamp : state.ledger().unrecorded().entrySet()) {
      try {
        tracker.record(id.namespace(), stamp.getKey(), stamp.getValue());
      } catch (UnknownStateException e) {
        return Optional.of(Hold.unknown(e));
      }
      ledgers.amend(id, ledger -> ledger.recorded(stamp.getKey(), stamp.getValue()));
    }
    return Optional.empty();
  }

  /** Ends the reservations of a stack's removed ingesters that have stopped and left the ring. */
  private Optional<Hold> release(GroupState state) {
    List<Reservation> stopped =
        state.ledger().reservations(Purpose.LEAVING).stream()
            .filter(left -> state.ordinal(left.pod()).filter(own -> own.pod() == null).isPresent())
            .toList();
    if (stopped.isEmpty()) {
      return Optional.empty();
    }
    Set<String> members = ringMembers(state);
    List<Reservation> out =
        stopped.stream().filter(reserved -> !members.contains(reserved.pod().toString())).toList();
    if (!out.isEmpty()) {
      // The ingester uploaded its index as it stopped. Its readers fetch that within one resync.
      Instant synced =
          state
              .now()
              .plus(state.group().flushTimes().resync())
              .truncatedTo(ChronoUnit.SECONDS)
              .plusSeconds(SYNC_SECONDS);
      ledgers.amend(state.group().id(), ledger -> ledger.release(out).withSyncedAt(synced));
    }
    List<String> lingering =
        stopped.stream().map(left -> left.pod().toString()).filter(members::contains).toList();
    return lingering.isEmpty()
        ? Optional.empty()
        : Optional.of(stillInRing(stopped.get(0).zone(), lingering));
  }

  private static Hold stillInRing(String zone, List<String> pods) {
    return new Hold(
        Hold.Reason.STILL_IN_RING,
        "zone " + zone + " has stopped ingesters that are still in Loki's ring: " + Hold.some(pods),
        "if they stay, raise the replicas to replay their logs, or forget them on the /ring page");
  }

  /** The members of the ring as it was read for this state, if it lists every ready ingester. */
  private Set<String> ringMembers(GroupState state) {
    Optional<RingReader.Reading> reading = rings.latest(state.group().id());
    Ring ring = reading.map(RingReader.Reading::ring).orElse(null);
    String problem = reading.map(RingReader.Reading::problem).orElse("no ingester is ready");
    try {
      if (ring != null) {
        return ring.members(
            state.ordinals().stream()
                .filter(OrdinalState::looksReady)
                .map(OrdinalState::name)
                .toList());
      }
    } catch (IOException e) {
      problem = String.valueOf(e.getMessage());
    }
    throw new UnknownStateException("Loki's ring cannot be read: " + problem);
  }
}
