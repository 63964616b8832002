package io.zonestack.guard.policy;

import java.util.List;
import java.util.Random;

/** A stack whose zones are edited, and which loses volumes and perhaps a whole zone. */
final class ZoneChangesSimulation extends Simulation {
  private static final List<List<String>> LAYOUTS =
      List.of(List.of(), List.of("a", "b", "c"), List.of("a", "b", "c", "d"));

  private final SimulatedReconciler reconciler;
  private final SimulatedRecovery recovery;
  private final boolean losesVolumes;

  ZoneChangesSimulation(Random random, Flaw flaw) {
    super(
        random,
        flaw,
        World.stack(LAYOUTS.get(random.nextInt(LAYOUTS.size())), 1 + random.nextInt(2)),
        random.nextBoolean() ? "0" : "60s");
    this.reconciler = new SimulatedReconciler(random, flaw, cluster, steps);
    this.recovery = new SimulatedRecovery(random, flaw, cluster, steps, guard);
    this.losesVolumes = random.nextBoolean();
  }

  @Override
  void storm() {
    int die = random.nextInt(400);
    if (die < 3) {
      reconciler.edit();
      reconciler.reconcile();
    } else if (die < 5 && losesVolumes) {
      recovery.loseVolumes();
    } else if (die < 13) {
      reconciler.reconcile();
    } else if (die < 23) {
      recovery.reconcile();
    } else if (die < 27) {
      recovery.recover();
    } else if (die < 31) {
      awaitQueries();
    } else if (die < 33) {
      cluster.repair();
    } else if (die < 37) {
      cluster.catchUp();
    } else if (die < 47) {
      guard.resize();
    } else if (die < 57) {
      guard.keep();
    } else if (die < 140) {
      steps.runOne();
    } else {
      // A ledger that goes before a loss is on record takes the old claim's UID along.
      commonEvent(recovery.isQuiet() || !world.ledger.losses().isEmpty());
    }
  }

  /** Flushed lines take minutes to be queryable, where all else here takes seconds. */
  private void awaitQueries() {
    if (world.ledger.losses().stream().anyMatch(loss -> loss.flushed() != null)) {
      world.pass(random.nextInt(600));
    }
  }

  /** The dead zone never gets nodes again, so the user replaces it. */
  @Override
  void repair() {
    cluster.repair();
    while (reconciler.uses(cluster.deadZone)) {
      reconciler.edit();
    }
  }

  @Override
  void work() {
    awaitQueries();
    reconciler.reconcile();
    recovery.recover();
    runDueSteps();
    recovery.reconcile();
    runDueSteps();
  }

  @Override
  boolean converged() {
    return cluster.converged()
        && reconciler.converged()
        && recovery.isQuiet()
        && world.ledger.losses().isEmpty();
  }
}
