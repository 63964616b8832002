package io.zonestack.guard.policy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The steps that the operator's replicas have yet to take. They run in any order, or stall. */
final class Steps {
  private record Step(Instant notBefore, Runnable action) {}

  private final Random random;
  private final World world;
  private final List<Step> pending = new ArrayList<>();

  /** Whether steps stall and calls fail. */
  boolean stormy = true;

  Steps(Random random, World world) {
    this.random = random;
    this.world = world;
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  /** Loses one step, and so all that would have followed it. */
  void crash() {
    if (!pending.isEmpty()) {
      pending.remove(random.nextInt(pending.size()));
    }
  }

  boolean runOne() {
    List<Step> due = pending.stream().filter(step -> !step.notBefore().isAfter(world.now)).toList();
    if (due.isEmpty()) {
      return false;
    }
    Step step = due.get(random.nextInt(due.size()));
    pending.remove(step);
    step.action().run();
    return true;
  }

  void then(Runnable action) {
    boolean stall = stormy && random.nextInt(12) == 0;
    pending.add(new Step(world.now.plusSeconds(stall ? random.nextInt(40) : 0), action));
  }

  /** A step that a timeout bounds: it happens before the deadline or not at all. */
  void thenBy(Instant deadline, Runnable action) {
    then(
        () -> {
          if (world.now.isBefore(deadline)) {
            action.run();
          }
        });
  }
}
