package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.ConditionHistory;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A stack's four conditions. Pure. */
final class Conditions {
  private static final int MAX_MESSAGE = 8000;
  private static final Cause FINE = new Cause("AsExpected", "");

  private static final Set<String> UNEXPLAINED = Set.of(Verdict.PROGRESSING, "Downscaling");

  /** Holds that no amount of waiting ends. */
  private static final Set<Hold.Reason> FINAL_HOLDS =
      Set.of(
          Hold.Reason.BELOW_FACTOR,
          Hold.Reason.TOO_FEW_ZONES,
          Hold.Reason.NO_DOWNSCALE,
          Hold.Reason.BAD_SETTING);

  private Conditions() {}

  /** Ready, Progressing, Degraded and Warning, in that order. */
  static List<Condition> of(Observation seen, Instant now) {
    Verdict verdict = seen.health().verdict();
    Optional<Cause> degraded = degraded(seen);
    Optional<Cause> progressing = progressing(seen);
    Optional<Cause> unready = degraded.or(() -> progressing);
    Optional<Cause> warning = warning(seen);
    return List.of(
        condition(seen, "Ready", unready.isEmpty(), unready.orElse(cause(verdict)), now),
        condition(
            seen,
            "Progressing",
            progressing.isPresent() && degraded.isEmpty(),
            unready.orElse(FINE),
            now),
        condition(seen, "Degraded", degraded.isPresent(), degraded.orElse(FINE), now),
        condition(seen, "Warning", warning.isPresent(), warning.orElse(FINE), now));
  }

  private static Optional<Cause> degraded(Observation seen) {
    List<Cause> causes = new ArrayList<>(seen.causes());
    // Until the workloads show the new spec, their health is that of the old one.
    if (seen.waiting() == null) {
      if (seen.health().verdict().outcome() == Outcome.FAILED) {
        causes.add(cause(seen.health().verdict()));
      }
      Hold hold = seen.hold();
      if (hold != null && FINAL_HOLDS.contains(hold.reason())) {
        causes.add(new Cause(hold.reason().word(), hold.message()));
      }
    }
    return causes.stream()
        .findFirst()
        .map(first -> Cause.of(first.reason(), causes.stream().map(Cause::message).toList()));
  }

  private static Optional<Cause> progressing(Observation seen) {
    if (seen.waiting() != null) {
      return Optional.of(seen.waiting());
    }
    Verdict verdict = seen.health().verdict();
    boolean waiting = verdict.outcome() == Outcome.WAITING;
    Hold hold = seen.hold();
    if (hold == null) {
      return waiting ? Optional.of(cause(verdict)) : Optional.empty();
    }
    // A pod's own trouble says more than the hold that it causes.
    return Optional.of(
        waiting && !UNEXPLAINED.contains(verdict.status())
            ? new Cause(verdict.status(), verdict.message() + "; " + hold.message())
            : new Cause(hold.reason().word(), hold.message()));
  }

  private static Optional<Cause> warning(Observation seen) {
    if (!seen.stack().isManaged()) {
      return Optional.of(
          new Cause("Unmanaged", "spec.managementState is Unmanaged, so the spec is not applied"));
    }
    return seen.warnings().isEmpty()
        ? Optional.empty()
        : Optional.of(Cause.of("RiskySpec", seen.warnings()));
  }

  private static Cause cause(Verdict verdict) {
    return new Cause(verdict.status(), verdict.message());
  }

  private static Condition condition(
      Observation seen, String type, boolean holds, Cause why, Instant now) {
    String message = why.message().substring(0, Math.min(why.message().length(), MAX_MESSAGE));
    return new ConditionHistory(seen.stack().status().conditions(), seen.stack().generation(), now)
        .next(type, holds, why.reason(), message);
  }
}
