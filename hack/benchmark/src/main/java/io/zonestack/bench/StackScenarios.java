package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** The scenarios that share a cluster of six nodes. */
final class StackScenarios implements AutoCloseable {
  private static final Duration SETTLE = Duration.ofSeconds(5);

  /** Long enough for each stack's Secret to be polled twice. */
  private static final Duration QUIET = Duration.ofSeconds(25);

  private final ResultTable table;
  private final IntUnaryOperator scale;
  private final BenchCluster bench = new BenchCluster(6);
  private final AdminClient api = bench.api;

  StackScenarios(ResultTable table, IntUnaryOperator scale) {
    this.table = table;
    this.scale = scale;
  }

  void rollout() {
    List<Duration> ours = new ArrayList<>();
    List<Duration> control = new ArrayList<>();
    try (var group = new RolloutRun(bench, "rolling", true);
        var bare = new RolloutRun(bench, "control", false);
        var operator = new MeasuredOperator(bench.cluster)) {
      operator.await("its webhooks", () -> api.get(AdminClient.VALIDATING).isOk());
      for (int round = 0; round < scale.applyAsInt(5); round++) {
        Timing.pause(Duration.ofSeconds(2));
        ours.add(group.byOperator());
        Timing.pause(Duration.ofSeconds(2));
        control.add(bare.unchecked());
      }
    }
    addRollout("3 zones of 10 pods", ours);
    addRollout("the same with no operator and no checks", control);
  }

  private void addRollout(String measure, List<Duration> times) {
    double median = Timing.seconds(Timing.median(times));
    table.add(
        "rollout",
        measure + ", median of " + times.size(),
        "%.2f s (%.2f times the floor; the first took %.2f s)",
        median,
        median / Timing.seconds(RolloutRun.FLOOR),
        Timing.seconds(times.get(0)));
  }

  void stacks() {
    int count = scale.applyAsInt(100);
    bench.each(
        0,
        count,
        n -> {
          String namespace = bench.cluster.createNamespace("team-" + n, Map.of());
          Fixtures.createStack(
              api,
              new ObjectKey(namespace, "logs"),
              n % 2 == 0 ? Fixtures.PINNED : Fixtures.SPREAD);
        });
    int before = bench.writes().size();
    try (MeasuredOperator operator = new MeasuredOperator(bench.cluster)) {
      operator.await("all stacks were ready", this::allSettled);
      Duration time = Timing.since(operator.started);
      Timing.pause(SETTLE);
      int converging = bench.writes().size();
      Timing.pause(QUIET);
      table.add(
          "stacks", "start to %d ready stacks".formatted(count), "%.1f s", Timing.seconds(time));
      table.add("stacks", "writes per stack until then", (converging - before) / count);
      table.add(
          "stacks",
          "writes in the next %d s".formatted(QUIET.toSeconds()),
          bench.writes().size() - converging);
      table.add("stacks", "peak resident memory", operator.peakMib() + " MiB");
    }
  }

  private boolean allSettled() {
    JsonNode stacks = api.get(Resource.STACK.path("")).json().path("items");
    return stacks.valueStream().allMatch(Fixtures::isSettled);
  }

  @Override
  public void close() {
    bench.close();
  }
}
