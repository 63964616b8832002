package io.zonestack.guard.policy;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Hold.Reason;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides whether a pod may be evicted. */
public final class Evictions {
  private Evictions() {}

  /** One eviction. A dry run gets the same answer, and reserves nothing. */
  public record Request(PodName pod, boolean dryRun) {}

  /**
   * The answers to several evictions.
   *
   * @param decisions one for each request, in their order
   * @param ledger has the reservations of all that are admitted; null if nothing is to be stored
   */
  public record Batch(GroupState state, List<Decision> decisions, @Nullable Ledger ledger) {}

  /** Decides in turn, so that each eviction sees the reservations of those before it. */
  public static Batch decideAll(GroupState first, List<Request> requests) {
    List<Decision> decisions = new ArrayList<>();
    Ledger ledger = null;
    GroupState state = first;
    for (Request request : requests) {
      Decision decision = decide(state, request.pod());
      decisions.add(decision);
      if (decision instanceof Allow allow && !request.dryRun()) {
        ledger = allow.ledger();
        state = state.with(ledger);
      }
    }
    return new Batch(first, decisions, ledger);
  }

  public static Decision decide(GroupState state, PodName name) {
    OrdinalState ordinal = state.ordinal(name).filter(OrdinalState::wanted).orElse(null);
    if (ordinal == null) {
      boolean orphan =
          state.group().set(name.set()).isEmpty()
              && state.group().pods().stream()
                  .anyMatch(pod -> pod.id().equals(name) && pod.serving());
      return orphan ? OneZoneRule.noSet(name) : new Allow(state.ledger(), List.of());
    }
    Optional<Hold> hold = hold(state, ordinal);
    return hold.isPresent()
        ? hold.get()
        : new Allow(state.ledger().reserve(List.of(reservationFor(state, ordinal))), List.of());
  }

  /** Why this ordinal's pod may not be evicted now. One that is not ready may always go. */
  static Optional<Hold> hold(GroupState state, OrdinalState ordinal) {
    if (!ordinal.looksReady()) {
      return Optional.empty();
    }
    List<Purpose> purposes = ordinal.reservations().stream().map(Reservation::purpose).toList();
    if (purposes.stream().anyMatch(Purpose::isDownscale)) {
      String next = "its replacement would leave unprepared, so try again shortly";
      return Optional.of(new Hold(Reason.BUSY, ordinal.whyDown(), next));
    }
    if (purposes.contains(Purpose.UNRECOGNIZED)) {
      return Optional.of(new Hold(Reason.BUSY, ordinal.whyDown(), "try again when that is over"));
    }
    return OneZoneRule.mayTake(state, ordinal, OneZoneRule.evictionLimit(state, ordinal))
        .or(() -> retriedTooLong(state, ordinal.zone()));
  }

  /**
   * Holds a zone whose evictions are admitted again and again but never happen, as when a
   * PodDisruptionBudget refuses them. Otherwise the retries would keep every other zone waiting.
   */
  private static Optional<Hold> retriedTooLong(GroupState state, String zone) {
    for (Reservation reserved : state.ledger().reservations(Purpose.EVICTION)) {
      Optional<OrdinalState> survivor =
          state
              .ordinal(reserved.pod())
              .filter(own -> own.looksReady() && reserved.isFor(own.pod()));
      if (reserved.zone().equals(zone)
          && reserved.retriesExhausted(state.now())
          && survivor.isPresent()) {
        String evidence =
            "evictions of " + reserved.pod() + " were admitted again and again but never happened";
        String next =
            "check its PodDisruptionBudget; meanwhile zone " + zone + " leaves the others a turn";
        return Optional.of(
            new Hold(Reason.RETRIED_TOO_LONG, evidence, next, reserved.cooldownEnd()));
      }
    }
    return Optional.empty();
  }

  /**
   * Makes the reservation for an admitted eviction. An eviction names its pod by name alone, so if
   * something else removes the pod first, it could hit the replacement. Whenever that is possible,
   * the reservation is marked {@code repeated} and outlasts the pod.
   */
  private static Reservation reservationFor(GroupState state, OrdinalState ordinal) {
    PodSnapshot pod = ordinal.pod();
    Instant since =
        state.ledger().reservations(Purpose.EVICTION).stream()
            .filter(reserved -> reserved.isFor(pod) && ordinal.looksReady())
            .map(Reservation::since)
            .findFirst()
            .orElse(null);
    return new Reservation(
        ordinal.id(),
        pod == null ? "" : pod.uid(),
        ordinal.zone(),
        Purpose.EVICTION,
        "",
        since == null ? state.now() : since,
        state.now().plus(Reservation.EVICTION_LIFE),
        since != null || pod == null || pod.terminating() || !ordinal.reservations().isEmpty());
  }
}
