package io.zonestack.guard.model;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the outdated pods to replace next. */
public final class Rollouts {
  private Rollouts() {}

  /** Allows no pods when there is nothing to roll. */
  public static Decision next(GroupState state) {
    List<OrdinalState> outdated = state.seats().stream().filter(OrdinalState::outdated).toList();
    if (outdated.isEmpty() || state.group().id().kind() == GroupId.Kind.LONE_SET) {
      return replace(state, List.of());
    }
    Optional<Hold> unfit = notOnDelete(state.group());
    if (unfit.isPresent()) {
      return unfit.get();
    }
    List<OrdinalState> active =
        outdated.stream().filter(seat -> !seat.set().settings().paused()).toList();
    if (active.isEmpty()) {
      return new Hold(
          Hold.Reason.PAUSED,
          "the rollout of "
              + Hold.some(outdated.stream().map(s -> s.set().name()).distinct().toList())
              + " is paused",
          "resume it to replace the outdated pods");
    }
    // A pod that is down costs nothing to replace, and its replacement may be the fix.
    List<OrdinalState> broken =
        active.stream()
            .filter(
                seat ->
                    !seat.serving()
                        && seat.claims().isEmpty()
                        && !requireNonNull(seat.pod()).terminating())
            .filter(seat -> !mayFareWorse(state, seat))
            .toList();
    return broken.isEmpty() ? nextBatch(state, active) : replace(state, broken);
  }

  /**
   * Whether an unready pod is better left to recover: it has run on its set's last complete
   * revision, while the new one is down in another zone and has yet to serve in this set.
   */
  private static boolean mayFareWorse(GroupState state, OrdinalState seat) {
    PodSnapshot pod = requireNonNull(seat.pod());
    return pod.started()
        && Objects.equals(pod.revision(), seat.set().currentRevision())
        && state.seatsOf(seat.set()).stream().noneMatch(own -> own.updated() && own.serving())
        && state.seats().stream()
            .anyMatch(
                other -> other.updated() && !other.serving() && !other.zone().equals(seat.zone()));
  }

  /** Kubernetes replaces such a set's pods itself, with no regard to other zones. */
  public static Optional<Hold> notOnDelete(Group group) {
    return group.sets().stream()
        .filter(set -> !set.onDelete() && group.id().kind() != GroupId.Kind.LONE_SET)
        .findFirst()
        .map(
            set ->
                new Hold(
                    Hold.Reason.BAD_SETTING,
                    set.name() + " does not have the OnDelete update strategy",
                    "set spec.updateStrategy.type to OnDelete on every set of the group"));
  }

  /** The sets that have finished rolling but whose status names an earlier revision. */
  public static List<GuardedSet> finished(GroupState state) {
    return state.group().sets().stream()
        .filter(set -> set.onDelete() && state.group().id().kind() != GroupId.Kind.LONE_SET)
        .filter(
            set ->
                set.updateRevision() != null && !set.updateRevision().equals(set.currentRevision()))
        .filter(
            set -> state.seatsOf(set).stream().allMatch(seat -> seat.updated() && seat.serving()))
        .toList();
  }

  private static Decision nextBatch(GroupState state, List<OrdinalState> active) {
    for (GuardedSet set : state.group().sets()) {
      if (set.updateRevision() == null) {
        return Hold.unknown("Kubernetes has not yet seen the latest spec of " + set.name());
      }
    }
    String zone = zoneToRoll(state, active);
    List<OrdinalState> waiting =
        active.stream().filter(seat -> seat.zone().equals(zone) && !seat.down()).toList();
    if (waiting.isEmpty()) {
      return Rule.otherZones(state, zone)
          .orElseGet(
              () ->
                  new Hold(
                      Hold.Reason.ZONE_RECOVERING,
                      Rule.shortage(zone, Rule.down(state, zone)),
                      "the rollout goes on when it is whole"));
    }
    Optional<Hold> hold = Rule.mayTake(state, waiting.get(0));
    return hold.isPresent()
        ? hold.get()
        : replace(state, waiting.stream().limit(Rule.room(state, waiting.get(0))).toList());
  }

  /** A zone that is short goes first, as no other may; then one that is half done. */
  private static String zoneToRoll(GroupState state, List<OrdinalState> active) {
    var zones =
        active.stream().map(OrdinalState::zone).collect(Collectors.toCollection(TreeSet::new));
    return Stream.concat(
            state.shortZones().stream(),
            state.seats().stream().filter(OrdinalState::updated).map(OrdinalState::zone).sorted())
        .filter(zones::contains)
        .findFirst()
        .orElse(zones.first());
  }

  private static Allow replace(GroupState state, List<OrdinalState> seats) {
    var pods = new ArrayList<PodSnapshot>();
    var reservations = new ArrayList<Reservation>();
    for (OrdinalState seat : seats) {
      PodSnapshot pod = requireNonNull(seat.pod());
      pods.add(pod);
      reservations.add(
          new Reservation(
              pod.id(),
              pod.uid(),
              seat.zone(),
              Reservation.Purpose.ROLLOUT,
              pod.version(),
              state.now(),
              state.now().plus(Reservation.ROLLOUT_LIFE),
              false));
    }
    return new Allow(state.ledger().reserve(reservations), pods);
  }
}
