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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * One seeded run of the guards' protocol. Each read, compare-and-set, call to a pod and write is a
 * step of its own. Steps of all replicas interleave at random, stall, or are lost in a crash.
 */
final class Simulation {
  /** A part of the protocol to leave out, to show that it is needed. */
  enum Flaw {
    NONE,
    NO_RESERVATION,
    DECIDE_FROM_CACHE,
    NO_PRECONDITION,
    LEDGER_LOST_IN_USE,
    /**
     * An outdated pod that is not ready is replaced, unless a new pod elsewhere is seen to fail.
     */
    UNREADY_IS_DEAD,
    READINESS_ALONE
  }

  private record Step(Instant notBefore, Runnable action) {}

  private static final int STORMY_STEPS = 130;
  private static final int CALM_ROUNDS = 100;

  private final Random random;
  private final Flaw flaw;
  private final SimulatedCluster cluster;
  private final World world;
  private final List<Step> pending = new ArrayList<>();
  private final Map<String, Instant> tracker = new HashMap<>();
  private Group cache;
  private int ledgerVersion;
  private boolean stormy = true;

  Simulation(long seed, Flaw flaw) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.flaw = flaw;
    this.cluster = new SimulatedCluster(random);
    this.world = cluster.world;
    this.cache = world.group();
  }

  /** Gives the first broken promise, if any. */
  Optional<String> run() {
    for (int i = 0; i < STORMY_STEPS && cluster.violation().isEmpty(); i++) {
      storm();
    }
    stormy = false;
    cluster.repair();
    for (int round = 0; round < CALM_ROUNDS && cluster.violation().isEmpty(); round++) {
      while (runOne()) {
        cluster.step();
      }
      cluster.recover();
      if (pending.isEmpty() && !world.ledger.inUse() && cluster.converged()) {
        return cluster.violation().or(cluster::leftPrepared);
      }
      world.pass(10);
      cache = world.group();
      keep();
      while (runOne()) {
        cluster.step();
      }
      roll();
      resize();
    }
    return cluster.violation().or(() -> Optional.of("never finished: " + world.ledger));
  }

  private void storm() {
    int die = random.nextInt(100);
    if (die < 58) {
      runOne();
    } else if (die < 74) {
      cluster.step();
    } else if (die < 79) {
      evict(cluster.anyPod());
    } else if (die < 82) {
      roll();
    } else if (die < 84) {
      resize();
    } else if (die < 86) {
      SetState set = cluster.anySet();
      lowerByHand(set.name, Math.max(cluster.floor(), set.ordinals.replicas() - 1));
    } else if (die < 89) {
      keep();
    } else if (die < 93) {
      world.pass(random.nextInt(12));
    } else if (die < 95) {
      cache = world.group();
    } else if (die < 97 && !pending.isEmpty()) {
      pending.remove(random.nextInt(pending.size()));
    } else if (die < 98 && (!world.ledger.inUse() || flaw == Flaw.LEDGER_LOST_IN_USE)) {
      store(ledgerVersion, Ledger.EMPTY);
    } else {
      cluster.mishap();
    }
  }

  private boolean runOne() {
    List<Step> due = pending.stream().filter(step -> !step.notBefore().isAfter(world.now)).toList();
    if (due.isEmpty()) {
      return false;
    }
    Step step = due.get(random.nextInt(due.size()));
    pending.remove(step);
    step.action().run();
    return true;
  }

  private void then(Runnable action) {
    boolean stall = stormy && random.nextInt(12) == 0;
    pending.add(new Step(world.now.plusSeconds(stall ? random.nextInt(40) : 0), action));
  }

  /** A step that a timeout bounds: it happens before the deadline or not at all. */
  private void thenBy(Instant deadline, Runnable action) {
    then(
        () -> {
          if (world.now.isBefore(deadline)) {
            action.run();
          }
        });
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
  private void transact(Function<GroupState, Decision> decide, BiConsumer<GroupState, Allow> act) {
    int version = ledgerVersion;
    Ledger ledger = world.ledger;
    then(
        () -> {
          List<GuardedSet> sets = cluster.setViews();
          then(
              () -> {
                Group group =
                    flaw == Flaw.DECIDE_FROM_CACHE
                        ? cache
                        : observe(new Group(world.id, sets, world.podViews()));
                GroupState state = GroupState.of(group, ledger, world.now);
                cluster.noteFaults(state);
                if (!cluster.lacksAllTraceOfASet(group)
                    && decide.apply(state) instanceof Allow allow) {
                  then(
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
    return flaw == Flaw.READINESS_ALONE ? group : world.observe(group);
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

  private void evict(PodName name) {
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
            thenBy(
                state.now().plus(Reservation.EVICTION_LIFE), () -> cluster.evict(name, wasServing));
          }
        });
  }

  private void roll() {
    if (nextToRoll(GroupState.of(cache, world.ledger, world.now)) instanceof Allow hint
        && !hint.pods().isEmpty()) {
      transact(
          this::nextToRoll,
          (state, allow) -> {
            cluster.checkNoOtherZoneIsOut(state, allow);
            allow
                .pods()
                .forEach(pod -> then(() -> cluster.delete(pod, flaw != Flaw.NO_PRECONDITION)));
          });
    }
  }

  private DownscaleHistory history() {
    return new DownscaleHistory(Map.copyOf(tracker), cluster.usedVolumes());
  }

  private void resize() {
    var chosen = new AtomicReference<Resizes.Resize>();
    transact(
        state -> {
          Optional<Resizes.Resize> next = Resizes.next(state, history());
          next.ifPresent(chosen::set);
          return next.map(Resizes.Resize::decision).orElse(Hold.unknown("nothing to do"));
        },
        (state, allow) -> {
          Resizes.Resize step = requireNonNull(chosen.get());
          prepare(state, allow, step.set(), step.replicas());
        });
  }

  private void lowerByHand(String name, int replicas) {
    transact(
        state -> {
          GuardedSet set = state.group().set(name).orElse(null);
          return set == null
              ? Hold.unknown("no such set")
              : Downscales.decide(state, set, set.ordinals().withReplicas(replicas), history());
        },
        (state, allow) -> prepare(state, allow, state.group().set(name).orElseThrow(), replicas));
  }

  private void prepare(GroupState state, Allow allow, GuardedSet set, int replicas) {
    List<Reservation> own = Downscales.toPrepare(allow);
    thenBy(
        state.now().plus(Reservation.DOWNSCALE_LIFE),
        () -> {
          boolean told = cluster.tell(own, true) && !(stormy && random.nextInt(5) == 0);
          then(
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
                    && !(stormy && random.nextInt(4) == 0)) {
                  then(() -> cluster.lower(state, set, replicas, flaw != Flaw.NO_PRECONDITION));
                }
              });
        });
  }

  private void undo(List<Reservation> own) {
    if (!own.isEmpty()) {
      thenBy(
          own.get(0).until(),
          () -> {
            cluster.tell(own, false);
            then(() -> store(ledgerVersion, world.ledger.release(own)));
          });
    }
  }

  /** The leader's housekeeping. */
  private void keep() {
    if (stormy && random.nextBoolean()) {
      store(ledgerVersion, world.ledger.remember(cache));
    }
    transact(
        state ->
            new Allow(
                Downscales.undoing(state.ledger(), ExpiredReservations.toUndo(state), state.now())
                    .orElseThrow(),
                List.of()),
        (state, allow) -> {
          ExpiredReservations.podsToFence(state).forEach(pod -> then(() -> cluster.fence(pod)));
          ExpiredReservations.setsToFence(state)
              .forEach(set -> then(() -> world.set(set.name()).touch()));
          undo(
              ExpiredReservations.toUndo(state).stream()
                  .map(held -> held.undoing(state.now()))
                  .toList());
          List<Reservation> out =
              state.ledger().reservations(Purpose.LEAVING).stream()
                  .filter(held -> cluster.outOfRing(held.pod()))
                  .toList();
          if (!out.isEmpty()) {
            then(() -> store(ledgerVersion, world.ledger.release(out)));
          }
          new TreeMap<>(state.ledger().unrecorded())
              .forEach(
                  (key, time) ->
                      then(
                          () -> {
                            tracker.merge(key, time, (a, b) -> a.isAfter(b) ? a : b);
                            then(() -> store(ledgerVersion, world.ledger.recorded(key, time)));
                          }));
        });
  }
}
