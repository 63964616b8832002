package io.zonestack.guard.downscale;

import io.zonestack.guard.downscale.PodCalls.Failure;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Downscales;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupState;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PrepareDownscaleEndpoint;
import io.zonestack.guard.model.Reservation;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells reserved pods that they will leave, and tells them otherwise when they will not. */
final class Preparer {
  private static final Duration PREPARE_LIMIT = Duration.ofSeconds(6);

  /** An undo has its own time, within {@link Reservation#UNDO_LIFE}. */
  private static final Duration UNDO_LIMIT = Duration.ofSeconds(4);

  private static final Duration GIVE_UP = Duration.ofMinutes(2);

  private final OperatorContext context;
  private final LedgerStore ledgers;
  private final PodCalls calls;

  Preparer(OperatorContext context, LedgerStore ledgers, PodCalls calls) {
    this.context = context;
    this.ledgers = ledgers;
    this.calls = calls;
  }

  /** Prepares the pods of a stored decision; the set may be lowered if the answer is still yes. */
  Decision prepare(GroupState state, GuardedSet set, Allow allow) {
    PrepareDownscaleEndpoint endpoint = set.settings().prepare();
    if (allow.pods().isEmpty() || endpoint == null) {
      return allow;
    }
    GroupId id = state.group().id();
    List<Reservation> own = Downscales.toPrepare(allow);
    List<Failure> failures = calls.callAll("POST", endpoint, allow.pods(), PREPARE_LIMIT);
    if (failures.isEmpty()) {
      return ledgers.tryAmend(id, ledger -> Downscales.prepared(ledger, own))
          ? allow
          : Hold.unknown("the reservation lapsed while the pods were being prepared");
    }
    Instant now = context.clock().instant();
    if (ledgers.tryAmend(
        id,
        ledger ->
            Optional.of(Downscales.undoing(ledger, own, now))
                .filter(unused -> ledger.reservations().containsAll(own)))) {
      Set<String> untold =
          failures.stream()
              .filter(failure -> !failure.mayHaveActed())
              .map(Failure::pod)
              .collect(Collectors.toSet());
      undo(state, set, own, now, untold);
    }
    return Hold.prepareFailed(failures.stream().map(Failure::toString).toList());
  }

  /**
   * Tells one set's pods to stay, and ends the reservations of those that have heard.
   *
   * @param claimedAt when the caller took the undoing on, in the ledger
   * @param untold pods that were never prepared, whose answer does not matter
   */
  void undo(
      GroupState state,
      GuardedSet set,
      List<Reservation> claims,
      Instant claimedAt,
      Set<String> untold) {
    PrepareDownscaleEndpoint endpoint = set.settings().prepare();
    Duration spent = Duration.between(claimedAt, context.clock().instant());
    if (spent.plus(UNDO_LIMIT).compareTo(Reservation.UNDO_LIFE) > 0) {
      return; // Too late: a call now could land after a later downscale has prepared the pod.
    }
    List<PodSnapshot> pods =
        state.group().pods().stream()
            .filter(pod -> claims.stream().anyMatch(held -> held.isFor(pod)))
            .toList();
    List<Failure> failures =
        endpoint == null ? List.of() : calls.callAll("DELETE", endpoint, pods, UNDO_LIMIT);
    var done = new ArrayList<Reservation>();
    for (Reservation held : claims) {
      String pod = held.pod().toString();
      Optional<Failure> failure =
          failures.stream().filter(f -> f.pod().equals(pod) && !untold.contains(pod)).findFirst();
      boolean hopeless = failure.isPresent() && claimedAt.isAfter(held.since().plus(GIVE_UP));
      if (hopeless) {
        context
            .events()
            .warning(
                GroupCache.subject(state.group().id(), set),
                "UndoFailed",
                failure.get() + " when told to stay, so its next stop may be taken for its last");
      }
      if (failure.isEmpty() || hopeless) {
        done.add(Downscales.undoing(held, claimedAt));
      }
    }
    ledgers.amend(state.group().id(), ledger -> ledger.release(done));
  }
}
