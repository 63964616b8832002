package io.zonestack.guard.model;

import static java.util.Objects.requireNonNull;

import io.zonestack.guard.model.Hold.Reason;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides whether a set may lose pods, and moves their reservations from stage to stage. */
public final class Downscales {
  private final GroupState state;
  private final GuardedSet set;
  private final Ordinals target;
  private final History history;

  /** The seats that go, highest ordinal first. */
  private final List<OrdinalState> leavers;

  /** Those of them that hold data or serve; the rest cost nothing to drop. */
  private final List<OrdinalState> losses;

  Downscales(GroupState state, GuardedSet set, Ordinals target, History history) {
    this.state = state;
    this.set = set;
    this.target = target;
    this.history = history;
    this.leavers =
        state.seatsOf(set).stream()
            .filter(seat -> seat.wanted() && !target.contains(seat.id().ordinal()))
            .sorted(Comparator.comparing((OrdinalState seat) -> seat.id().ordinal()).reversed())
            .toList();
    this.losses = leavers.stream().filter(this::isLoss).toList();
  }

  /** Allows the change with the pods that must be prepared before it is made. */
  public static Decision decide(
      GroupState state, GuardedSet set, Ordinals target, History history) {
    if (!set.ordinals().losesAnyTo(target)) {
      return new Allow(state.ledger(), List.of());
    }
    var downscale = new Downscales(state, set, target, history);
    Optional<Hold> hold = downscale.hold();
    return hold.isPresent() ? hold.get() : downscale.reserve();
  }

  /** The seats for which only their volume claims can tell whether they have run. */
  public static List<OrdinalState> ofUnknownPast(GroupState state, GuardedSet set) {
    return state.seatsOf(set).stream()
        .filter(seat -> seat.wanted() && !state.ledger().ran().containsKey(seat.name()))
        .toList();
  }

  /** The reservations that an allowed downscale made for the pods that it must prepare. */
  public static List<Reservation> toPrepare(Allow allow) {
    return allow.ledger().reservations(Purpose.PREPARING).stream()
        .filter(held -> allow.pods().stream().anyMatch(held::isFor))
        .toList();
  }

  /** Notes that these pods were told; empty when their reservations have lapsed meanwhile. */
  public static Optional<Ledger> prepared(Ledger ledger, List<Reservation> own) {
    return ledger.reservations().containsAll(own)
        ? Optional.of(
            ledger.reserve(
                own.stream().map(held -> held.at(Purpose.PREPARED, held.until())).toList()))
        : Optional.empty();
  }

  /** Takes on the undoing of those reservations that still stand unchanged. */
  public static Ledger undoing(Ledger ledger, List<Reservation> own, Instant now) {
    return ledger.reserve(
        own.stream()
            .filter(ledger.reservations()::contains)
            .map(held -> undoing(held, now))
            .toList());
  }

  /** A reservation as {@link #undoing(Ledger, List, Instant)} leaves it. */
  public static Reservation undoing(Reservation held, Instant now) {
    return held.at(Purpose.UNDOING, now.plus(Reservation.UNDO_LIFE));
  }

  List<OrdinalState> losses() {
    return losses;
  }

  private boolean isLoss(OrdinalState seat) {
    return set.settings().prepare() != null
        ? history.mayHaveRun(seat, state.ledger())
        : isRunning(seat);
  }

  private static boolean isRunning(OrdinalState seat) {
    PodSnapshot pod = seat.pod();
    return pod != null && pod.started() && !pod.terminating();
  }

  private Optional<Hold> hold() {
    Optional<Hold> standing = settings().or(this::belowFactor);
    if (standing.isPresent() || losses.isEmpty()) {
      return standing;
    }
    String zone = losses.get(0).zone();
    Set<PodName> dropped =
        leavers.stream()
            .filter(seat -> !isLoss(seat))
            .map(OrdinalState::id)
            .collect(Collectors.toSet());
    return tooFewZones()
        .or(this::tooManyAtOnce)
        .or(() -> history.tooSoon(state, set, zone))
        .or(() -> Rule.otherZones(state, zone, dropped))
        .or(() -> otherZoneRolling(zone, dropped))
        .or(() -> losses.stream().flatMap(seat -> unfit(seat).stream()).findFirst());
  }

  private Optional<Hold> settings() {
    if (set.settings().noDownscale()) {
      return Optional.of(Hold.noDownscale(set.name()));
    }
    if (set.settings().badEndpoint() != null) {
      return badSetting(set, set.settings().badEndpoint());
    }
    for (GuardedSet any : state.group().sets()) {
      if (any.settings().badTime() != null) {
        return badSetting(any, any.settings().badTime());
      }
    }
    return Optional.empty();
  }

  private static Optional<Hold> badSetting(GuardedSet set, String problem) {
    return hold(
        Reason.BAD_SETTING, "on " + set.name() + ", " + problem, "correct it and try again");
  }

  private List<OrdinalState> survivors() {
    return state.seats().stream()
        .filter(
            seat ->
                seat.wanted()
                    && (!seat.id().set().equals(set.name())
                        || target.contains(seat.id().ordinal())))
        .toList();
  }

  private Optional<Hold> belowFactor() {
    int left = survivors().size();
    return left >= set.settings().factor()
        ? Optional.empty()
        : hold(
            Reason.BELOW_FACTOR,
            "the replication factor is "
                + set.settings().factor()
                + " and "
                + left
                + " ingesters would remain",
            "keep more replicas, or lower the factor first");
  }

  Optional<Hold> tooFewZones() {
    List<String> zones = survivors().stream().map(OrdinalState::zone).distinct().sorted().toList();
    return zones.size() >= set.settings().factor()
        ? Optional.empty()
        : hold(
            Reason.TOO_FEW_ZONES,
            "the replication factor is "
                + set.settings().factor()
                + " and the remaining ingesters would cover only "
                + Hold.some(zones),
            set.settings().pinned()
                ? "keep an ingester in more zones"
                : "keep more replicas, or use a stack with spec.replication.zones[].values, which pins a set to each zone");
  }

  Optional<Hold> tooManyAtOnce() {
    boolean oneZone = losses.stream().map(OrdinalState::zone).distinct().count() <= 1;
    return oneZone && (set.settings().pinned() || losses.size() <= 1)
        ? Optional.empty()
        : hold(
            Reason.TOO_MANY_AT_ONCE,
            set.name() + " spans zones, so it shrinks by one pod at a time",
            "lower the stack's spec.template.ingester.replicas, and the operator takes the steps");
  }

  private Optional<Hold> otherZoneRolling(String zone, Set<PodName> dropped) {
    for (OrdinalState seat : state.seats()) {
      if (seat.zone().equals(zone) || dropped.contains(seat.id())) {
        continue;
      }
      if (seat.outdated()) {
        return hold(
            Reason.OTHER_ZONE_ROLLING,
            "zone " + seat.zone() + " is rolling: " + seat.name() + " is outdated",
            "other zones wait until its rollout is done");
      }
    }
    return Optional.empty();
  }

  /** Why this leaver cannot be prepared now. */
  private Optional<Hold> unfit(OrdinalState seat) {
    if (!isRunning(seat)
        || (set.settings().prepare() != null && requireNonNull(seat.pod()).ip() == null)) {
      return hold(
          Reason.POD_NOT_RUNNING,
          seat.trouble() + ", but it has run and may own a write-ahead log and a ring entry",
          "it can leave once it is running again");
    }
    for (Reservation held : state.ledger().reservations()) {
      boolean earlierLeaver = held.purpose() == Purpose.LEAVING && !set.settings().pinned();
      if (earlierLeaver || (held.pod().equals(seat.id()) && blocks(held, seat))) {
        return hold(
            Reason.BUSY,
            "an earlier " + held.purpose().action() + " of " + held.pod() + " is not over",
            "try again shortly");
      }
    }
    return Optional.empty();
  }

  /** A retry may share a prepared pod, though not for ever. */
  private boolean blocks(Reservation held, OrdinalState seat) {
    if (held.purpose() == Purpose.PREPARED) {
      return !held.isFor(seat.pod()) || held.exhausted(state.now());
    }
    return held.purpose() == Purpose.UNDOING || held.holds(state.now());
  }

  private Allow reserve() {
    var pods = new ArrayList<PodSnapshot>();
    var reservations = new ArrayList<Reservation>();
    for (OrdinalState seat : losses) {
      PodSnapshot pod = requireNonNull(seat.pod());
      Optional<Reservation> earlier = seat.claims().stream().findFirst();
      boolean tell = earlier.isEmpty() && set.settings().prepare() != null;
      if (tell) {
        pods.add(pod);
      }
      reservations.add(
          new Reservation(
              pod.id(),
              pod.uid(),
              seat.zone(),
              tell ? Purpose.PREPARING : Purpose.PREPARED,
              set.version(),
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
