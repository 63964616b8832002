package io.zonestack.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;
import io.zonestack.bench.ObjectState.PodState;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Measures how one operator labels bare pods, through a watch and the audit log. */
final class LabelRun implements AutoCloseable {
  /** The figures for pods that were bound while the operator ran. */
  record BindResult(
      int pods, int seenWithoutZone, int wrongZones, long podWrites, long peakMib, Duration bind) {}

  /**
   * The figures for pods that were bound before the operator started. The time runs from the first
   * label to the last.
   */
  record BacklogResult(int pods, long peakMib, Duration time) {}

  private static final String PODS = Resource.POD.path(BenchCluster.PODS);
  private static final Duration BIND_INTERVAL = Duration.ofMillis(20);
  private static final Duration SETTLE = Duration.ofSeconds(3);

  private final BenchCluster bench;
  private final AdminClient api;
  private final Map<String, String> zonesOfNodes;
  private final Map<String, Long> labelled = new ConcurrentHashMap<>();
  private final Set<String> seenWithoutZone = ConcurrentHashMap.newKeySet();
  private final Set<String> wrong = ConcurrentHashMap.newKeySet();
  private final ResumingWatch watch;

  /** Removes the zone-aware pods of an earlier run. */
  LabelRun(BenchCluster bench) {
    this.bench = bench;
    api = bench.api;
    // The API server gives up on one call after a minute, which may be too short for all pods.
    String aware = PODS + "?labelSelector=" + Keys.ZONE_AWARE;
    Timing.until("the end of earlier pods", () -> api.delete(aware).isOk());
    zonesOfNodes = Fixtures.zonesOfNodes(api);
    watch = new ResumingWatch(api, PODS, Keys.ZONE_AWARE, this::see);
  }

  /** Starts an operator, and returns when it gave a waiting pod its zone. */
  Duration firstLabel() {
    api.post(PODS, Fixtures.zoneAwarePod("first", bench.node(0))).orThrow();
    try (MeasuredOperator operator = new MeasuredOperator(bench.cluster)) {
      operator.await("its first label", () -> labelled.containsKey("first"));
      operator.await("it was ready", operator::isReady);
      return Duration.ofNanos(requireNonNull(labelled.get("first")) - operator.started);
    }
  }

  /** Starts an operator, binds pods at 50 a second, and gives each a kubelet's three updates. */
  BindResult bindPods(int pods, String... flags) {
    api.post(PODS, Fixtures.zoneAwarePod("first", bench.node(0))).orThrow();
    try (MeasuredOperator operator = new MeasuredOperator(bench.cluster, flags)) {
      operator.await("its first label", () -> labelled.containsKey("first"));
      operator.await("it was ready", operator::isReady);
      Timing.pause(SETTLE);
      long before = podWrites();
      seenWithoutZone.clear();
      List<Duration> binds = new CopyOnWriteArrayList<>();
      bench.paced(0, pods, BIND_INTERVAL, n -> binds.add(createAndBind(n)));
      operator.await("its last label", () -> labelled.size() > pods);
      bench.each(0, pods, this::reportStatus);
      Timing.pause(SETTLE);
      return new BindResult(
          pods,
          seenWithoutZone.size(),
          wrong.size(),
          podWrites() - before,
          operator.peakMib(),
          Timing.median(binds));
    }
  }

  /** Creates pods that are already bound, and then starts an operator to label them. */
  BacklogResult backlog(int pods) {
    bench.each(
        0,
        pods,
        n -> api.post(PODS, Fixtures.zoneAwarePod(key(n).name(), bench.node(n))).orThrow());
    try (MeasuredOperator operator = new MeasuredOperator(bench.cluster)) {
      operator.await("its last label", () -> labelled.size() == pods);
      long nanos = Collections.max(labelled.values()) - Collections.min(labelled.values());
      Timing.pause(SETTLE);
      return new BacklogResult(pods, operator.peakMib(), Duration.ofNanos(nanos));
    }
  }

  private void see(JsonNode object, boolean gone) {
    PodState pod = PodState.of(object, gone);
    String name = pod.key().name();
    if (pod.isBoundWithoutZone()) {
      seenWithoutZone.add(name);
    } else if (!pod.node().isEmpty()) {
      labelled.putIfAbsent(name, System.nanoTime());
      if (!pod.zone().equals(zonesOfNodes.get(pod.node()))) {
        wrong.add(name);
      }
    }
  }

  private Duration createAndBind(int n) {
    api.post(PODS, Fixtures.unscheduledPod(key(n).name())).orThrow();
    long began = System.nanoTime();
    Fixtures.bind(api, key(n), bench.node(n)).orThrow();
    return Timing.since(began);
  }

  private void reportStatus(int n) {
    for (int step = 0; step < 3; step++) {
      String patch = "{\"status\":{\"message\":\"step " + step + "\"}}";
      api.patch(Resource.POD.path(key(n)) + "/status", patch).orThrow();
    }
  }

  private long podWrites() {
    return bench.requests(it -> it.isWrite() && it.resource().equals("pods")).size();
  }

  private static ObjectKey key(int n) {
    return new ObjectKey(BenchCluster.PODS, "aware-" + n);
  }

  @Override
  public void close() {
    watch.close();
  }
}
