package io.zonestack.guard.policy;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.policy.World.SetState;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One seeded run of the guards' protocol. In a storm, the steps of all replicas interleave at
 * random, stall, or are lost in a crash. In the calm that follows, all that was begun must finish.
 */
abstract class Simulation {
  /** What goes on beside rollouts, evictions, downscales and faults of pods. */
  enum Scenario {
    FIXED_ZONES,
    ZONE_CHANGES
  }

  private static final int CALM_ROUNDS = 200;

  final Random random;
  final Flaw flaw;
  final World world;
  final SimulatedCluster cluster;
  final Steps steps;
  final SimulatedGuard guard;

  Simulation(Random random, Flaw flaw, World world, String minTime) {
    this.random = random;
    this.flaw = flaw;
    this.world = world;
    String budget = random.nextBoolean() ? "1" : "100%";
    world
        .annotateAll(Keys.MAX_UNAVAILABLE, budget)
        .annotateAll(DisruptionPolicyReader.MAX_UNAVAILABLE, budget)
        .annotateAll(Keys.MIN_TIME_BETWEEN_DOWNSCALES, minTime);
    world.sets.values().forEach(set -> set.label(DisruptionPolicyReader.MIN_TIME, minTime));
    this.cluster = new SimulatedCluster(random, world);
    this.steps = new Steps(random, world);
    this.guard = new SimulatedGuard(random, flaw, cluster, steps);
  }

  /** Gives the first broken promise, if any. */
  static Optional<String> run(Scenario scenario, long seed, Flaw flaw) {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    return switch (scenario) {
      case FIXED_ZONES -> new FixedZonesSimulation(random, flaw).run(130);
      case ZONE_CHANGES -> new ZoneChangesSimulation(random, flaw).run(random.nextInt(100, 900));
    };
  }

  /** One random event of the storm. */
  abstract void storm();

  /** Ends every fault that can end. */
  abstract void repair();

  /** Starts the scenario's own work of one calm round. */
  abstract void work();

  abstract boolean converged();

  final Optional<String> run(int stormyEvents) {
    Referee referee = cluster.referee;
    for (int i = 0; i < stormyEvents && referee.violation().isEmpty(); i++) {
      storm();
    }
    steps.stormy = false;
    repair();
    for (int round = 0; round < CALM_ROUNDS && referee.violation().isEmpty(); round++) {
      runDueSteps();
      cluster.catchUp();
      if (steps.isEmpty() && !world.ledger.inUse() && converged()) {
        return referee.violation().or(cluster::leftPrepared);
      }
      world.pass(10);
      guard.refreshCache();
      guard.keep();
      runDueSteps();
      work();
      guard.roll();
      guard.resize();
    }
    return referee.violation().or(() -> Optional.of("never finished: " + standstill()));
  }

  private String standstill() {
    GroupState state = world.state();
    return Stream.of(
            world.pods.keySet(),
            Rollouts.next(state),
            Resizes.next(state, DownscaleHistory.NONE).map(Resizes.Resize::decision),
            world.ledger)
        .toList()
        .toString();
  }

  final void runDueSteps() {
    while (steps.runOne()) {
      cluster.step();
    }
  }

  /** One of the events that all scenarios share. */
  final void commonEvent(boolean mayLoseLedger) {
    int die = random.nextInt(99);
    if (die < 58) {
      steps.runOne();
    } else if (die < 74) {
      cluster.step();
    } else if (die < 79) {
      guard.evict(cluster.anyPod());
    } else if (die < 82) {
      guard.roll();
    } else if (die < 84) {
      guard.resize();
    } else if (die < 86) {
      SetState set = cluster.anySet();
      guard.lowerByHand(
          set.name, Math.max(SimulatedCluster.floor(set), set.ordinals.replicas() - 1));
    } else if (die < 89) {
      guard.keep();
    } else if (die < 93) {
      world.pass(random.nextInt(12));
    } else if (die < 95) {
      guard.refreshCache();
    } else if (die < 97) {
      steps.crash();
    } else if (die < 98
        && mayLoseLedger
        && (!world.ledger.inUse() || flaw == Flaw.LEDGER_LOST_IN_USE)) {
      guard.amend(ledger -> Ledger.EMPTY);
    } else {
      cluster.mishap();
    }
  }
}
