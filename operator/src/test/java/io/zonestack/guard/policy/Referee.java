package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Judges a {@link Simulation} by what really happens, and not by what the guards believe. */
final class Referee {
  /**
   * What was true when the guards read a state. They cannot answer for what happened later.
   *
   * @param out the zones that were out by a node or by the ring
   * @param serving the pods that were ready
   */
  private record Facts(Set<String> out, Set<String> serving, List<SingleCopy> singleCopies) {}

  /** Lines that only {@code holder} has since {@code lost} went, until the store serves them. */
  private record SingleCopy(String lost, String holder, Instant until) {}

  private static final Duration FLUSHED_UNASKED = Duration.ofMinutes(150);
  private static final long INDEX_PERIOD_SECONDS = 15 * 60;
  private static final Duration UPLOAD_AND_RESYNC = Duration.ofMinutes(7);

  private final World world;

  /** Serving pods that the guards took, until they are back or wholly gone. */
  private final Set<String> taken = new TreeSet<>();

  private final Map<String, Instant> lowered = new HashMap<>();
  private final List<SingleCopy> singleCopies = new ArrayList<>();
  private final Map<GroupState, Facts> whenRead = new IdentityHashMap<>();

  /** By set: the pods that must serve before it may lose one. */
  private final Map<String, List<String>> successors = new HashMap<>();

  private @Nullable String violation;

  Referee(World world) {
    this.world = world;
  }

  Optional<String> violation() {
    return Optional.ofNullable(violation);
  }

  void check(boolean kept, String otherwise) {
    if (!kept && violation == null) {
      violation = otherwise;
    }
  }

  void noteRead(GroupState state) {
    Set<String> serving =
        world.pods.keySet().stream().filter(pod -> world.pod(pod).serving()).collect(toSet());
    Set<String> out =
        serving.stream()
            .filter(
                pod ->
                    world.lostNodes.contains("node-" + pod)
                        || (world.id.isStack() && world.ringStates.containsKey(pod)))
            .map(world::zoneOf)
            .collect(toSet());
    singleCopies.removeIf(copy -> !world.now.isBefore(copy.until()));
    whenRead.put(state, new Facts(out, serving, List.copyOf(singleCopies)));
  }

  private Facts facts(GroupState state) {
    return requireNonNull(whenRead.get(state));
  }

  /** A rollout must not take a pod that works while another zone is out, though it looks ready. */
  void checkNoOtherZoneIsOut(GroupState state, Allow allow) {
    Set<String> out = facts(state).out();
    for (PodSnapshot pod : allow.pods()) {
      check(
          !pod.serving() || out.isEmpty() || out.contains(world.zoneOf(pod.name())),
          "two zones down: " + pod.name() + " was chosen while " + out + " was out");
    }
  }

  void take(String pod, GroupState decidedOn) {
    taken.add(pod);
    check(taken.stream().map(world::zoneOf).distinct().count() == 1, "two zones down: " + taken);
    check(
        facts(decidedOn).singleCopies().stream().noneMatch(copy -> copy.holder().equals(pod)),
        pod + " was taken while it held the only copy of some lines");
  }

  void backOrGone(String pod) {
    taken.remove(pod);
  }

  void expectSuccessors(String set, List<String> pods) {
    successors.put(set, pods);
  }

  /** A downscale removes an ordinal that has run. */
  void leave(PodName pod, GroupState decidedOn, Duration minTime) {
    List<String> awaited = successors.getOrDefault(pod.set(), List.of());
    check(
        facts(decidedOn).serving().containsAll(awaited),
        pod + " left before " + awaited + " served");
    String zone = world.zoneOf(pod.toString());
    lowered.forEach(
        (other, time) ->
            check(
                other.equals(zone) || !time.plus(minTime).isAfter(world.now),
                "zone " + zone + " was lowered too soon after " + other));
    lowered.put(zone, world.now);
  }

  /** A leaver that is wanted again before it is stopped was never lost. */
  void stay(String pod) {
    lowered.remove(world.zoneOf(pod));
    taken.remove(pod);
  }

  /** In the worst case, each ingester of another zone shared lines with the lost one alone. */
  void loseLinesOf(String lost, Collection<String> ingesters) {
    taken.remove(lost);
    holdsNothing(lost);
    Instant until = queryable(world.now.plus(FLUSHED_UNASKED));
    ingesters.stream()
        .filter(holder -> !world.zoneOf(holder).equals(world.zoneOf(lost)))
        .forEach(holder -> singleCopies.add(new SingleCopy(lost, holder, until)));
  }

  void holdsNothing(String pod) {
    singleCopies.removeIf(copy -> copy.holder().equals(pod));
  }

  void flush(String pod) {
    Instant until = queryable(world.now);
    singleCopies.replaceAll(
        copy ->
            copy.holder().equals(pod) && until.isBefore(copy.until())
                ? new SingleCopy(copy.lost(), pod, until)
                : copy);
  }

  boolean hasSingleCopies() {
    return singleCopies.stream().anyMatch(copy -> world.now.isBefore(copy.until()));
  }

  /** While the dead entry is in the ring, queries hear every other zone and so find each line. */
  void checkMayForget(String entry, GroupState decidedOn) {
    check(
        facts(decidedOn).singleCopies().stream().noneMatch(copy -> copy.lost().equals(entry)),
        entry + " was forgotten while some of its lines had one copy");
  }

  private static Instant queryable(Instant flushed) {
    long period = flushed.getEpochSecond() / INDEX_PERIOD_SECONDS + 1;
    return Instant.ofEpochSecond(period * INDEX_PERIOD_SECONDS).plus(UPLOAD_AND_RESYNC);
  }
}
