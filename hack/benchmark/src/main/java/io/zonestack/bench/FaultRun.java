package io.zonestack.bench;

import io.zonestack.bench.Invariant.Violation;
import io.zonestack.bench.ObjectState.PodState;
import io.zonestack.bench.OperatorReplicas.Replica;
import io.zonestack.bench.Replay.DeletionCause;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Injects faults while simulated users work, and records every state of every pod. It starts its
 * own control plane and two operator replicas.
 */
final class FaultRun implements AutoCloseable {
  private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(4);

  /**
   * Turns off the watch cache for these kinds. Their watches are then served from etcd, so they can
   * resume after an API server restart, and can run into a compaction.
   */
  private static final String UNCACHED = "--watch-cache-sizes=pods#0,nodes#0,statefulsets.apps#0";

  final AdminClient api;
  final OperatorReplicas replicas;
  final UserLoad workload;
  final Map<FaultKind, Integer> injected = new EnumMap<>(FaultKind.class);

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final Queue<ObjectState> history = new ConcurrentLinkedQueue<>();
  private final List<Violation> missed = new ArrayList<>();
  private final Consumer<String> progress;
  private final GuardProbe guard;
  private final FaultInjector injector;
  private final ResumingWatch pods;
  private final Map<String, String> zonesOfNodes;
  private Duration faulting = Duration.ZERO;
  private Duration recovering = Duration.ZERO;

  FaultRun(Consumer<String> progress) throws Exception {
    this.progress = progress;
    try {
      say("starting a control plane, two replicas and three stacks");
      DevCluster cluster = closeLater(DevCluster.options().apiServerFlags(UNCACHED).start());
      OperatorBuild.CURRENT.install(cluster);
      cluster.nodes().addZones(TestCluster.REGION, TestCluster.ZONES, 2);
      closeLater(new SimulatedIngesters(cluster.kubelets()));
      api = new AdminClient(cluster);
      zonesOfNodes = Fixtures.zonesOfNodes(api);
      replicas = closeLater(new OperatorReplicas(cluster));
      guard = new GuardProbe(cluster, api);
      injector = new FaultInjector(cluster, api, replicas, guard);
      workload = new UserLoad(cluster, api, guard);
      closeLater(workload::stop);
      Timing.until("the guards", guard::answers);
      guard.probe();
      String sets = Resource.STATEFUL_SET.path("");
      closeLater(
          new ResumingWatch(
              api,
              sets,
              UserLoad.INGESTERS,
              (set, gone) -> history.add(ObjectState.SetState.of(set))));
      pods =
          closeLater(
              new ResumingWatch(
                  api,
                  Resource.POD.path(""),
                  "",
                  (pod, gone) -> history.add(PodState.of(pod, gone))));
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Injects the faults, waits for the operator to recover, and returns every violation. */
  List<Violation> run(int count, long seed) {
    Random seeds = new Random(seed);
    workload.start(seeds);
    long began = System.nanoTime();
    List<FaultKind> faults = FaultKind.sequence(count, seeds);
    for (int n = 0; n < count; n++) {
      Random random = new Random(seeds.nextLong());
      Timing.pause(Duration.ofMillis(random.nextInt(200, 2500)));
      // Three faults in four wait for a leader. The others hit an operator that is still
      // recovering.
      boolean overlaps = random.nextInt(4) == 0;
      injector.await(() -> overlaps || replicas.leader().isPresent());
      FaultKind fault = faults.get(n);
      say("%d/%d %s".formatted(n + 1, count, words(fault)));
      if (!injector.inject(fault, random)) {
        missed.add(Invariant.RECOVERY.violation("nothing came back in time to " + words(fault)));
        break;
      }
      injected.merge(fault, 1, Integer::sum);
    }
    faulting = Timing.since(began);
    say("waiting for recovery");
    began = System.nanoTime();
    workload.stop();
    List<String> left = awaitRecovery();
    recovering = Timing.since(began);
    if (left.isEmpty()) {
      say("one more eviction and rollout");
      if (!injector.await(() -> workload.evictOne(UserLoad.PINNED))) {
        missed.add(Invariant.RECOVERY.violation("no eviction is admitted"));
      }
      workload.lastEdit();
      left = awaitRecovery();
    }
    return violations(left);
  }

  /** Returns the violations in the history so far, plus one for each given sign of no recovery. */
  List<Violation> violations(List<String> unrecovered) {
    return Stream.of(
            replay().violations,
            missed,
            replicas.exits.stream()
                .map(line -> Invariant.RECOVERY.violation("a replica ended unasked: " + line))
                .toList(),
            unrecovered.stream().map(Invariant.RECOVERY::violation).toList())
        .flatMap(List::stream)
        .toList();
  }

  Replay replay() {
    return new Replay(List.copyOf(history), zonesOfNodes, Map.copyOf(workload.evictions));
  }

  /** How many requests or watches each kind of fault has spoiled. */
  Map<FaultKind, Integer> hits() {
    return new TreeMap<>(injector.hits);
  }

  int expiredWatches() {
    return replicas.all.stream().mapToInt(replica -> replica.proxy.expiredWatches()).sum();
  }

  List<String> unrecovered() {
    List<String> signs = new ArrayList<>();
    if (!replicas.all.stream().allMatch(Replica::isHealthy)) {
      signs.add("a replica is not live and ready");
    }
    if (replicas.all.stream().filter(Replica::leads).count() != 1) {
      signs.add("there is not exactly one leader");
    }
    Stream.concat(
            Stream.of(Resource.SECRET.path(FaultInjector.CERTIFICATE)),
            UserLoad.BUSY.stream().map(UserLoad::ledgerOf))
        .filter(path -> !api.get(path).isOk())
        .forEach(path -> signs.add(path + " is missing"));
    if (!guard.answers()) {
      signs.add("the guards do not answer");
    }
    for (ObjectKey stack : workload.unfinished()) {
      String conditions =
          api.get(Resource.STACK.path(stack)).json().at("/status/conditions").toString();
      signs.add(stack + " is not as its spec asks: " + conditions);
    }
    if (signs.isEmpty() && !bindsWithZone()) {
      signs.add("the binding webhook does not answer");
    }
    return signs;
  }

  ResultTable table(List<Violation> violations) {
    ResultTable table = new ResultTable("WHAT", "MEASURE", "VALUE");
    injected.forEach((fault, count) -> table.add("faults", words(fault), count));
    hits().forEach((fault, count) -> table.add("calls hit", words(fault), count));
    table.add("faults", "watches answered with 410", expiredWatches());
    table.add("faults", "time", faulting.toSeconds() + " s");
    Replay replay = replay();
    table.add("work", "zone-aware pods made", workload.churnedPods);
    replay.departures.forEach(
        (cause, count) ->
            table.add(
                "work",
                cause == DeletionCause.NONE ? "needless" : "pods gone by " + words(cause),
                count));
    table.add("work", "evictions refused", workload.refusedEvictions);
    table.add("seen", "states of pods and sets", history.size());
    table.add("seen", "gaps in the pods' history", pods.gaps());

    table.add("seen", "time to recover", recovering.toSeconds() + " s");
    for (Invariant invariant : Invariant.values()) {
      long count =
          violations.stream().filter(violation -> violation.invariant() == invariant).count();
      table.add("invariant", invariant.words, count == 0 ? "held" : "BROKEN " + count + " times");
    }
    return table;
  }

  private List<String> awaitRecovery() {
    List<String> left = new ArrayList<>();
    Timing.within(
        RECOVERY_LIMIT,
        () -> {
          replicas.supervise();
          guard.probe();
          left.clear();
          left.addAll(unrecovered());
          return left.isEmpty()
              && replay().violations.stream().noneMatch(it -> it.invariant() == Invariant.HAS_ZONE);
        });
    return left;
  }

  /** Binds a new pod, and returns whether the watch never saw it on its node without a zone. */
  private boolean bindsWithZone() {
    ObjectKey key = new ObjectKey(UserLoad.CHURN, "probe-" + System.nanoTime());
    api.post(Resource.POD.path(key.namespace()), Fixtures.unscheduledPod(key.name())).orThrow();
    Fixtures.bind(api, key, zonesOfNodes.keySet().iterator().next()).orThrow();
    api.delete(Resource.POD.path(key)).orThrow();
    Timing.until(
        "the watch", () -> statesOf(key).anyMatch(pod -> pod.phase() == ObjectState.Phase.GONE));
    return statesOf(key).noneMatch(PodState::isBoundWithoutZone);
  }

  private Stream<PodState> statesOf(ObjectKey key) {
    return history.stream()
        .filter(PodState.class::isInstance)
        .map(PodState.class::cast)
        .filter(pod -> pod.key().equals(key));
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private void say(String line) {
    progress.accept(LocalTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS) + " " + line);
  }

  private <T extends AutoCloseable> T closeLater(T part) {
    parts.push(part);
    return part;
  }

  @Override
  public void close() throws Exception {
    while (!parts.isEmpty()) {
      parts.pop().close();
    }
  }
}
