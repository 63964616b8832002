package io.zonestack.bench;

import io.zonestack.bench.OperatorReplicas.Replica;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.testing.FaultyProxy;
import io.zonestack.testing.FaultyProxy.Call;
import io.zonestack.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Injects faults. Those that act through a proxy last for seconds, so they overlap later faults.
 */
final class FaultInjector {
  static final ObjectKey CERTIFICATE = new ObjectKey(TestCluster.HOME, "zonestack-webhook-tls");

  private static final Duration WAIT_LIMIT = Duration.ofSeconds(90);

  /**
   * A fault that hits some requests of some replicas. It lasts until {@code ends}, or longer if it
   * has not hit a request yet.
   */
  private record Interference(
      FaultKind fault,
      List<Replica> victims,
      Predicate<Call> calls,
      FaultyProxy.Fault effect,
      long ends,
      AtomicBoolean hasHit) {
    boolean isOverdue() {
      return System.nanoTime() - ends > 0;
    }
  }

  /** How many requests and watches each kind of fault has hit. */
  final Map<FaultKind, Integer> hits = new ConcurrentHashMap<>();

  private final DevCluster cluster;
  private final AdminClient api;
  private final OperatorReplicas replicas;
  private final GuardProbe guard;
  private final List<Interference> interferences = new CopyOnWriteArrayList<>();

  FaultInjector(DevCluster cluster, AdminClient api, OperatorReplicas replicas, GuardProbe guard) {
    this.cluster = cluster;
    this.api = api;
    this.replicas = replicas;
    this.guard = guard;
    replicas.all.forEach(replica -> replica.proxy.decide(call -> effectOn(replica, call)));
  }

  /** Returns false if there was nothing to kill, to stall or to delete. */
  boolean inject(FaultKind fault, Random random) {
    return switch (fault) {
      case KILL_LEADER -> await(() -> restart(replicas.leader().stream().toList()));
      case KILL_BOTH -> restart(replicas.all);
      case RESTART_API_SERVER -> restartApiServer();
      case COMPACT_ETCD -> compact();
      case STALL_WATCHES -> stall(random);
      case ANSWER_429 -> interfere(fault, random, call -> true, FaultyProxy.Fault.refused(429));
      case ANSWER_500 -> interfere(fault, random, call -> true, FaultyProxy.Fault.refused(500));
      case LOSE_ANSWERS ->
          interfere(fault, random, Call::isWrite, FaultyProxy.Fault.answerLost(500));
      case DELAY_REQUESTS -> delay(random);
      case DELETE_CERTIFICATE -> delete(Resource.SECRET.path(CERTIFICATE));
      case DELETE_MUTATING_CONFIGURATION -> delete(AdminClient.MUTATING);
      case DELETE_VALIDATING_CONFIGURATION -> await(guard::deleteConfiguration);
      case DELETE_LEDGER -> delete(UserLoad.ledgerOf(pick(UserLoad.BUSY, random)));
    };
  }

  /** Waits a limited time for a condition, and meanwhile restarts any replica that exits. */
  boolean await(BooleanSupplier condition) {
    return Timing.within(
        WAIT_LIMIT,
        () -> {
          replicas.supervise();
          return condition.getAsBoolean();
        });
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static boolean restart(List<Replica> victims) {
    victims.forEach(Replica::kill);
    victims.forEach(Replica::start);
    return !victims.isEmpty();
  }

  private boolean restartApiServer() {
    cluster.restartControlPlane();
    return true;
  }

  /** Stalls the watches first, because a compaction only affects a watch that has fallen behind. */
  private boolean compact() {
    if (!stall(FaultKind.COMPACT_ETCD, replicas.all, call -> !isLease(call))) {
      return false;
    }
    Timing.pause(Duration.ofSeconds(1));
    cluster.compactEtcd();
    return true;
  }

  private boolean stall(Random random) {
    String resource = pick(List.of("/", "/pods", "/statefulsets", "/configmaps"), random);
    return stall(FaultKind.STALL_WATCHES, victims(random), call -> call.uri().contains(resource));
  }

  /** A replica that has just started has no watch yet, so this waits for one. */
  private boolean stall(FaultKind fault, List<Replica> victims, Predicate<Call> watches) {
    int before = hits.getOrDefault(fault, 0);
    return await(
        () -> {
          victims.forEach(replica -> replica.proxy.stallOpen(watches.and(call -> hit(fault))));
          return hits.getOrDefault(fault, 0) > before;
        });
  }

  private boolean hit(FaultKind fault) {
    hits.merge(fault, 1, Integer::sum);
    return true;
  }

  /** The longest delays outlast a leader's term, so that a write lands under its successor. */
  private boolean delay(Random random) {
    Duration delay = Duration.ofMillis(pick(List.of(200, 1000, 5000), random));
    Predicate<Call> calls = random.nextBoolean() ? Call::isWrite : call -> true;
    return interfere(FaultKind.DELAY_REQUESTS, random, calls, FaultyProxy.Fault.delayed(delay));
  }

  /** Half of the time the Lease is spared, so that the leader keeps working through the fault. */
  private boolean interfere(
      FaultKind fault, Random random, Predicate<Call> calls, FaultyProxy.Fault effect) {
    boolean sparesLease = random.nextBoolean();
    double share = random.nextBoolean() ? 1 : 0.5;
    Random chance = new Random(random.nextLong());
    long ends = System.nanoTime() + Duration.ofMillis(random.nextInt(1000, 4000)).toNanos();
    Predicate<Call> chosen =
        calls.and(call -> !(sparesLease && isLease(call)) && chance.nextDouble() < share);
    return interferences.add(
        new Interference(fault, victims(random), chosen, effect, ends, new AtomicBoolean()));
  }

  private List<Replica> victims(Random random) {
    return random.nextBoolean()
        ? replicas.all
        : replicas.leader().map(List::of).orElse(replicas.all);
  }

  private FaultyProxy.Fault effectOn(Replica replica, Call call) {
    interferences.removeIf(active -> active.isOverdue() && active.hasHit.get());
    for (Interference active : interferences) {
      if ((active.victims.contains(replica) || active.isOverdue()) && active.calls.test(call)) {
        active.hasHit.set(true);
        hit(active.fault);
        return active.effect;
      }
    }
    return FaultyProxy.Fault.NONE;
  }

  private boolean delete(String path) {
    return await(() -> api.delete(path).isOk());
  }

  private static boolean isLease(Call call) {
    return call.uri().contains("/leases");
  }
}
