package io.zonestack.guard.policy;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Says how far a change of a stack's zones, or its recovery from a lost volume, has come. */
final class Phases {
  private Phases() {}

  /** A loss comes first, because it holds the change of zones too. */
  static Optional<Transition> of(GroupState state) {
    return ofLosses(state).or(() -> ofZones(state));
  }

  private static Optional<Transition> ofLosses(GroupState state) {
    Optional<Hold> hold = LostVolumes.hold(state);
    if (hold.isPresent()) {
      boolean flushed = LostVolumes.toFlush(state).isEmpty();
      return Optional.of(in(flushed ? Transition.SYNCING : Transition.FLUSHING, hold.get()));
    }
    List<Loss> waiting =
        state.ledger().losses().stream()
            .filter(loss -> LostVolumes.hasItsClaim(state.group(), loss))
            .toList();
    return waiting.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Transition(
                Transition.RECOVERABLE,
                "queries no longer need the volume of " + LostVolumes.names(waiting),
                "run " + recover(state) + " with --yes, unless it is still running",
                null));
  }

  private static Optional<Transition> ofZones(GroupState state) {
    List<GuardedSet> leaving =
        state.group().sets().stream().filter(set -> !set.policy().replacedBy().isEmpty()).toList();
    if (leaving.isEmpty()) {
      return Optional.empty();
    }
    for (OrdinalState old : state.ordinals()) {
      boolean cannotRun =
          old.hasFault(Fault.NODE_LOST)
              || (old.pod() != null && old.pod().trouble() == PodSnapshot.Trouble.CANNOT_START);
      if (leaving.contains(old.set())
          && cannotRun
          && state.ledger().ran().getOrDefault(old.name(), false)) {
        return Optional.of(
            new Transition(
                Transition.STRANDED,
                old.name() + " must flush before it leaves, but it cannot run",
                "bring its node back, or if that is gone for good run " + recover(state),
                null));
      }
    }
    Optional<Hold> joining =
        leaving.stream()
            .filter(set -> set.ordinals().replicas() > 0)
            .flatMap(set -> Replacements.hold(state, set).stream())
            .findFirst();
    if (joining.isPresent()) {
      return Optional.of(in(Transition.JOINING, joining.get()));
    }
    String left =
        "ingesters left to flush and leave the ring in %s: %d"
            .formatted(
                Hold.some(leaving.stream().map(GuardedSet::name).toList()),
                state.ordinals().stream().filter(old -> leaving.contains(old.set())).count());
    Hold hold = state.ledger().downscaleHold();
    return Optional.of(
        hold == null
            ? new Transition(
                Transition.LEAVING,
                left,
                "each set is deleted once it is empty, and its claims stay",
                null)
            : in(
                Transition.LEAVING,
                new Hold(hold.reason(), left + "; " + hold.evidence(), hold.next(), hold.until())));
  }

  private static Transition in(String phase, Hold hold) {
    Instant until = hold.until();
    return new Transition(
        phase,
        hold.evidence(),
        hold.next(),
        until == null ? null : until.truncatedTo(ChronoUnit.SECONDS).toString());
  }

  private static String recover(GroupState state) {
    GroupId stack = state.group().id();
    return "`zonestack recover " + stack.name() + " -n " + stack.namespace() + "`";
  }
}
