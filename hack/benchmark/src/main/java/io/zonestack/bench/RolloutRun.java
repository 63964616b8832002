package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.bench.ObjectState.PodState;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Measures a rollout of three zones of pods, in a namespace of their own. */
final class RolloutRun implements AutoCloseable {
  private static final int ZONES = 3;
  private static final Duration POD_START = Duration.ofSeconds(1);

  /** The number of pods in each zone, how many of them may be down, and whether they are large. */
  record Shape(int podsPerZone, int maxUnavailable, boolean chartSized) {
    /** How long a rollout would take if only starting a pod took time. */
    Duration floor() {
      return POD_START.multipliedBy(ZONES * podsPerZone / maxUnavailable);
    }
  }

  private final Shape shape;
  private final BenchCluster bench;
  private final String namespace;
  private final Kubelets.Registration slowStarts;
  private final ResumingWatch watch;
  private final ExecutorService deleters = Executors.newCachedThreadPool();
  private final Set<String> readyUids = ConcurrentHashMap.newKeySet();
  private final BlockingQueue<Long> readyTimes = new LinkedBlockingQueue<>();
  private int release;

  /** Returns once all pods are Ready. The operator sees the sets only if they are a group. */
  RolloutRun(BenchCluster bench, String namespace, Shape shape, boolean isGroup) {
    this.shape = shape;
    this.bench = bench;
    this.namespace = namespace;
    bench.cluster.createNamespace(
        namespace, isGroup ? Map.of(Keys.NAMESPACE_GUARD, Keys.ENABLED) : Map.of());
    slowStarts = bench.cluster.kubelets().delayStart(Kubelets.in(namespace), POD_START);
    watch = new ResumingWatch(bench.api, Resource.POD.path(namespace), "", this::see);
    Map<String, String> labels = isGroup ? Map.of("rollout-group", "app") : Map.of();
    bench.each(
        0,
        ZONES,
        n -> bench.api.post(Resource.STATEFUL_SET.path(namespace), set(n, labels)).orThrow());
    awaitReady(ZONES * shape.podsPerZone());
  }

  /** Edits the sets, and leaves the rest to the operator. */
  Duration byOperator() {
    long began = edit();
    return Duration.ofNanos(awaitReady(ZONES * shape.podsPerZone()) - began);
  }

  /**
   * Rolls the pods without the operator, to measure the least time that any controller needs. Each
   * Ready event sends the next delete at once, with nothing read, checked or reserved.
   */
  Duration unchecked() {
    long began = edit();
    // Wait for the StatefulSet controller to see the edit, or it could reuse the old template.
    while (!Fixtures.isObserved(bench.api.get(Resource.STATEFUL_SET.path(key(0))).json())) {
      Timing.pause(Duration.ofMillis(2));
    }
    long last = began;
    for (int zone = 0; zone < ZONES; zone++) {
      for (int n = 0; n < shape.podsPerZone(); n++) {
        awaitReady(n < shape.maxUnavailable() ? 0 : 1);
        String pod = key(zone).name() + "-" + n;
        deleters.execute(
            () -> bench.cluster.client().pods().inNamespace(namespace).withName(pod).delete());
      }
      last = awaitReady(shape.maxUnavailable());
    }
    return Duration.ofNanos(last - began);
  }

  /** A pod of the first zone. */
  ObjectKey pod(int ordinal) {
    return new ObjectKey(namespace, key(0).name() + "-" + ordinal);
  }

  /** Changes each set's pod template, and returns the {@link System#nanoTime} before the change. */
  private long edit() {
    ObjectNode patch = AdminClient.JSON.createObjectNode();
    patch.withObject("/spec/template/metadata/labels").put(ObjectState.RELEASE, "r" + ++release);
    long began = System.nanoTime();
    bench.each(
        0,
        ZONES,
        n -> bench.api.patch(Resource.STATEFUL_SET.path(key(n)), patch.toString()).orThrow());
    return began;
  }

  private void see(JsonNode object, boolean gone) {
    PodState pod = PodState.of(object, gone);
    if (pod.phase() == ObjectState.Phase.READY && readyUids.add(pod.uid())) {
      readyTimes.add(System.nanoTime());
    }
  }

  /** Waits for this many more pods to turn Ready, and gives the time of the last. */
  private long awaitReady(int pods) {
    long last = 0;
    try {
      for (int n = 0; n < pods; n++) {
        Long time = readyTimes.poll(2, TimeUnit.MINUTES);
        if (time == null) {
          throw new IllegalStateException("gave up waiting for a Ready pod in " + namespace);
        }
        last = time;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
    return last;
  }

  private StatefulSet set(int zone, Map<String, String> labels) {
    StatefulSet set = Fixtures.statefulSet(key(zone), shape.podsPerZone(), labels);
    set.getMetadata()
        .setAnnotations(Map.of("rollout-max-unavailable", "" + shape.maxUnavailable()));
    if (shape.chartSized()) {
      set.getSpec().getTemplate().setSpec(Fixtures.chartSizedPod());
    }
    set.getSpec()
        .getTemplate()
        .getSpec()
        .setNodeSelector(Map.of(Nodes.ZONE, BenchCluster.zone(zone)));
    return set;
  }

  private ObjectKey key(int zone) {
    return new ObjectKey(namespace, "app-" + BenchCluster.zone(zone));
  }

  @Override
  public void close() {
    deleters.shutdownNow();
    watch.close();
    slowStarts.close();
  }
}
