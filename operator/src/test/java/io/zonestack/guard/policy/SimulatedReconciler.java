package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.zonestack.api.Keys;
import io.zonestack.guard.policy.World.SetState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A user who edits a stack's zones, and the stack reconciler. Each write is a step of its own. */
final class SimulatedReconciler {
  private static final List<String> ZONES = List.of("a", "b", "c", "d", "e");

  private final Random random;
  private final Flaw flaw;
  private final SimulatedCluster cluster;
  private final World world;
  private final Steps steps;
  private final int perZone;

  /** The spec's values now, and before the last edit. A spread stack has none. */
  private List<String> values;

  private List<String> earlier;

  /** Counts the reconciles. One stack has one at a time, so a later one ends the earlier. */
  private int turn;

  SimulatedReconciler(Random random, Flaw flaw, SimulatedCluster cluster, Steps steps) {
    this.random = random;
    this.flaw = flaw;
    this.cluster = cluster;
    this.world = cluster.world;
    this.steps = steps;
    SetState any = cluster.anySet();
    this.perZone = any.ordinals.replicas() / SimulatedCluster.floor(any);
    this.values =
        world.sets.values().stream()
            .map(SimulatedReconciler::valueOf)
            .filter(value -> !value.isEmpty())
            .toList();
    this.earlier = values;
  }

  private static String valueOf(SetState set) {
    return set.annotations.getOrDefault(Keys.PINNED_TO, "");
  }

  /** Takes the last edit back, or pins the stack to any three or four zones that have nodes. */
  void edit() {
    List<String> zones = new ArrayList<>(ZONES);
    zones.remove(cluster.deadZone);
    Collections.shuffle(zones, random);
    boolean takeBack = random.nextInt(3) == 0 && (!earlier.isEmpty() || !anyPinnedSetHasRun());
    List<String> next = takeBack ? earlier : List.copyOf(zones.subList(0, 3 + random.nextInt(2)));
    earlier = values;
    values = next;
  }

  private boolean anyPinnedSetHasRun() {
    return world.sets.values().stream().anyMatch(set -> !valueOf(set).isEmpty() && hasRun(set));
  }

  /** Whether the spec asks for ingesters in this zone. */
  boolean uses(String zone) {
    return (values.isEmpty() ? ZONES.subList(0, 3) : values).contains(zone);
  }

  boolean converged() {
    return world.sets.values().stream()
            .map(SimulatedReconciler::valueOf)
            .collect(toSet())
            .equals(Set.copyOf(staying()))
        && world.sets.values().stream()
            .allMatch(set -> set.ordinals.replicas() == replicasOf(valueOf(set)));
  }

  private List<String> staying() {
    return values.isEmpty() ? List.of("") : values;
  }

  private int replicasOf(String value) {
    return value.isEmpty() ? 3 * perZone : perZone;
  }

  /** Writes the sets in any order, since no order is promised. */
  void reconcile() {
    List<String> staying = staying();
    List<Runnable> writes = new ArrayList<>();
    staying.forEach(value -> writes.add(() -> keep(value)));
    for (SetState set : world.sets.values()) {
      if (staying.contains(valueOf(set))) {
        continue;
      }
      boolean emptied = isLeaving(set) && set.ordinals.replicas() == 0 && !hasPods(set);
      if (emptied
          && (flaw == Flaw.SET_DELETED_WITHOUT_LEDGER || !world.ledger.isDownscaling(set.name))) {
        writes.add(() -> delete(set));
      } else {
        writes.add(() -> retire(set, staying));
      }
    }
    Collections.shuffle(writes, random);
    write(writes, ++turn);
  }

  private void write(List<Runnable> writes, int ownTurn) {
    if (!writes.isEmpty()) {
      steps.then(
          () -> {
            if (ownTurn == turn) {
              writes.get(0).run();
              write(writes.subList(1, writes.size()), ownTurn);
            }
          });
    }
  }

  private void keep(String value) {
    int replicas = replicasOf(value);
    SetState set = world.sets.get(World.ingesters(value));
    if (set == null) {
      SetState sibling = cluster.anySet();
      set = world.addIngesters(value, replicas);
      set.revision = sibling.revision;
      for (String key : List.of(Keys.MAX_UNAVAILABLE, Keys.MIN_TIME_BETWEEN_DOWNSCALES)) {
        set.annotate(key, requireNonNull(sibling.annotations.get(key)));
      }
    } else if (isLeaving(set) || set.ordinals.replicas() < replicas) {
      set.annotations.remove(Keys.REPLACED_BY);
      cluster.raise(set.annotate(Keys.DESIRED_REPLICAS, "" + replicas), replicas);
    }
    cluster.referee.expectSuccessors(set.name, List.of());
  }

  /** A set that has never run is deleted at once. A pod takes longer to start than that call. */
  private void retire(SetState set, List<String> staying) {
    if (!isLeaving(set) && !hasRun(set)) {
      delete(set);
      return;
    }
    String names = String.join(",", staying.stream().map(World::ingesters).toList());
    if (flaw != Flaw.SUCCESSORS_NOT_NAMED && !names.equals(set.annotations.get(Keys.REPLACED_BY))) {
      set.annotate(Keys.REPLACED_BY, names);
    }
    if (!isLeaving(set)) {
      set.annotate(Keys.DESIRED_REPLICAS, "0");
    }
    List<String> successors = new ArrayList<>();
    for (String value : staying) {
      for (int ordinal = 0; ordinal < replicasOf(value); ordinal++) {
        successors.add(World.ingesters(value) + "-" + ordinal);
      }
    }
    cluster.referee.expectSuccessors(set.name, successors);
  }

  private void delete(SetState set) {
    cluster.referee.check(
        cluster.ring.stream().noneMatch(pod -> isOf(set, pod)),
        set.name + " was deleted while one of its ingesters is in the ring");
    world.sets.remove(set.name);
    world.pods.keySet().removeIf(pod -> isOf(set, pod));
  }

  private static boolean isLeaving(SetState set) {
    return "0".equals(set.annotations.get(Keys.DESIRED_REPLICAS));
  }

  private boolean hasPods(SetState set) {
    return world.pods.keySet().stream().anyMatch(pod -> isOf(set, pod));
  }

  private boolean hasRun(SetState set) {
    return cluster.usedVolumes.stream().anyMatch(pod -> isOf(set, pod));
  }

  private static boolean isOf(SetState set, String pod) {
    return World.name(pod).set().equals(set.name);
  }
}
