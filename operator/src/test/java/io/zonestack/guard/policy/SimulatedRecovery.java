package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.policy.World.PodState;
import io.zonestack.loki.Ring;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** Volumes that are lost, the {@code recover} command, and the leader's recovery controller. */
final class SimulatedRecovery {
  /** The survivors that the leader has seen flush since it began to ask for these losses. */
  private record Flush(List<Loss> losses, Set<String> drained) {}

  private final Random random;
  private final Flaw flaw;
  private final SimulatedCluster cluster;
  private final World world;
  private final Steps steps;
  private final SimulatedGuard guard;

  /** The ordinals of the dead zone that the command has yet to remove. */
  private final Set<String> stranded = new TreeSet<>();

  /** Whether the user gives up the wait, with {@code --now}. */
  private final boolean hurried;

  private Flush flush = new Flush(List.of(), Set.of());

  SimulatedRecovery(
      Random random, Flaw flaw, SimulatedCluster cluster, Steps steps, SimulatedGuard guard) {
    this.random = random;
    this.flaw = flaw;
    this.cluster = cluster;
    this.world = cluster.world;
    this.steps = steps;
    this.guard = guard;
    this.hurried = random.nextInt(4) == 0;
  }

  boolean isQuiet() {
    return stranded.isEmpty() && world.deadEntries.isEmpty() && !cluster.referee.hasSingleCopies();
  }

  /**
   * Someone deletes a claim and its pod, or a zone dies for good. The guards cannot answer for an
   * ingester that they have never seen, so this waits until the ledger knows them all.
   */
  void loseVolumes() {
    List<String> ingesters = cluster.ring.stream().filter(world.pods::containsKey).toList();
    if (ingesters.isEmpty() || !cluster.ring.stream().allMatch(this::isOnRecord)) {
      return;
    }
    String victim = ingesters.get(random.nextInt(ingesters.size()));
    if (cluster.deadZone.isEmpty() && random.nextBoolean()) {
      kill(world.zoneOf(victim));
    } else if (world.wants(World.name(victim))) {
      loseLines(victim);
      destroy(victim);
    }
  }

  private boolean isOnRecord(String pod) {
    return flaw == Flaw.CLAIMS_NOT_READ
        || requireNonNull(world.claims.get(pod)).equals(world.ledger.claims().get(pod));
  }

  private void kill(String zone) {
    cluster.deadZone = zone;
    for (String name : world.claims.keySet()) {
      if (world.zoneOf(name).equals(zone)) {
        if (world.pods.containsKey(name)) {
          world.lostNodes.add("node-" + name);
          stranded.add(name);
        }
        if (cluster.ring.contains(name)) {
          loseLines(name);
        }
        if (cluster.usedVolumes.contains(name)) {
          stranded.add(name);
        }
      }
    }
  }

  private void loseLines(String name) {
    cluster.ring.remove(name);
    cluster.referee.loseLinesOf(name, cluster.ring);
    world.deadEntries.add(name);
  }

  private void destroy(String name) {
    world.destroy(name);
    world.lostNodes.remove("node-" + name);
    world.ringStates.remove(name);
    cluster.usedVolumes.remove(name);
    stranded.remove(name);
  }

  /** One look of the command, which may be interrupted and run again at any step. */
  void recover() {
    if (stranded.isEmpty()) {
      return;
    }
    boolean now = hurried || flaw == Flaw.FORGOTTEN_AT_ONCE;
    List<Loss> losses =
        stranded.stream()
            .map(
                pod ->
                    new Loss(
                        pod,
                        cluster.deadZone,
                        requireNonNull(world.claims.get(pod)),
                        world.now,
                        null,
                        now))
            .toList();
    guard.transact(
        state -> new Allow(LostVolumes.declare(state.ledger(), losses), List.of()),
        (state, allow) -> {
          if (now
              || LostVolumes.hold(GroupState.of(state.group(), allow.ledger(), state.now()))
                  .isEmpty()) {
            losses.forEach(loss -> steps.then(() -> remove(loss)));
          }
        });
  }

  private void remove(Loss loss) {
    if (loss.claim().equals(world.claims.get(loss.pod()))) {
      destroy(loss.pod());
    }
  }

  /** One pass of the controller. */
  void reconcile() {
    if (world.ledger.losses().isEmpty()) {
      return;
    }
    var ring = new AtomicReference<Ring>();
    guard.transact(
        state -> {
          ring.set(world.ring());
          return new Allow(state.ledger(), List.of());
        },
        (state, allow) -> {
          flush(state);
          LostVolumes.toForget(state, requireNonNull(ring.get()))
              .forEach(entry -> steps.then(() -> forget(entry, state)));
          List<Loss> finished = LostVolumes.finished(state, ring.get());
          if (!finished.isEmpty()) {
            amend(
                ledger ->
                    ledger.withLosses(
                        ledger.losses().stream()
                            .filter(loss -> !finished.contains(loss))
                            .toList()));
          }
        });
  }

  private void flush(GroupState state) {
    List<Loss> losses = LostVolumes.toFlush(state);
    if (losses.isEmpty()) {
      return;
    }
    if (!flush.losses().containsAll(losses)) {
      flush = new Flush(losses, new HashSet<>());
    }
    Set<String> drained = flush.drained();
    List<OrdinalState> left =
        LostVolumes.survivors(state).stream().filter(own -> !drained.contains(own.name())).toList();
    if (left.isEmpty() || flaw == Flaw.SURVIVORS_NOT_FLUSHED) {
      amend(ledger -> LostVolumes.flushed(ledger, losses, world.now));
      return;
    }
    left.stream()
        .filter(OrdinalState::serving)
        .forEach(own -> steps.then(() -> drain(own.name(), drained)));
  }

  private void drain(String name, Set<String> drained) {
    PodState pod = world.pods.get(name);
    if (pod != null && cluster.works(pod)) {
      cluster.referee.flush(name);
      drained.add(name);
    }
  }

  private void forget(String entry, GroupState decidedOn) {
    if (flaw != Flaw.NEVER_FORGOTTEN && world.deadEntries.remove(entry) && !hurried) {
      cluster.referee.checkMayForget(entry, decidedOn);
    }
  }

  private void amend(UnaryOperator<Ledger> change) {
    steps.then(() -> guard.amend(change));
  }
}
