package io.zonestack.stack.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.ConditionHistory;
import io.zonestack.health.Findings;
import io.zonestack.health.TransitionText;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.stack.model.ConditionDetail;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides a stack's conditions. */
public final class StackConditions {
  public static final String ZONE_LOST = "ZoneLost";
  private static final int MAX_MESSAGE = 8000;
  private static final ConditionDetail FINE = new ConditionDetail("AsExpected", "");

  /** Verdicts that say only that a workload is not done, and not why. */
  private static final Set<String> UNEXPLAINED = Set.of(Verdict.PROGRESSING, "Downscaling");

  /** Holds that last until someone changes the spec. */
  private static final Set<Hold.Reason> FINAL_HOLDS =
      Set.of(
          Hold.Reason.BELOW_FACTOR,
          Hold.Reason.TOO_FEW_ZONES,
          Hold.Reason.NO_DOWNSCALE,
          Hold.Reason.BAD_SETTING);

  private StackConditions() {}

  public static boolean isTrue(ZoneStackStatus status, String type) {
    return stored(status)
        .anyMatch(each -> type.equals(each.getType()) && "True".equals(each.getStatus()));
  }

  /** The true conditions that call for a Warning Event of their own. */
  public static List<Condition> alarms(ZoneStackStatus status) {
    return stored(status)
        .filter(
            each ->
                List.of(ZONE_LOST, Findings.STORE_FAILING).contains(each.getType())
                    && "True".equals(each.getStatus()))
        .toList();
  }

  /** Our conditions, Ready first, and then those of any other writer. */
  static List<Condition> of(StatusInputs inputs) {
    Verdict verdict = inputs.health().verdict();
    Optional<ConditionDetail> degraded = degraded(inputs);
    Optional<ConditionDetail> progressing = progressing(inputs);
    Optional<ConditionDetail> unready = degraded.or(() -> progressing);
    Optional<ConditionDetail> warning = StackWarnings.of(inputs);
    Optional<ConditionDetail> lost = LostZones.of(inputs);
    Optional<ConditionDetail> store =
        Optional.ofNullable(inputs.related().findings().storeError())
            .map(error -> new ConditionDetail("UploadsFail", error));
    boolean moving = progressing.isPresent() && degraded.isEmpty();
    List<Condition> ours =
        List.of(
            condition(inputs, "Ready", unready.isEmpty(), unready.orElse(detailOf(verdict))),
            condition(inputs, "Progressing", moving, unready.orElse(FINE)),
            condition(inputs, "Degraded", degraded.isPresent(), degraded.orElse(FINE)),
            condition(inputs, "Warning", warning.isPresent(), warning.orElse(FINE)),
            condition(inputs, ZONE_LOST, lost.isPresent(), lost.orElse(FINE)),
            condition(inputs, Findings.STORE_FAILING, store.isPresent(), store.orElse(FINE)));
    List<String> ourTypes = ours.stream().map(Condition::getType).toList();
    return Stream.concat(
            ours.stream(),
            stored(inputs.stack().status()).filter(each -> !ourTypes.contains(each.getType())))
        .toList();
  }

  static Stream<Condition> stored(ZoneStackStatus status) {
    return Stream.ofNullable(status.conditions()).flatMap(List::stream);
  }

  private static Optional<ConditionDetail> degraded(StatusInputs inputs) {
    List<ConditionDetail> causes = new ArrayList<>(inputs.problems());
    // Until the workloads show the new spec, their health is that of the old one.
    if (inputs.waiting() == null) {
      if (inputs.health().verdict().outcome() == Outcome.FAILED) {
        causes.add(detailOf(inputs.health().verdict()));
      }
      Hold hold = inputs.hold();
      if (hold != null && FINAL_HOLDS.contains(hold.reason())) {
        causes.add(new ConditionDetail(hold.reason().word(), hold.message()));
      }
    }
    List<String> messages = causes.stream().map(ConditionDetail::message).toList();
    return causes.stream()
        .findFirst()
        .map(first -> ConditionDetail.listing(first.reason(), messages));
  }

  private static Optional<ConditionDetail> progressing(StatusInputs inputs) {
    if (inputs.waiting() != null) {
      return Optional.of(inputs.waiting());
    }
    Verdict verdict = inputs.health().verdict();
    boolean waiting = verdict.outcome() == Outcome.WAITING;
    Transition transition = inputs.related().findings().transition();
    if (transition != null) {
      boolean explains =
          waiting
              && !UNEXPLAINED.contains(verdict.status())
              && !verdict.status().equals(transition.phase());
      return Optional.of(
          new ConditionDetail(
              transition.phase(),
              TransitionText.of(transition) + (explains ? "; " + verdict.message() : "")));
    }
    Hold hold = inputs.hold();
    if (hold == null) {
      return waiting ? Optional.of(detailOf(verdict)) : Optional.empty();
    }
    // A verdict such as Unschedulable explains more than the hold that it causes.
    return Optional.of(
        waiting && !UNEXPLAINED.contains(verdict.status())
            ? new ConditionDetail(verdict.status(), verdict.message() + "; " + hold.message())
            : new ConditionDetail(hold.reason().word(), hold.message()));
  }

  private static ConditionDetail detailOf(Verdict verdict) {
    return new ConditionDetail(verdict.status(), verdict.message());
  }

  private static Condition condition(
      StatusInputs inputs, String type, boolean holds, ConditionDetail detail) {
    String message =
        detail.message().substring(0, Math.min(detail.message().length(), MAX_MESSAGE));
    return new ConditionHistory(
            inputs.stack().status().conditions(), inputs.stack().generation(), inputs.now())
        .next(type, holds, detail.reason(), message);
  }
}
