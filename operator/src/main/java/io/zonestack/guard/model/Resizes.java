package io.zonestack.guard.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The replica changes that the operator makes itself: a stack's downscale, and followers. */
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

  /** The sets that have more replicas than they should. */
  public static List<GuardedSet> shrinking(GroupState state) {
    return state.group().sets().stream()
        .filter(set -> goal(state.group(), set) < set.ordinals().replicas())
        .toList();
  }

  /** The first change that is allowed, else the first that is held, else none. */
  public static Optional<Resize> next(GroupState state, History history) {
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
    Integer desired = set.settings().desired();
    return desired != null ? desired : leader(group, set).orElse(set).ordinals().replicas();
  }

  private static Optional<GuardedSet> leader(Group group, GuardedSet set) {
    return Optional.ofNullable(set.settings().leader()).flatMap(group::set);
  }

  /** The stack controller raises a stack's sets. */
  private static boolean mayRaise(GroupState state, GuardedSet set) {
    return !state.group().isStack()
        && (!set.settings().waitsForLeader()
            || set.settings().desired() != null
            || leader(state.group(), set).stream()
                .flatMap(leader -> state.seatsOf(leader).stream())
                .allMatch(OrdinalState::serving));
  }

  /** The largest step towards the goal that stays within one zone. */
  private static Resize down(GroupState state, GuardedSet set, int goal, History history) {
    var whole = new Downscales(state, set, set.ordinals().withReplicas(goal), history);
    List<OrdinalState> losses = whole.losses();
    Optional<Hold> never = set.settings().pinned() ? Optional.empty() : whole.tooFewZones();
    int taken = 0;
    while (never.isEmpty()
        && taken < losses.size()
        && (taken == 0
            || (set.settings().pinned()
                && losses.get(taken).zone().equals(losses.get(0).zone())))) {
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
      // Ordinals that never ran can go now, and may be the very thing that holds a rollout.
      replicas = keeping(set, losses.get(0));
      decision = Downscales.decide(state, set, set.ordinals().withReplicas(replicas), history);
    }
    return new Resize(set, replicas, decision);
  }

  /** The fewest replicas that include this seat. */
  private static int keeping(GuardedSet set, OrdinalState seat) {
    return seat.id().ordinal() - set.ordinals().start() + 1;
  }
}
