package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PodSnapshot.Trouble;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.policy.World.PodState;
import io.zonestack.guard.policy.World.SetState;
import io.zonestack.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Kubernetes' side of a {@link Simulation}. It judges the guards by what really happens. */
final class SimulatedCluster {
  private static final int MIN_SECONDS = 20;

  /** A revision whose pods crash, cannot be scheduled, or are refused when they are created. */
  private static final String BROKEN = "r3";

  final World world;
  private final Random random;

  /** Serving pods that the guards took, until they are back or wholly gone. */
  private final Set<PodName> taken = new HashSet<>();

  private final Set<String> ring = new HashSet<>();
  private final Set<String> everRan = new HashSet<>();
  private final Map<String, Instant> lowered = new HashMap<>();

  /** The UIDs of pods that take long to stop, and the names of pods whose creation is refused. */
  private final Set<String> stalled = new HashSet<>();

  /** The zones that were out by a node or by the ring when each state was read. */
  private final Map<GroupState, Set<String>> outWhenRead = new IdentityHashMap<>();

  private @Nullable String violation;

  /** A set that was deleted without its pods, and is yet to be created again. */
  private @Nullable SetState absent;

  SimulatedCluster(Random random) {
    this.random = random;
    int layout = random.nextInt(3);
    world =
        layout == 0
            ? World.rolloutGroup(2)
            : layout == 1 ? World.pinned(2) : World.spread("abcacb");
    String budget = random.nextBoolean() ? "1" : "100%";
    String minTime = random.nextBoolean() ? "0" : MIN_SECONDS + "s";
    world
        .annotateAll(Keys.MAX_UNAVAILABLE, budget)
        .annotateAll(DisruptionPolicyReader.MAX_UNAVAILABLE, budget);
    world.annotateAll(Keys.MIN_TIME_BETWEEN_DOWNSCALES, minTime);
    world.sets.values().forEach(set -> set.label(DisruptionPolicyReader.MIN_TIME, minTime));
    // Only a follower heeds a forced replica count.
    world.annotateAll(DisruptionPolicyReader.LEADER, "none");
    if (random.nextBoolean()) {
      world.release("r2");
    }
    if (random.nextBoolean()) {
      world.annotateAll(
          layout == 0 ? DisruptionPolicyReader.FORCE_REPLICAS : Keys.DESIRED_REPLICAS,
          "" + floor());
    }
    ring.addAll(world.pods.keySet());
    everRan.addAll(ring);
  }

  Optional<String> violation() {
    return Optional.ofNullable(violation);
  }

  /** The fewest replicas that a set is taken to. */
  int floor() {
    return 3 / world.sets.size();
  }

  SetState anySet() {
    return List.copyOf(world.sets.values()).get(random.nextInt(world.sets.size()));
  }

  PodName anyPod() {
    return new PodName(anySet().name, random.nextInt(2 * floor()));
  }

  Set<String> usedVolumes() {
    return Set.copyOf(everRan);
  }

  /** The StatefulSet controller or a kubelet moves one pod on, if any has somewhere to go. */
  void step() {
    for (int tries = 0; tries < 6; tries++) {
      if (advance(anyPod())) {
        return;
      }
    }
  }

  void recover() {
    for (SetState set : world.sets.values()) {
      for (int ordinal = 0; ordinal < 2 * floor(); ordinal++) {
        boolean moved = true;
        while (moved) {
          moved = advance(new PodName(set.name, ordinal));
        }
      }
    }
  }

  private boolean advance(PodName id) {
    String name = id.toString();
    PodState pod = world.pods.get(name);
    boolean wanted = world.set(id.set()).ordinals.contains(id.ordinal());
    if (isAbsent(id.set()) && (pod == null || (!wanted && !pod.terminating))) {
      return false;
    }
    if (pod == null
        ? wanted && stalled.contains(name)
        : world.lostNodes.contains("node-" + name)
            || (pod.terminating && stalled.contains(pod.uid))) {
      return false;
    }
    if (pod == null && wanted) {
      world.create(name);
      world.ringStates.remove(name);
    } else if (pod == null) {
      taken.remove(id);
      return ring.remove(name);
    } else if (pod.terminating) {
      world.pods.remove(name);
      if (!wanted && world.id.type() != GroupId.Type.STACK) {
        taken.remove(id);
      }
    } else if (!wanted) {
      pod.terminate();
    } else if (pod.trouble != Trouble.NONE) {
      return false;
    } else if (!pod.ready && pod.revision.equals(BROKEN)) {
      breakDown(pod);
    } else if (!pod.ready) {
      pod.ready(true);
      taken.remove(id);
    } else {
      return false;
    }
    return true;
  }

  private void breakDown(PodState pod) {
    if (random.nextBoolean()) {
      pod.crash();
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

  /** Something happens to a pod, or someone raises a set or releases a new version. */
  void mishap() {
    PodState pod = world.pods.get(anyPod().toString());
    if (pod != null && pod.serving() && random.nextInt(3) > 0) {
      fail(pod);
    } else if (random.nextInt(3) == 0) {
      raise(anySet());
    } else if (random.nextBoolean()) {
      recreate();
      absent = random.nextBoolean() ? anySet().touch() : null;
    } else {
      world.release("r" + random.nextInt(4));
    }
  }

  /** Every fault ends, and someone creates the absent set again and fixes a broken revision. */
  void repair() {
    recreate();
    stalled.clear();
    world.lostNodes.clear();
    world.ringStates.clear();
    world.pods.values().stream()
        .filter(pod -> pod.trouble != Trouble.NONE && !pod.revision.equals(BROKEN))
        .forEach(pod -> pod.touch().trouble = Trouble.NONE);
    if (anySet().revision.equals(BROKEN)) {
      world.release("r4");
    }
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

  /** A leaver that is wanted again before it is stopped was never lost. */
  private void raise(SetState set) {
    for (PodState pod : world.pods.values()) {
      if (pod.id.set().equals(set.name)
          && !set.ordinals.contains(pod.id.ordinal())
          && !pod.terminating) {
        lowered.remove(set.zoneOf(pod.id.ordinal()));
        taken.remove(pod.id);
      }
    }
    set.scale(2 * floor());
  }

  boolean converged() {
    return world.sets.values().stream()
            .map(SetState::view)
            .allMatch(set -> set.policy().desired() == null || set.ordinals().replicas() == floor())
        && world.pods.values().stream()
            .allMatch(pod -> pod.revision.equals(world.set(pod.id.set()).revision));
  }

  boolean outOfRing(PodName pod) {
    return !world.pods.containsKey(pod.toString()) && !ring.contains(pod.toString());
  }

  /** A pod that was down when its eviction was admitted may go whatever it has done since. */
  void evict(PodName name, boolean wasServing) {
    PodState pod = world.pods.get(name.toString());
    if (pod != null && world.set(name.set()).ordinals.contains(name.ordinal())) {
      if (wasServing) {
        take(pod);
      }
      pod.terminate();
    }
  }

  void noteFaults(GroupState state) {
    outWhenRead.put(
        state,
        world.pods.values().stream()
            .filter(
                pod ->
                    pod.serving()
                        && (world.lostNodes.contains("node-" + pod.id)
                            || (world.id.isStack()
                                && world.ringStates.containsKey(pod.id.toString()))))
            .map(pod -> zoneOf(pod.id))
            .collect(Collectors.toSet()));
  }

  /** A rollout must not take a pod that works while another zone is out, though it looks ready. */
  void checkNoOtherZoneIsOut(GroupState state, Allow allow) {
    Set<String> out = requireNonNull(outWhenRead.get(state));
    for (PodSnapshot pod : allow.pods()) {
      if (pod.serving() && !out.isEmpty() && !out.contains(zoneOf(pod.id()))) {
        violation = "two zones down: " + pod.name() + " was chosen while " + out + " was out";
      }
    }
  }

  private String zoneOf(PodName pod) {
    return world.set(pod.set()).zoneOf(pod.ordinal());
  }

  /** Deleting a pod that has run, and would have recovered, takes its zone down too. */
  void delete(PodSnapshot seen, boolean conditional) {
    PodState pod = world.pods.get(seen.name());
    if (pod != null && (!conditional || pod.version.equals(seen.resourceVersion()))) {
      if (pod.started
          && !pod.terminating
          && pod.trouble == Trouble.NONE
          && !pod.revision.equals(BROKEN)) {
        countAsTaken(pod);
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
    SetState set = world.set(seen.name());
    if (conditional && !set.version.equals(seen.resourceVersion())) {
      return;
    }
    for (int ordinal = replicas; ordinal < set.ordinals.replicas(); ordinal++) {
      PodState pod = world.pods.get(set.name + "-" + ordinal);
      PodSnapshot judged =
          decidedOn.ordinal(new PodName(set.name, ordinal)).map(OrdinalState::pod).orElse(null);
      if (judged == null || !judged.started()) {
        if (decidedOn.ledger().ran().getOrDefault(set.name + "-" + ordinal, false)) {
          violation = set.name + "-" + ordinal + " was skipped though it had run";
        }
        continue;
      }
      if (pod != null && pod.serving()) {
        take(pod);
        if (!pod.prepared && judged.uid().equals(pod.uid)) {
          violation = pod.id + " left unprepared";
        }
      }
      checkMinTime(set.zoneOf(ordinal), seen.policy().minTime());
    }
    set.scale(replicas);
  }

  private void checkMinTime(String zone, Duration minTime) {
    lowered.forEach(
        (other, time) -> {
          if (!other.equals(zone) && time.plus(minTime).isAfter(world.now)) {
            violation = "zone " + zone + " was lowered too soon after " + other;
          }
        });
    lowered.put(zone, world.now);
  }

  private void take(PodState pod) {
    if (pod.serving()) {
      countAsTaken(pod);
    }
  }

  private void countAsTaken(PodState pod) {
    taken.add(pod.id);
    if (taken.stream().map(this::zoneOf).distinct().count() > 1) {
      violation = "two zones down: " + taken;
    }
  }
}
