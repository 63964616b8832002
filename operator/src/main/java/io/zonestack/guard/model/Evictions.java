package io.zonestack.guard.model;

import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides whether a pod may be evicted. */
public final class Evictions {
  private Evictions() {}

  public static Decision decide(GroupState state, PodName name) {
    OrdinalState seat = state.seat(name).filter(OrdinalState::wanted).orElse(null);
    if (seat == null) {
      boolean orphan =
          state.group().set(name.set()).isEmpty()
              && state.group().pods().stream()
                  .anyMatch(pod -> pod.id().equals(name) && pod.serving());
      return orphan ? Rule.noSet(name) : new Allow(state.ledger(), List.of());
    }
    Optional<Hold> hold = hold(state, seat);
    return hold.isPresent()
        ? hold.get()
        : new Allow(state.ledger().reserve(List.of(claim(state, seat))), List.of());
  }

  /** Why the pod in this seat may not be evicted now. A pod that is down may always go. */
  static Optional<Hold> hold(GroupState state, OrdinalState seat) {
    if (!seat.serving()) {
      return Optional.empty();
    }
    if (seat.claims().stream().anyMatch(held -> held.purpose().isDownscale())) {
      return Optional.of(
          new Hold(
              Hold.Reason.BUSY,
              seat.trouble(),
              "its replacement would leave unprepared, so try again shortly"));
    }
    return Rule.mayTake(state, seat).or(() -> resting(state, seat.zone()));
  }

  /**
   * Something after us, such as a disruption budget, may refuse an eviction for ever. Its retries
   * keep the zone only so long, and then leave the other zones a turn.
   */
  private static Optional<Hold> resting(GroupState state, String zone) {
    return state.ledger().reservations(Purpose.EVICTION).stream()
        .filter(held -> held.zone().equals(zone) && held.exhausted(state.now()))
        .filter(
            held ->
                state.seat(held.pod()).filter(s -> s.serving() && held.isFor(s.pod())).isPresent())
        .findFirst()
        .map(
            held ->
                new Hold(
                    Hold.Reason.RETRIED_TOO_LONG,
                    "evictions of "
                        + held.pod()
                        + " were admitted again and again but never happened",
                    "check its PodDisruptionBudget; meanwhile zone "
                        + zone
                        + " leaves the others a turn",
                    held.rested()));
  }

  /**
   * An eviction names its pod by name alone. When anything else may remove that pod first, the
   * eviction could meet the replacement, so the claim is marked to outlast the pod.
   */
  private static Reservation claim(GroupState state, OrdinalState seat) {
    PodSnapshot pod = seat.pod();
    Instant since =
        state.ledger().reservations(Purpose.EVICTION).stream()
            .filter(held -> held.isFor(pod) && seat.serving())
            .map(Reservation::since)
            .findFirst()
            .orElse(null);
    return new Reservation(
        seat.id(),
        pod == null ? "" : pod.uid(),
        seat.zone(),
        Purpose.EVICTION,
        "",
        since == null ? state.now() : since,
        state.now().plus(Reservation.EVICTION_LIFE),
        since != null || pod == null || pod.terminating() || !seat.claims().isEmpty());
  }
}
