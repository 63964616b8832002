package io.zonestack.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.zonestack.api.Keys;
import io.zonestack.bench.ObjectState.PodState;
import io.zonestack.bench.Replay.DeletionCause;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** What users do while the faults happen: pods come and go, and stacks roll, drain and resize. */
final class UserLoad {
  static final String CHURN = "churn";
  static final ObjectKey UNTOUCHED = new ObjectKey("untouched", "logs");
  static final ObjectKey PINNED = new ObjectKey("pinned", "logs");
  static final ObjectKey SPREAD = new ObjectKey("spread", "logs");
  static final List<ObjectKey> BUSY = List.of(PINNED, SPREAD);
  static final String INGESTERS = Keys.COMPONENT + "=ingester";

  private static final int FEW = 3;
  private static final int MANY = 6;
  private static final int CHURNING_PODS = 20;

  private record IngesterSpec(int replicas, int release) {}

  /** The evictions that were admitted, or got no answer, by the pod's UID. */
  final Map<String, DeletionCause> evictions = new ConcurrentHashMap<>();

  final AtomicInteger refusedEvictions = new AtomicInteger();
  final AtomicInteger churnedPods = new AtomicInteger();

  private final AdminClient api;
  private final GuardProbe guard;
  private final List<String> nodes;
  private final Map<ObjectKey, IngesterSpec> requested = new ConcurrentHashMap<>();
  private final List<CompletableFuture<Void>> users = new ArrayList<>();
  private volatile boolean stopped;

  /** Returns once the stacks are ready. */
  UserLoad(DevCluster cluster, AdminClient api, GuardProbe guard) {
    this.api = api;
    this.guard = guard;
    nodes = Fixtures.zonesOfNodes(api).keySet().stream().sorted().toList();
    cluster.kubelets().ignore(Kubelets.in(cluster.createNamespace(CHURN, Map.of())));
    for (ObjectKey stack : List.of(UNTOUCHED, PINNED, SPREAD)) {
      cluster.createNamespace(stack.namespace(), Map.of());
      Fixtures.createStack(api, stack, stack.equals(PINNED) ? Fixtures.PINNED : Fixtures.SPREAD);
      requested.put(stack, new IngesterSpec(FEW, 0));
    }
    // A spread set can shrink only if its first ordinals cover the zones, so they are placed first.
    Timing.until("three stacks", () -> unfinished().isEmpty());
    BUSY.forEach(stack -> request(stack, new IngesterSpec(MANY, 0)));
    Timing.until("more ingesters", () -> unfinished().isEmpty());
    for (ObjectKey stack : BUSY) {
      cluster.kubelets().delayStart(Kubelets.in(stack.namespace()), Duration.ofMillis(400));
      cluster.kubelets().delayTermination(Kubelets.in(stack.namespace()), Duration.ofMillis(200));
    }
  }

  static String ledgerOf(ObjectKey stack) {
    return Resource.CONFIG_MAP.path(
        new ObjectKey(stack.namespace(), "zonestack-ledger-stack-" + stack.name()));
  }

  void start(Random seeds) {
    repeat(seeds, 250, this::churn);
    repeat(seeds, 250, random -> guard.probe());
    for (ObjectKey stack : BUSY) {
      request(stack, new IngesterSpec(FEW, 1));
      repeat(seeds, 1000, random -> edit(stack, random));
      repeat(seeds, 4000, random -> drain(stack, random));
    }
  }

  void stop() {
    stopped = true;
    users.forEach(CompletableFuture::join);
  }

  /** Asks for one more rollout, down to the fewest ingesters. */
  void lastEdit() {
    BUSY.forEach(stack -> request(stack, new IngesterSpec(FEW, requested(stack).release + 1)));
  }

  /** The stacks that are not ready, or not as they were last asked to be. */
  List<ObjectKey> unfinished() {
    return requested.keySet().stream().filter(stack -> !isFinished(stack)).toList();
  }

  /** Asks for a ready ingester's eviction, and returns whether it was admitted. */
  boolean evictOne(ObjectKey stack) {
    return ingesters(stack).stream()
        .filter(pod -> pod.phase() == ObjectState.Phase.READY)
        .findFirst()
        .filter(this::evict)
        .isPresent();
  }

  List<PodState> ingesters(ObjectKey stack) {
    AdminClient.Reply list =
        api.get(Resource.POD.path(stack.namespace()) + "?labelSelector=" + INGESTERS);
    return list.isOk()
        ? list.json().path("items").valueStream().map(pod -> PodState.of(pod, false)).toList()
        : List.of();
  }

  private IngesterSpec requested(ObjectKey stack) {
    return requireNonNull(requested.get(stack));
  }

  private boolean isFinished(ObjectKey stack) {
    IngesterSpec spec = requested(stack);
    String release = spec.release == 0 ? "" : "r" + spec.release;
    AdminClient.Reply live = api.get(Resource.STACK.path(stack));
    if (!live.isOk() || !Fixtures.isSettled(live.json())) {
      return false;
    }
    List<PodState> pods = ingesters(stack);
    return pods.size() == spec.replicas
        && pods.stream()
            .allMatch(
                pod -> pod.phase() == ObjectState.Phase.READY && pod.release().equals(release));
  }

  /** Makes a random change, once the last one has finished or 5 to 30 seconds have passed. */
  private void edit(ObjectKey stack, Random random) {
    Timing.within(Duration.ofSeconds(random.nextInt(5, 30)), () -> stopped || isFinished(stack));
    IngesterSpec last = requested(stack);
    int other = last.replicas == FEW ? MANY : FEW;
    List<IngesterSpec> choices =
        List.of(
            new IngesterSpec(other, last.release),
            new IngesterSpec(other, last.release + 1),
            new IngesterSpec(last.replicas, last.release + 1));
    if (!stopped) {
      request(stack, FaultInjector.pick(choices, random));
    }
  }

  private void request(ObjectKey stack, IngesterSpec spec) {
    ObjectNode patch = AdminClient.JSON.createObjectNode();
    ObjectNode ingester =
        patch.withObject("/spec/template/ingester").put("replicas", spec.replicas);
    if (spec.release > 0) {
      ingester.putObject("podLabels").put(ObjectState.RELEASE, "r" + spec.release);
    }
    Timing.until("an edit", () -> api.patch(Resource.STACK.path(stack), patch.toString()).isOk());
    requested.put(stack, spec);
  }

  /** Evicts this stack's ingesters from a random half of the nodes, all at once. */
  private void drain(ObjectKey stack, Random random) {
    List<String> drained = nodes.stream().filter(node -> random.nextBoolean()).toList();
    ingesters(stack).stream()
        .filter(pod -> drained.contains(pod.node()) && !pod.isDeleted())
        .map(pod -> inBackground(() -> evict(pod)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private boolean evict(PodState pod) {
    var eviction = new EvictionBuilder().withNewMetadata().withName(pod.key().name()).endMetadata();
    eviction.withDeleteOptions(
        new DeleteOptionsBuilder().withNewPreconditions(null, pod.uid()).build());
    long began = System.nanoTime();
    AdminClient.Reply reply =
        api.post(Resource.POD.path(pod.key()) + "/eviction", eviction.build());
    DeletionCause cause =
        guard.inForceSince(began) ? DeletionCause.EVICTION : DeletionCause.UNGUARDED_EVICTION;
    if (reply.isOk()) {
      evictions.put(pod.uid(), cause);
    } else if (reply.code() == 0 || reply.code() == 504) {
      evictions.putIfAbsent(pod.uid(), cause);
    } else if (reply.code() == 429) {
      refusedEvictions.incrementAndGet();
    }
    return reply.isOk();
  }

  /**
   * Recreates a pod under the same name, on a random node or unscheduled. A pod that has no zone
   * yet is never deleted, so that one which the operator missed is still there at the end.
   */
  private void churn(Random random) {
    ObjectKey key = new ObjectKey(CHURN, "pod-" + random.nextInt(CHURNING_PODS));
    String node = random.nextBoolean() ? FaultInjector.pick(nodes, random) : "";
    AdminClient.Reply old = api.get(Resource.POD.path(key));
    if (old.isOk() && !PodState.of(old.json(), false).zone().isEmpty()) {
      api.delete(Resource.POD.path(key));
    } else if (old.code() != 404) {
      return;
    }
    Pod pod = Fixtures.zoneAwarePod(key.name(), node);
    if (api.post(Resource.POD.path(CHURN), pod).isOk()) {
      churnedPods.incrementAndGet();
    }
  }

  private void repeat(Random seeds, int meanPauseMillis, Consumer<Random> step) {
    Random random = new Random(seeds.nextLong());
    users.add(
        inBackground(
            () -> {
              while (!stopped) {
                step.accept(random);
                Duration pause = Duration.ofMillis(random.nextInt(2 * meanPauseMillis));
                Timing.within(pause, () -> stopped);
              }
            }));
  }

  private static CompletableFuture<Void> inBackground(Runnable task) {
    return CompletableFuture.runAsync(task, run -> new Thread(run, "user").start());
  }
}
