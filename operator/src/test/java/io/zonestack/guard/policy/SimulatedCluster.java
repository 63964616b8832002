package io.zonestack.guard.policy;

import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PodSnapshot.Trouble;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.policy.World.PodState;
import io.zonestack.guard.policy.World.SetState;
import io.zonestack.topology.PodName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Kubernetes' and Loki's side of a {@link Simulation}. It tells the referee what happens. */
final class SimulatedCluster {
  /** A revision whose pods crash, cannot be scheduled, or are refused when they are created. */
  private static final String BROKEN = "r3";

  final World world;
  final Referee referee;

  /** The ingesters that have joined the ring, and have neither left nor lost their lines. */
  final Set<String> ring = new TreeSet<>();

  /** The ordinals whose volume has been written to. */
  final Set<String> usedVolumes = new TreeSet<>();

  /** The zone that has no nodes any more, or "". */
  String deadZone = "";

  private final Random random;

  /** The UIDs of pods that take long to stop, and the names of pods whose creation is refused. */
  private final Set<String> stalled = new HashSet<>();

  /** A set that was deleted without its pods, and is yet to be created again. */
  private @Nullable SetState absent;

  SimulatedCluster(Random random, World world) {
    this.random = random;
    this.world = world;
    this.referee = new Referee(world);
    ring.addAll(world.pods.keySet());
    usedVolumes.addAll(ring);
  }

  /** The most replicas that a set has. */
  static int ceiling(SetState set) {
    return 2 * floor(set);
  }

  /** One replica for each of the set's zones. */
  static int floor(SetState set) {
    return Set.copyOf(set.zones).size();
  }

  SetState anySet() {
    return List.copyOf(world.sets.values()).get(random.nextInt(world.sets.size()));
  }

  PodName anyPod() {
    SetState set = anySet();
    return new PodName(set.name, random.nextInt(ceiling(set)));
  }

  /** The StatefulSet controller or a kubelet moves one pod on, if any has somewhere to go. */
  void step() {
    for (int tries = 0; tries < 6; tries++) {
      if (advance(anyPod())) {
        return;
      }
    }
  }

  /** Moves every pod as far as it can go, but a leaver stays in the ring until the next time. */
  void catchUp() {
    for (SetState set : world.sets.values()) {
      for (int ordinal = 0; ordinal < ceiling(set); ordinal++) {
        var id = new PodName(set.name, ordinal);
        boolean moved = true;
        while (moved) {
          moved = advance(id) && (world.wants(id) || world.pods.containsKey(id.toString()));
        }
      }
    }
  }

  private boolean advance(PodName id) {
    String name = id.toString();
    PodState pod = world.pods.get(name);
    boolean wanted = world.wants(id);
    if (isAbsent(id.set()) && (pod == null || (!wanted && !pod.terminating))) {
      return false;
    }
    if (pod == null
        ? wanted && stalled.contains(name)
        : isCutOff(pod) || (pod.terminating && stalled.contains(pod.uid))) {
      return false;
    }
    if (pod == null && wanted) {
      PodState created = world.create(name);
      world.ringStates.remove(name);
      if (world.zoneOf(name).equals(deadZone)) {
        created.unschedulable().scheduled = false;
      }
    } else if (pod == null) {
      referee.backOrGone(name);
      referee.holdsNothing(name);
      return ring.remove(name);
    } else if (pod.terminating) {
      world.pods.remove(name);
      if (!wanted && !world.id.isStack()) {
        referee.backOrGone(name);
      }
    } else if (!wanted) {
      pod.terminate();
    } else if (pod.trouble != Trouble.NONE) {
      return false;
    } else if (!pod.ready && pod.revision.equals(BROKEN)) {
      breakDown(pod);
    } else if (!pod.ready) {
      start(pod);
    } else {
      return false;
    }
    return true;
  }

  private boolean isCutOff(PodState pod) {
    return pod.scheduled && world.lostNodes.contains("node-" + pod.id);
  }

  private void start(PodState pod) {
    String name = pod.id.toString();
    pod.ready(true).scheduled = true;
    referee.backOrGone(name);
    usedVolumes.add(name);
    world.deadEntries.remove(name);
    if (ring.add(name)) {
      // The set's status counts the new pod, which fails a write that took it for unborn.
      world.set(pod.id.set()).touch();
    }
  }

  private void breakDown(PodState pod) {
    if (random.nextBoolean()) {
      usedVolumes.add(pod.crash().id.toString());
    } else {
      pod.unschedulable();
    }
  }

  /** A pod blips or dies, is slow to stop or refused afterwards, or loses its node or the ring. */
  private void fail(PodState pod) {
    String name = pod.id.toString();
    switch (random.nextInt(8)) {
      case 0 -> pod.crash();
      case 1 -> stalled.add(pod.uid);
      case 2 -> stalled.add(name);
      case 3 -> world.lostNodes.add("node-" + name);
      case 4 -> world.ringStates.put(name, random.nextBoolean() ? "UNHEALTHY" : "");
      default -> pod.ready(false);
    }
  }

  /** Something happens to a pod, or someone releases a new version. */
  void mishap() {
    PodState pod = world.pods.get(anyPod().toString());
    if (pod != null && pod.serving() && random.nextInt(5) > 0) {
      fail(pod);
    } else {
      world.release("r" + random.nextInt(4));
    }
  }

  /** Someone raises a set, deletes one without its pods, or creates that again. */
  void editSet() {
    SetState set = anySet();
    if (random.nextBoolean()) {
      raise(set, ceiling(set));
    } else {
      recreate();
      absent = random.nextBoolean() ? set.touch() : null;
    }
  }

  /** Every fault but a dead zone ends. Someone creates the absent set and fixes the revision. */
  void repair() {
    recreate();
    stalled.clear();
    world.lostNodes.removeIf(node -> !isOnDeadNode(node.substring("node-".length())));
    world.ringStates.clear();
    world.pods.values().stream()
        .filter(pod -> pod.trouble != Trouble.NONE && !pod.revision.equals(BROKEN))
        .filter(pod -> !world.zoneOf(pod.id.toString()).equals(deadZone))
        .forEach(pod -> pod.touch().trouble = Trouble.NONE);
    if (anySet().revision.equals(BROKEN)) {
      world.release("r4");
    }
  }

  private boolean isOnDeadNode(String name) {
    return world.zoneOf(name).equals(deadZone)
        && world.pods.containsKey(name)
        && world.pod(name).scheduled;
  }

  private void recreate() {
    Optional.ofNullable(absent).ifPresent(SetState::touch);
    absent = null;
  }

  private boolean isAbsent(String set) {
    return absent != null && absent.name.equals(set);
  }

  List<GuardedSet> setViews() {
    return world.setViews().stream().filter(set -> !isAbsent(set.name())).toList();
  }

  /** A set that is absent and has no pod left cannot be told from one that is gone for good. */
  boolean lacksAllTraceOfASet(Group group) {
    return world.sets.keySet().stream()
        .anyMatch(
            set ->
                group.set(set).isEmpty()
                    && group.pods().stream().noneMatch(pod -> pod.id().set().equals(set)));
  }

  /** A pod that stays and was never told so would take its next stop for its last. */
  Optional<String> leftPrepared() {
    return world.pods.values().stream()
        .filter(pod -> pod.prepared)
        .findFirst()
        .map(pod -> pod.id + " stays prepared");
  }

  void raise(SetState set, int replicas) {
    for (PodState pod : world.pods.values()) {
      if (pod.id.set().equals(set.name) && !world.wants(pod.id) && !pod.terminating) {
        referee.stay(pod.id.toString());
      }
    }
    set.scale(replicas);
  }

  boolean converged() {
    return world.setViews().stream()
            .allMatch(
                set ->
                    set.policy().desired() == null
                        || set.policy().desired() == set.ordinals().replicas())
        && world.pods.values().stream()
            .allMatch(pod -> pod.serving() && pod.revision.equals(world.set(pod.id.set()).revision))
        && world.deadEntries.isEmpty();
  }

  boolean outOfRing(PodName pod) {
    String name = pod.toString();
    return !world.pods.containsKey(name)
        && !ring.contains(name)
        && !world.deadEntries.contains(name);
  }

  /** A pod that was down when its eviction was admitted may go whatever it has done since. */
  void evict(PodName name, boolean wasServing, GroupState decidedOn) {
    PodState pod = world.pods.get(name.toString());
    if (pod != null && world.wants(name)) {
      if (wasServing && works(pod)) {
        referee.take(name.toString(), decidedOn);
      }
      pod.terminate();
    }
  }

  boolean works(PodState pod) {
    return pod.serving() && !isOnDeadNode(pod.id.toString());
  }

  /** Deleting a pod that has run, and would have recovered, takes its zone down too. */
  void delete(PodSnapshot seen, GroupState decidedOn, boolean conditional) {
    PodState pod = world.pods.get(seen.name());
    if (pod != null && (!conditional || pod.version.equals(seen.resourceVersion()))) {
      if (pod.started
          && !pod.terminating
          && pod.trouble == Trouble.NONE
          && !pod.revision.equals(BROKEN)
          && !isOnDeadNode(seen.name())) {
        referee.take(seen.name(), decidedOn);
      }
      pod.terminate();
    }
  }

  void fence(PodSnapshot seen) {
    Optional.ofNullable(world.pods.get(seen.name())).ifPresent(PodState::touch);
  }

  boolean tell(List<Reservation> claims, boolean leaving) {
    boolean all = true;
    for (Reservation held : claims) {
      PodState pod = world.pods.get(held.pod().toString());
      if (pod != null && pod.uid.equals(held.uid())) {
        pod.prepared = leaving;
      } else {
        all = false;
      }
    }
    return all;
  }

  void lower(GroupState decidedOn, GuardedSet seen, int replicas, boolean conditional) {
    SetState set = world.sets.get(seen.name());
    if (set == null
        || replicas >= set.ordinals.replicas()
        || (conditional && !set.version.equals(seen.resourceVersion()))) {
      return;
    }
    for (int ordinal = replicas; ordinal < set.ordinals.replicas(); ordinal++) {
      var id = new PodName(set.name, ordinal);
      PodState pod = world.pods.get(id.toString());
      PodSnapshot judged = decidedOn.ordinal(id).map(OrdinalState::pod).orElse(null);
      if (judged == null || !judged.started()) {
        referee.check(!ring.contains(id.toString()), id + " left unprepared, though it had run");
        continue;
      }
      if (pod != null && works(pod)) {
        referee.take(id.toString(), decidedOn);
        referee.check(pod.prepared || !judged.uid().equals(pod.uid), id + " left unprepared");
      }
      referee.leave(id, decidedOn, seen.policy().minTime());
    }
    set.scale(replicas);
  }
}
