package io.zonestack.guard.policy;

import io.zonestack.api.Keys;
import java.util.Random;

/** A rollout group, a pinned stack or a spread one, whose sets roll, shrink and are edited. */
final class FixedZonesSimulation extends Simulation {
  FixedZonesSimulation(Random random, Flaw flaw) {
    super(random, flaw, anyWorld(random), random.nextBoolean() ? "0" : "20s");
  }

  private static World anyWorld(Random random) {
    World world =
        switch (random.nextInt(3)) {
          case 0 -> World.rolloutGroup(2);
          case 1 -> World.pinned(2);
          default -> World.spread("abcacb");
        };
    // Only a follower heeds a forced replica count.
    world.annotateAll(DisruptionPolicyReader.LEADER, "none");
    if (random.nextBoolean()) {
      world.release("r2");
    }
    if (random.nextBoolean()) {
      world.annotateAll(
          world.id.isStack() ? Keys.DESIRED_REPLICAS : DisruptionPolicyReader.FORCE_REPLICAS,
          "" + 3 / world.sets.size());
    }
    return world;
  }

  @Override
  void storm() {
    if (random.nextInt(100) == 0) {
      cluster.editSet();
    } else {
      commonEvent(true);
    }
  }

  @Override
  void repair() {
    cluster.repair();
  }

  @Override
  void work() {}

  @Override
  boolean converged() {
    return cluster.converged();
  }
}
