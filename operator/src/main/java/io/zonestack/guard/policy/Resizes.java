package io.zonestack.guard.policy;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.OrdinalState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Plans the replica changes that the operator makes itself: the downscale of a stack's ingesters,
 * and those of sets that follow a leader or have a forced replica count.
 */
public final class Resizes {
  private Resizes() {}

  /** One change of a set's replicas, and whether it may be made now. */
  public record Resize(GuardedSet set, int replicas, Decision decision) {
    public boolean lowers() {
      return replicas < set.ordinals().replicas();
    }
  }

  /** Whether every set has the replicas that the operator wants of it. */
  public static boolean atGoal(Group group) {
    return group.sets().stream().allMatch(set -> goal(group, set) == set.ordinals().replicas());
  }

  /** The first change that is allowed, else the first that is held, else none. */
  public static Optional<Resize> next(GroupState state, DownscaleHistory history) {
    var steps = new ArrayList<Resize>();
    for (GuardedSet set : state.group().sets()) {
      int goal = goal(state.group(), set);
      if (goal < set.ordinals().replicas()) {
        steps.add(down(state, set, goal, history));
      } else if (goal > set.ordinals().replicas() && mayRaise(state, set)) {
        return Optional.of(new Resize(set, goal, new Allow(state.ledger(), List.of())));
      }
    }
    return steps.stream()
        .filter(step -> step.decision() instanceof Allow)
        .findFirst()
        .or(() -> steps.stream().findFirst());
  }

  private static int goal(Group group, GuardedSet set) {
    Integer desired = set.policy().desired();
    return desired != null ? desired : leader(group, set).orElse(set).ordinals().replicas();
  }

  private static Optional<GuardedSet> leader(Group group, GuardedSet set) {
    return Optional.ofNullable(set.policy().leader()).flatMap(group::set);
  }

  /** Whether to scale this set up now. A stack's sets are left to the stack controller. */
  private static boolean mayRaise(GroupState state, GuardedSet set) {
    return !set.group().isStack()
        && (!set.policy().waitsForLeader()
            || set.policy().desired() != null
            || leader(state.group(), set).stream()
                .flatMap(leader -> state.ordinalsOf(leader).stream())
                .allMatch(OrdinalState::serving));
  }

  /**
   * The largest step towards the goal that takes data from one zone only. A pinned set goes there
   * at once. A set that spans zones loses one ordinal that has run at a time, and none at all if
   * the goal would leave too few zones.
   */
  private static Resize down(GroupState state, GuardedSet set, int goal, DownscaleHistory history) {
    var whole = new Downscales(state, set, set.ordinals().withReplicas(goal), history);
    List<OrdinalState> losses = whole.losses();
    Optional<Hold> never =
        set.policy().pinned() ? Optional.empty() : whole.notReplacedYet().or(whole::tooFewZones);
    int taken = 0;
    while (never.isEmpty()
        && taken < losses.size()
        && (taken == 0
            || (set.policy().pinned() && losses.get(taken).zone().equals(losses.get(0).zone())))) {
      taken++;
    }
    int replicas = taken == losses.size() ? goal : keeping(set, losses.get(taken));
    if (never.isPresent() && replicas == set.ordinals().replicas()) {
      return new Resize(set, goal, never.get());
    }
    Decision decision =
        Downscales.decide(state, set, set.ordinals().withReplicas(replicas), history);
    if (decision instanceof Hold
        && !losses.isEmpty()
        && keeping(set, losses.get(0)) < set.ordinals().replicas()) {
      // Ordinals that never ran can go now. Their Pending pods may be what causes the hold.
      replicas = keeping(set, losses.get(0));
      decision = Downscales.decide(state, set, set.ordinals().withReplicas(replicas), history);
    }
    return new Resize(set, replicas, decision);
  }

  /** The smallest replica count that includes this ordinal. */
  private static int keeping(GuardedSet set, OrdinalState ordinal) {
    return ordinal.id().ordinal() - set.ordinals().start() + 1;
  }
}
