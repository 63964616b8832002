package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.guard.policy.World.SetState;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The guards' protocol. Each read, compare-and-set, call to a pod and write is a step of its own.
 */
final class SimulatedGuard {
  private final Random random;
  private final Flaw flaw;
  private final SimulatedCluster cluster;
  private final World world;
  private final Steps steps;
  private final Map<String, Instant> tracker = new HashMap<>();
  private Group cache;
  private int ledgerVersion;

  SimulatedGuard(Random random, Flaw flaw, SimulatedCluster cluster, Steps steps) {
    this.random = random;
    this.flaw = flaw;
    this.cluster = cluster;
    this.world = cluster.world;
    this.steps = steps;
    this.cache = observe(world.group());
    world.ledger = Ledger.EMPTY.remember(cache);
  }

  void refreshCache() {
    cache = observe(world.group());
  }

  /** Changes the ledger as it is now, as a compare-and-set that is repeated until it succeeds. */
  void amend(UnaryOperator<Ledger> change) {
    store(ledgerVersion, change.apply(world.ledger));
  }

  private boolean store(int version, Ledger ledger) {
    if (version != ledgerVersion) {
      return false;
    }
    ledgerVersion++;
    world.ledger = ledger;
    return true;
  }

  /** Reads the ledger, the sets and the pods, decides, and stores the result or gives up. */
  void transact(Function<GroupState, Decision> decide, BiConsumer<GroupState, Allow> act) {
    int version = ledgerVersion;
    Ledger ledger = world.ledger;
    steps.then(
        () -> {
          List<GuardedSet> sets = cluster.setViews();
          steps.then(
              () -> {
                Group group =
                    flaw == Flaw.DECIDE_FROM_CACHE
                        ? cache
                        : observe(new Group(world.id, sets, world.podViews()));
                GroupState state = GroupState.of(group, ledger, world.now);
                cluster.referee.noteRead(state);
                if (!cluster.lacksAllTraceOfASet(group)
                    && decide.apply(state) instanceof Allow allow) {
                  steps.then(
                      () -> {
                        if (flaw == Flaw.NO_RESERVATION
                            || allow.ledger().equals(ledger)
                            || store(version, allow.ledger())) {
                          act.accept(state, allow);
                        }
                      });
                }
              });
        });
  }

  private Group observe(Group group) {
    return switch (flaw) {
      case READINESS_ALONE -> group;
      case CLAIMS_NOT_READ -> world.observe(group).withClaims(Map.of());
      default -> world.observe(group);
    };
  }

  private Decision nextToRoll(GroupState state) {
    boolean seenToFail = state.ordinals().stream().anyMatch(own -> own.updated() && !own.serving());
    List<OrdinalState> unready =
        state.ordinals().stream()
            .filter(own -> own.outdated() && UnreadyPods.isReplaceable(own))
            .toList();
    return flaw == Flaw.UNREADY_IS_DEAD && !seenToFail && !unready.isEmpty()
        ? Rollouts.replace(state, unready)
        : Rollouts.next(state);
  }

  void evict(PodName name) {
    transact(
        state -> Evictions.decide(state, name),
        (state, allow) -> {
          boolean wasServing =
              state
                  .ordinal(name)
                  .map(OrdinalState::looksReady)
                  .orElseGet(
                      () ->
                          state.group().pods().stream()
                              .anyMatch(pod -> pod.id().equals(name) && pod.serving()));
          if (random.nextInt(4) > 0) {
            steps.thenBy(
                state.now().plus(Reservation.EVICTION_LIFE),
                () -> cluster.evict(name, wasServing, state));
          }
        });
  }

  void roll() {
    if (nextToRoll(GroupState.of(cache, world.ledger, world.now)) instanceof Allow hint
        && !hint.pods().isEmpty()) {
      transact(
          this::nextToRoll,
          (state, allow) -> {
            cluster.referee.checkNoOtherZoneIsOut(state, allow);
            allow
                .pods()
                .forEach(
                    pod ->
                        steps.then(() -> cluster.delete(pod, state, flaw != Flaw.NO_PRECONDITION)));
          });
    }
  }

  private DownscaleHistory history(GroupState state) {
    var stamps = new HashMap<>(tracker);
    stamps.keySet().removeIf(DownscaleHistory.keys(state).negate());
    if (flaw == Flaw.DELETED_SET_HAS_NO_PAST) {
      stamps.keySet().removeIf(key -> state.group().set(key.split("\\.", -1)[0]).isEmpty());
    }
    return new DownscaleHistory(stamps, Set.copyOf(cluster.usedVolumes));
  }

  void resize() {
    var chosen = new AtomicReference<Resizes.Resize>();
    transact(
        state -> {
          Optional<Resizes.Resize> next = Resizes.next(state, history(state));
          next.ifPresent(chosen::set);
          return next.map(Resizes.Resize::decision).orElse(Hold.unknown("nothing to do"));
        },
        (state, allow) -> {
          Resizes.Resize step = requireNonNull(chosen.get());
          prepare(state, allow, step.set(), step.replicas());
        });
  }

  void lowerByHand(String name, int replicas) {
    transact(
        state -> {
          GuardedSet set = state.group().set(name).orElse(null);
          return set == null
              ? Hold.unknown("no such set")
              : Downscales.decide(
                  state, set, set.ordinals().withReplicas(replicas), history(state));
        },
        (state, allow) -> prepare(state, allow, state.group().set(name).orElseThrow(), replicas));
  }

  private void prepare(GroupState state, Allow allow, GuardedSet set, int replicas) {
    List<Reservation> own = Downscales.toPrepare(allow);
    steps.thenBy(
        state.now().plus(Reservation.DOWNSCALE_LIFE),
        () -> {
          boolean told =
              cluster.tell(own, flaw != Flaw.NOT_PREPARED)
                  && !(steps.stormy && random.nextInt(5) == 0);
          steps.then(
              () -> {
                if (!told) {
                  Downscales.undoing(world.ledger, own, world.now)
                      .ifPresent(next -> store(ledgerVersion, next));
                  undo(
                      own.stream()
                          .map(held -> held.undoing(world.now))
                          .filter(world.ledger.reservations()::contains)
                          .toList());
                  return;
                }
                Optional<Ledger> prepared =
                    flaw == Flaw.NO_RESERVATION
                        ? Optional.of(world.ledger)
                        : Downscales.prepared(world.ledger, own);
                if (prepared.isPresent()
                    && store(ledgerVersion, prepared.get())
                    && !(steps.stormy && random.nextInt(4) == 0)) {
                  steps.then(
                      () -> cluster.lower(state, set, replicas, flaw != Flaw.NO_PRECONDITION));
                }
              });
        });
  }

  private void undo(List<Reservation> own) {
    if (!own.isEmpty()) {
      steps.thenBy(
          own.get(0).until(),
          () -> {
            cluster.tell(own, false);
            steps.then(() -> store(ledgerVersion, world.ledger.release(own)));
          });
    }
  }

  /** The leader's housekeeping. */
  void keep() {
    if (steps.stormy && random.nextBoolean()) {
      store(ledgerVersion, world.ledger.remember(cache));
    }
    transact(
        state ->
            new Allow(
                Downscales.undoing(state.ledger(), ExpiredReservations.toUndo(state), state.now())
                    .orElseThrow(),
                List.of()),
        (state, allow) -> {
          ExpiredReservations.podsToFence(state)
              .forEach(pod -> steps.then(() -> cluster.fence(pod)));
          ExpiredReservations.setsToFence(state)
              .forEach(
                  set ->
                      steps.then(
                          () ->
                              Optional.ofNullable(world.sets.get(set.name()))
                                  .ifPresent(SetState::touch)));
          undo(
              ExpiredReservations.toUndo(state).stream()
                  .map(held -> held.undoing(state.now()))
                  .toList());
          List<Reservation> out =
              state.ledger().reservations(Purpose.LEAVING).stream()
                  .filter(held -> cluster.outOfRing(held.pod()))
                  .toList();
          if (!out.isEmpty()) {
            steps.then(() -> store(ledgerVersion, world.ledger.release(out)));
          }
          new TreeMap<>(state.ledger().unrecorded())
              .forEach(
                  (key, time) ->
                      steps.then(
                          () -> {
                            tracker.merge(key, time, (a, b) -> a.isAfter(b) ? a : b);
                            steps.then(
                                () -> store(ledgerVersion, world.ledger.recorded(key, time)));
                          }));
        });
  }
}
