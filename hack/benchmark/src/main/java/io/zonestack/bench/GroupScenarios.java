package io.zonestack.bench;

import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.zonestack.bench.RolloutRun.Shape;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.testing.Balancer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The scenarios that roll or drain a rollout group, each in a new cluster of six nodes. */
final class GroupScenarios {
  private static final String NAMESPACE = "rolling";
  private static final Shape SMALL = new Shape(10, 5, false);
  private static final Duration SETTLE = Duration.ofSeconds(2);

  private final ResultTable table;
  private final IntUnaryOperator scale;
  private final Shape large;

  GroupScenarios(ResultTable table, IntUnaryOperator scale) {
    this.table = table;
    this.scale = scale;
    large = new Shape(3 * scale.applyAsInt(50), scale.applyAsInt(50), true);
  }

  void rollout() {
    List<Duration> ours = new ArrayList<>();
    List<Duration> control = new ArrayList<>();
    try (var bench = new BenchCluster(6);
        var group = new RolloutRun(bench, NAMESPACE, SMALL, true);
        var bare = new RolloutRun(bench, "control", SMALL, false);
        var operator = new MeasuredOperator(bench.cluster)) {
      operator.await("it was ready", operator::isReady);
      for (int round = 0; round < scale.applyAsInt(5); round++) {
        Timing.pause(SETTLE);
        ours.add(group.byOperator());
        Timing.pause(SETTLE);
        control.add(bare.unchecked());
      }
    }
    addRollout("3 zones of 10 pods", ours);
    addRollout("the same with no operator and no checks", control);
    table.add(
        "rollout",
        "against the run with no operator",
        "%.3f times",
        Timing.seconds(Timing.median(ours)) / Timing.seconds(Timing.median(control)));
  }

  private void addRollout(String measure, List<Duration> times) {
    double median = Timing.seconds(Timing.median(times));
    table.add(
        "rollout",
        measure + ", median of " + times.size(),
        "%.2f s (%.2f times the floor; the first took %.2f s)",
        median,
        median / Timing.seconds(SMALL.floor()),
        Timing.seconds(times.get(0)));
  }

  void group() {
    try (var bench = new BenchCluster(6);
        var group = new RolloutRun(bench, NAMESPACE, large, true);
        var operator = new MeasuredOperator(bench.cluster)) {
      operator.await("it was ready", operator::isReady);
      int size = bench.api.get(Resource.POD.path(group.pod(0))).orThrow().body().length();
      table.add(
          "group",
          "time to roll 3 zones of %d pods of %d KB".formatted(large.podsPerZone(), size / 1000),
          "%.1f s",
          Timing.seconds(group.byOperator()));
      table.add("group", "lists of the pods", podLists(bench));
      table.add("group", "processor time", "%.1f s", Timing.seconds(operator.processorTime()));
      table.add("group", "peak resident memory", operator.peakMib() + " MiB");
    }
  }

  /** Evicts as many pods at once as may be down, through two replicas behind one address. */
  void drain() {
    try (var bench = new BenchCluster(6);
        var group = new RolloutRun(bench, NAMESPACE, large, true);
        var service = new Balancer();
        var one = new MeasuredOperator(bench.cluster, "--webhook-url", service.url());
        var other = new MeasuredOperator(bench.cluster, "--webhook-url", service.url())) {
      service.routeTo(List.of(one.webhookPort, other.webhookPort));
      one.await("both replicas were ready", () -> one.isReady() && other.isReady());
      Timing.pause(SETTLE);
      bench.cluster.kubelets().holdTerminating(Kubelets.in(NAMESPACE));
      int listsBefore = podLists(bench);
      long began = System.nanoTime();
      List<CompletableFuture<Boolean>> evictions =
          IntStream.range(0, large.maxUnavailable())
              .mapToObj(n -> evict(bench.api, group.pod(n)))
              .toList();
      long admitted = evictions.stream().filter(CompletableFuture::join).count();
      Duration time = Timing.since(began);
      table.add("drain", "admitted at the first try", "%d of %d", admitted, evictions.size());
      table.add("drain", "time to the last answer", "%.1f s", Timing.seconds(time));
      table.add("drain", "lists of the pods", podLists(bench) - listsBefore);
      // Unguarded evictions would all pass too, so show that the guard was there to refuse one.
      if (admitted == evictions.size() && evict(bench.api, group.pod(evictions.size())).join()) {
        throw new IllegalStateException("one more pod was evicted than the budget allows");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asks for an eviction on a thread of its own. The result says whether it was admitted. */
  private static CompletableFuture<Boolean> evict(AdminClient api, ObjectKey pod) {
    var eviction = new EvictionBuilder().withNewMetadata().withName(pod.name()).endMetadata();
    return CompletableFuture.supplyAsync(
        () -> api.post(Resource.POD.path(pod) + "/eviction", eviction.build()).isOk(),
        call -> new Thread(call).start());
  }

  private static int podLists(BenchCluster bench) {
    return bench.requests(it -> it.verb().equals("list") && it.resource().equals("pods")).size();
  }
}
