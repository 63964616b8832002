package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.Verdict;
import io.zonestack.stack.apply.Canary;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.apply.TlsSwitch;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The part of a change that may be applied now. The canary goes first, and a switch of internal TLS
 * then has an order of its own.
 *
 * @param waiting what the rest of the change waits for, if anything
 * @param failure why the canary has failed, if it has
 * @param holdsGateway whether the gateway keeps all of its objects and files for now
 */
record RolloutOrder(
    DesiredState allowed,
    @Nullable ConditionDetail waiting,
    @Nullable ConditionDetail failure,
    boolean holdsGateway) {

  /** Allows everything. */
  static RolloutOrder of(DesiredState desired) {
    return new RolloutOrder(desired, null, null, false);
  }

  /** Allows all of the desired state, unless part of it must wait for the canary. */
  static RolloutOrder afterCanary(
      DesiredState desired, ObservedState observed, Function<Pod, Verdict> judge) {
    Canary canary = new Canary(desired, observed);
    if (!canary.isNeeded()) {
      return of(desired);
    }
    String first = Canary.of(desired.plan()).id();
    Verdict verdict =
        canary
            .pod()
            .map(judge)
            .orElse(Verdict.waiting(Verdict.PROGRESSING, "the " + first + " has yet to restart"));
    if (verdict.hasSucceeded()) {
      return of(desired);
    }
    String message =
        "the change is tried on the %s first, and no other ready pod has it yet: %s"
            .formatted(first, verdict.message());
    boolean failed = verdict.outcome() == Verdict.Outcome.FAILED;
    return new RolloutOrder(
        canary.meanwhile(),
        new ConditionDetail(Hold.Reason.CANARY.word(), message),
        failed ? new ConditionDetail(verdict.status(), message) : null,
        false);
  }

  /**
   * Also holds back the ingesters' clients at the start of a switch of internal TLS, and the
   * gateway while its backends speak the other protocol.
   *
   * @param hold what keeps the guard from replacing the next ingesters
   */
  RolloutOrder inSwitchOrder(ObservedState observed, Supplier<Optional<Hold>> hold) {
    TlsSwitch tls = new TlsSwitch(allowed.plan(), observed);
    boolean holdsClients = tls.holdsClients();
    DesiredState ordered = holdsClients ? tls.meanwhile(allowed) : allowed;
    ConditionDetail why = waiting;
    if (holdsClients && why == null) {
      why =
          new ConditionDetail(
              "SwitchingTLS",
              "the other components switch once a second zone's ingesters begin to"
                  + hold.get().map(held -> "; " + held.message()).orElse(""));
    }
    boolean gateway = tls.holdsGateway(ordered);
    return new RolloutOrder(gateway ? tls.withoutGateway(ordered) : ordered, why, failure, gateway);
  }

  /** No event announces that the object store has answered the canary. */
  boolean needsPolling() {
    return waiting != null && waiting.reason().equals(Hold.Reason.CANARY.word());
  }
}
