package io.zonestack.guard.downscale;

import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.policy.Downscales;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.LokiClient.Failure;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.PodEndpoint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells reserved pods that they will be removed, and cancels that if the downscale fails. */
record PodPreparer(OperatorContext context, LedgerStore ledgers, LokiClient loki) {
  private static final Duration PREPARE_LIMIT = Duration.ofSeconds(6);

  /** The deadline for the calls of an undo, which must end within {@link Reservation#UNDO_LIFE}. */
  private static final Duration UNDO_LIMIT = Duration.ofSeconds(4);

  private static final Duration GIVE_UP = Duration.ofMinutes(2);

  /** Prepares the pods of a stored decision. The set may be scaled down if this allows it too. */
  Decision prepare(Group group, GuardedSet set, Allow allow) {
    PodEndpoint endpoint = set.policy().prepare();
    if (allow.pods().isEmpty() || endpoint == null) {
      return allow;
    }
    List<Reservation> own = Downscales.toPrepare(allow);
    List<Failure> failures = loki.prepare(endpoint, addresses(allow.pods()), PREPARE_LIMIT);
    if (failures.isEmpty()) {
      return ledgers.tryAmend(group.id(), ledger -> Downscales.prepared(ledger, own))
          ? allow
          : Hold.unknown("the reservation lapsed while the pods were being prepared");
    }
    Instant now = context.clock().instant();
    if (ledgers.tryAmend(group.id(), ledger -> Downscales.undoing(ledger, own, now))) {
      Set<String> untold =
          failures.stream()
              .filter(failure -> !failure.mayHaveActed())
              .map(Failure::pod)
              .collect(Collectors.toSet());
      undo(group, set, own, now, untold);
    }
    return new Hold(
        Hold.Reason.PREPARE_FAILED,
        "preparing failed: " + Hold.some(failures.stream().map(Failure::toString).toList()),
        "the other pods are told to stay; try again when every leaving pod answers");
  }

  /**
   * Tells one set's pods that they stay, and ends the reservations of those that answer.
   *
   * @param startedAt when the caller marked the reservations UNDOING
   * @param untold the pods that were never prepared, whose answer does not matter
   */
  void undo(
      Group group, GuardedSet set, List<Reservation> own, Instant startedAt, Set<String> untold) {
    PodEndpoint endpoint = set.policy().prepare();
    Duration spent = Duration.between(startedAt, context.clock().instant());
    if (spent.plus(UNDO_LIMIT).compareTo(Reservation.UNDO_LIFE) > 0) {
      return; // Too late: a call now could land after a later downscale has prepared the pod.
    }
    List<PodAddress> pods = addresses(group.podsOf(own));
    List<Failure> failures =
        endpoint == null ? List.of() : loki.cancelPrepare(endpoint, pods, UNDO_LIMIT);
    var done = new ArrayList<Reservation>();
    for (Reservation reserved : own) {
      String pod = reserved.pod().toString();
      Optional<Failure> failure =
          failures.stream().filter(f -> f.pod().equals(pod) && !untold.contains(pod)).findFirst();
      boolean hopeless = failure.isPresent() && startedAt.isAfter(reserved.since().plus(GIVE_UP));
      if (hopeless) {
        String message =
            failure.get() + " when told to stay, so its next stop may be taken for its last";
        context.events().warning(GroupCache.subject(set), "UndoFailed", message);
      }
      if (failure.isEmpty() || hopeless) {
        done.add(reserved.undoing(startedAt));
      }
    }
    ledgers.amend(group.id(), ledger -> ledger.release(done));
  }

  private static List<PodAddress> addresses(List<PodSnapshot> pods) {
    return pods.stream().map(PodSnapshot::address).toList();
  }
}
