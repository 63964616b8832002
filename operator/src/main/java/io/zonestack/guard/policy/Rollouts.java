package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses the outdated pods to replace next. */
public final class Rollouts {
  private Rollouts() {}

  /** The pods to delete now, which are none if nothing is outdated, or why the rollout waits. */
  public static Decision next(GroupState state) {
    List<OrdinalState> outdated = state.ordinals().stream().filter(OrdinalState::outdated).toList();
    if (outdated.isEmpty() || !state.group().id().hasZones()) {
      return replace(state, List.of());
    }
    Optional<Hold> unfit = notOnDelete(state.group());
    if (unfit.isPresent()) {
      return unfit.get();
    }
    List<OrdinalState> active =
        outdated.stream().filter(ordinal -> !ordinal.set().policy().paused()).toList();
    if (active.isEmpty()) {
      String sets = Hold.some(outdated.stream().map(s -> s.set().name()).distinct().toList());
      return new Hold(
          Hold.Reason.PAUSED,
          "the rollout of " + sets + " is paused",
          "resume it to replace the outdated pods");
    }
    List<OrdinalState> dead =
        active.stream()
            .filter(
                ordinal -> UnreadyPods.isReplaceable(ordinal) && UnreadyPods.isDead(state, ordinal))
            .toList();
    if (!dead.isEmpty()) {
      return replace(state, dead);
    }
    List<OrdinalState> proven =
        active.stream().filter(ordinal -> !ordinal.set().policy().awaitsCanary()).toList();
    return proven.isEmpty()
        ? new Hold(
            Hold.Reason.CANARY,
            "the canary has not passed",
            "only dead pods get the new revision until it does")
        : nextBatch(state, proven);
  }

  /**
   * Holds a group that has a set without the OnDelete update strategy, because Kubernetes replaces
   * that set's pods itself, with no regard to other zones.
   */
  public static Optional<Hold> notOnDelete(Group group) {
    String fix = "set spec.updateStrategy.type to OnDelete on every set of the group";
    return group.sets().stream()
        .filter(set -> !set.onDelete() && group.id().hasZones())
        .findFirst()
        .map(set -> set.name() + " does not have the OnDelete update strategy")
        .map(problem -> new Hold(Hold.Reason.BAD_SETTING, problem, fix));
  }

  /** The sets that have finished rolling but whose status names an earlier revision. */
  public static List<GuardedSet> finished(GroupState state) {
    return state.group().sets().stream()
        .filter(set -> set.onDelete() && set.group().hasZones())
        .filter(set -> set.updateRevision() != null)
        .filter(set -> !Objects.equals(set.updateRevision(), set.currentRevision()))
        .filter(set -> state.ordinalsOf(set).stream().allMatch(own -> own.updated() && !own.down()))
        .toList();
  }

  private static Decision nextBatch(GroupState state, List<OrdinalState> active) {
    for (GuardedSet set : state.group().sets()) {
      if (set.updateRevision() == null) {
        return Hold.unknown("Kubernetes has not yet seen the latest spec of " + set.name());
      }
    }
    for (OrdinalState ordinal : active) {
      if (UnreadyPods.isReplaceable(ordinal) && UnreadyPods.mayGoByTheRule(state, ordinal)) {
        return replace(state, List.of(ordinal));
      }
    }
    String zone = zoneToRoll(state, active);
    List<OrdinalState> waiting =
        active.stream().filter(ordinal -> ordinal.zone().equals(zone) && !ordinal.down()).toList();
    if (waiting.isEmpty()) {
      String shortage = OneZoneRule.shortage(zone, state.down(zone));
      String next = "the rollout goes on when it is whole";
      return OneZoneRule.otherZones(state, zone, Set.of())
          .orElse(new Hold(Hold.Reason.ZONE_RECOVERING, shortage, next));
    }
    int limit = OneZoneRule.rolloutLimit(state, waiting.get(0));
    Optional<Hold> hold = OneZoneRule.mayTake(state, waiting.get(0), limit);
    return hold.isPresent()
        ? hold.get()
        : replace(state, waiting.stream().limit(limit - state.down(zone).size()).toList());
  }

  /**
   * Picks a zone that has a pod down, since no other may roll; else one that is half done; else the
   * first by name.
   */
  private static String zoneToRoll(GroupState state, List<OrdinalState> active) {
    List<String> zones = active.stream().map(OrdinalState::zone).distinct().sorted().toList();
    Stream<String> begun =
        state.ordinals().stream().filter(OrdinalState::updated).map(OrdinalState::zone).sorted();
    return Stream.of(
            state.shortZones().stream(), state.staleEntries().stream().map(Fault::zone), begun)
        .flatMap(names -> names)
        .filter(zones::contains)
        .findFirst()
        .orElse(zones.get(0));
  }

  static Allow replace(GroupState state, List<OrdinalState> ordinals) {
    var pods = new ArrayList<PodSnapshot>();
    var reservations = new ArrayList<Reservation>();
    for (OrdinalState ordinal : ordinals) {
      PodSnapshot pod = requireNonNull(ordinal.pod());
      pods.add(pod);
      reservations.add(Reservation.ofRollout(pod, ordinal.zone(), state.now()));
    }
    return new Allow(state.ledger().reserve(reservations), pods);
  }
}
