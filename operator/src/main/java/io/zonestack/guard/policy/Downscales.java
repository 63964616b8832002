package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Hold.Reason;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Decides whether a StatefulSet may lose pods, and moves their reservations from stage to stage.
 */
public final class Downscales {
  private final GroupState state;
  private final GuardedSet set;
  private final OrdinalRange target;
  private final DownscaleHistory history;

  /** The ordinals that the change removes, highest first. */
  private final List<OrdinalState> leavers;

  /** The removed ordinals that serve or may hold data. Dropping the others costs nothing. */
  private final List<OrdinalState> losses;

  Downscales(GroupState state, GuardedSet set, OrdinalRange target, DownscaleHistory history) {
    this.state = state;
    this.set = set;
    this.target = target;
    this.history = history;
    this.leavers =
        state.ordinalsOf(set).stream()
            .filter(ordinal -> ordinal.wanted() && !target.contains(ordinal.id().ordinal()))
            .sorted(Comparator.comparingInt(ordinal -> -ordinal.id().ordinal()))
            .toList();
    this.losses = leavers.stream().filter(this::isLoss).toList();
  }

  /** Decides on a change to {@code target}. An {@link Allow} lists the pods to prepare first. */
  public static Decision decide(
      GroupState state, GuardedSet set, OrdinalRange target, DownscaleHistory history) {
    if (!set.ordinals().losesAnyTo(target)) {
      return new Allow(state.ledger(), List.of());
    }
    var downscale = new Downscales(state, set, target, history);
    Optional<Hold> hold = downscale.hold();
    return hold.isPresent() ? hold.get() : downscale.reserve();
  }

  /** The reservations that an allowed downscale made for the pods that it must prepare. */
  public static List<Reservation> toPrepare(Allow allow) {
    return allow.ledger().reservations(Purpose.PREPARING).stream()
        .filter(reserved -> allow.pods().stream().anyMatch(reserved::isFor))
        .toList();
  }

  /** Marks these reservations PREPARED. Empty if any has changed or ended meanwhile. */
  public static Optional<Ledger> prepared(Ledger ledger, List<Reservation> own) {
    return advance(ledger, own, reserved -> reserved.at(Purpose.PREPARED, reserved.until()));
  }

  /** Marks these reservations UNDOING. Empty if any has changed or ended meanwhile. */
  public static Optional<Ledger> undoing(Ledger ledger, List<Reservation> own, Instant now) {
    return advance(ledger, own, reserved -> reserved.undoing(now));
  }

  private static Optional<Ledger> advance(
      Ledger ledger, List<Reservation> own, UnaryOperator<Reservation> step) {
    return ledger.reservations().containsAll(own)
        ? Optional.of(ledger.reserve(own.stream().map(step).toList()))
        : Optional.empty();
  }

  List<OrdinalState> losses() {
    return losses;
  }

  private boolean isLoss(OrdinalState ordinal) {
    return set.policy().prepare() != null
        ? history.mayHaveRun(ordinal, state.ledger())
        : isRunning(ordinal);
  }

  private static boolean isRunning(OrdinalState ordinal) {
    PodSnapshot pod = ordinal.pod();
    return pod != null && pod.started() && !pod.terminating();
  }

  private Optional<Hold> hold() {
    Optional<Hold> standing = forbiddenBySettings().or(this::notReplacedYet).or(this::belowFactor);
    if (standing.isPresent() || losses.isEmpty()) {
      return standing;
    }
    String zone = losses.get(0).zone();
    Set<PodName> dropped =
        Stream.concat(leavers.stream().filter(not(this::isLoss)), unborn().stream())
            .map(OrdinalState::id)
            .collect(toSet());
    return tooFewZones()
        .or(this::tooManyAtOnce)
        .or(() -> history.tooSoon(state, set, zone))
        .or(() -> OneZoneRule.otherZones(state, zone, dropped))
        .or(() -> otherZoneRolling(zone, dropped))
        .or(() -> losses.stream().flatMap(ordinal -> cannotPrepare(ordinal).stream()).findFirst());
  }

  /**
   * The ordinals that a serving set has gained and that have never run. They hold no data, so their
   * zone is whole without them. If they counted, zones that overshot together could never shrink.
   */
  private List<OrdinalState> unborn() {
    Set<String> serving =
        state.ordinals().stream()
            .filter(OrdinalState::serving)
            .map(ordinal -> ordinal.id().set())
            .collect(toSet());
    return state.ordinals().stream()
        .filter(
            ordinal ->
                ordinal.wanted()
                    && ordinal.reservations().isEmpty()
                    && serving.contains(ordinal.id().set()))
        .filter(ordinal -> !history.mayHaveRun(ordinal, state.ledger()))
        .toList();
  }

  /** Ordinals that hold nothing need no replacement, as long as enough others remain. */
  Optional<Hold> notReplacedYet() {
    return losses.isEmpty() && belowFactor().isEmpty()
        ? Optional.empty()
        : Replacements.hold(state, set);
  }

  private Optional<Hold> forbiddenBySettings() {
    if (set.policy().noDownscale()) {
      return Optional.of(Hold.noDownscale(set.name()));
    }
    if (set.policy().badEndpoint() != null) {
      return badSetting(set, set.policy().badEndpoint());
    }
    for (GuardedSet any : state.group().sets()) {
      if (any.policy().badTime() != null) {
        return badSetting(any, any.policy().badTime());
      }
    }
    return Optional.empty();
  }

  private static Optional<Hold> badSetting(GuardedSet set, String problem) {
    return hold(
        Reason.BAD_SETTING, "on " + set.name() + ", " + problem, "correct it and try again");
  }

  private List<OrdinalState> survivors() {
    return state.ordinals().stream()
        .filter(OrdinalState::wanted)
        .filter(own -> !own.id().set().equals(set.name()) || target.contains(own.id().ordinal()))
        .toList();
  }

  private Optional<Hold> belowFactor() {
    int left = survivors().size();
    return left >= set.policy().factor()
        ? Optional.empty()
        : hold(
            Reason.BELOW_FACTOR,
            "the replication factor is %s and %s ingesters would remain"
                .formatted(set.policy().factor(), left),
            "keep more replicas, or lower the factor first");
  }

  Optional<Hold> tooFewZones() {
    Set<PodName> unborn = unborn().stream().map(OrdinalState::id).collect(toSet());
    List<String> zones =
        survivors().stream()
            .filter(ordinal -> !unborn.contains(ordinal.id()))
            .map(OrdinalState::zone)
            .distinct()
            .sorted()
            .toList();
    return zones.size() >= set.policy().factor()
        ? Optional.empty()
        : hold(
            Reason.TOO_FEW_ZONES,
            "the replication factor is %s and the remaining ingesters would cover only %s"
                .formatted(set.policy().factor(), Hold.some(zones)),
            set.policy().pinned()
                ? "keep an ingester in more zones"
                : "keep more replicas, or use a stack with spec.replication.zones[].values, which pins a set to each zone");
  }

  private Optional<Hold> tooManyAtOnce() {
    boolean oneZone = losses.stream().map(OrdinalState::zone).distinct().count() <= 1;
    return oneZone && (set.policy().pinned() || losses.size() <= 1)
        ? Optional.empty()
        : hold(
            Reason.TOO_MANY_AT_ONCE,
            set.name() + " spans zones, so it shrinks by one pod at a time",
            "lower the stack's spec.template.ingester.replicas, and the operator takes the steps");
  }

  private Optional<Hold> otherZoneRolling(String zone, Set<PodName> dropped) {
    // Ordinals that never ran, above the highest one with data, can be removed in a downscale of
    // their own. So they do not hold up the rollout.
    int highestLoss = losses.get(0).id().ordinal();
    Set<String> overshot =
        unborn().stream()
            .filter(
                ordinal ->
                    !ordinal.id().set().equals(set.name()) || ordinal.id().ordinal() < highestLoss)
            .map(OrdinalState::zone)
            .collect(toSet());
    for (OrdinalState ordinal : state.ordinals()) {
      // A rollout that waits for another zone's new pods may be waiting for this very downscale.
      boolean mayRoll = Set.of(ordinal.zone()).containsAll(overshot);
      if (ordinal.outdated()
          && mayRoll
          && !ordinal.zone().equals(zone)
          && !dropped.contains(ordinal.id())) {
        return hold(
            Reason.OTHER_ZONE_ROLLING,
            "zone " + ordinal.zone() + " is rolling: " + ordinal.name() + " is outdated",
            "other zones wait until its rollout is done");
      }
    }
    return Optional.empty();
  }

  /** Why this ordinal's pod cannot be prepared now. */
  private Optional<Hold> cannotPrepare(OrdinalState ordinal) {
    if (!isRunning(ordinal)
        || ordinal.hasFault(Fault.NODE_LOST)
        || (set.policy().prepare() != null && requireNonNull(ordinal.pod()).ip() == null)) {
      return hold(
          Reason.POD_NOT_RUNNING,
          ordinal.whyDown() + ", but it has run and may own a write-ahead log and a ring entry",
          set.group().isStack()
              ? "it can leave once it is running again, or after `zonestack recover` if it never will"
              : "it can leave once it is running again");
    }
    for (Reservation reserved : state.ledger().reservations()) {
      boolean earlierLeaver = reserved.purpose() == Purpose.LEAVING && !set.policy().pinned();
      if (earlierLeaver || (reserved.pod().equals(ordinal.id()) && blocks(reserved, ordinal))) {
        return hold(
            Reason.BUSY,
            "an earlier " + reserved.purpose().action() + " of " + reserved.pod() + " is not over",
            "try again shortly");
      }
    }
    return Optional.empty();
  }

  /**
   * Whether an earlier reservation stops this downscale. A retry may reuse its own pod's PREPARED
   * reservation, but only for a limited time, so that other zones get a turn.
   */
  private boolean blocks(Reservation reserved, OrdinalState ordinal) {
    if (reserved.purpose() == Purpose.PREPARED) {
      return !reserved.isFor(ordinal.pod()) || reserved.retriesExhausted(state.now());
    }
    return reserved.purpose() == Purpose.UNDOING || reserved.holds(state.now());
  }

  private Allow reserve() {
    var pods = new ArrayList<PodSnapshot>();
    var reservations = new ArrayList<Reservation>();
    for (OrdinalState ordinal : losses) {
      PodSnapshot pod = requireNonNull(ordinal.pod());
      Optional<Reservation> earlier = ordinal.reservations().stream().findFirst();
      boolean tell = earlier.isEmpty() && set.policy().prepare() != null;
      if (tell) {
        pods.add(pod);
      }
      reservations.add(
          new Reservation(
              pod.id(),
              pod.uid(),
              ordinal.zone(),
              tell ? Purpose.PREPARING : Purpose.PREPARED,
              set.resourceVersion(),
              earlier.map(Reservation::since).orElse(state.now()),
              state.now().plus(Reservation.DOWNSCALE_LIFE),
              false));
    }
    return new Allow(state.ledger().reserve(reservations), pods);
  }

  private static Optional<Hold> hold(Reason reason, String evidence, String next) {
    return Optional.of(new Hold(reason, evidence, next));
  }
}
