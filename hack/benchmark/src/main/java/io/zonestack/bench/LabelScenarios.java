package io.zonestack.bench;

import io.zonestack.bench.LabelRun.BacklogResult;
import io.zonestack.bench.LabelRun.BindResult;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scenarios that share one large cluster. Each adds objects, so they must run in this order.
 */
final class LabelScenarios implements AutoCloseable {
  private final ResultTable table;
  private final IntUnaryOperator scale;
  private final int thousand;
  private final int tenThousand;
  private final BenchCluster bench;
  private @Nullable BindResult withStack;

  LabelScenarios(ResultTable table, IntUnaryOperator scale) {
    this.table = table;
    this.scale = scale;
    thousand = scale.applyAsInt(1000);
    tenThousand = scale.applyAsInt(10_000);
    bench = new BenchCluster(Math.max(3, thousand));
  }

  void memory() {
    bench.addOtherPods(thousand);
    bench.setStack(true);
    long few = bindPods().peakMib();
    bench.addOtherPods(tenThousand);
    bench.addSecrets(thousand);
    long many = oneStack().peakMib();
    table.add("memory", "peak with %d other pods".formatted(thousand), few + " MiB");
    table.add(
        "memory",
        "peak with %d other pods and %d Secrets".formatted(tenThousand, thousand),
        "%d MiB (%+.1f%%)",
        many,
        100.0 * (many - few) / few);
  }

  void start() {
    bench.addOtherPods(tenThousand);
    bench.setStack(true);
    List<Duration> times =
        Stream.generate(() -> measure(LabelRun::firstLabel)).limit(scale.applyAsInt(7)).toList();
    table.add(
        "start",
        "time to the first label, median of " + times.size(),
        "%.2f s (%.2f to %.2f s)",
        Timing.seconds(Timing.median(times)),
        Timing.seconds(Collections.min(times)),
        Timing.seconds(Collections.max(times)));
  }

  void label() {
    BindResult oneStack = oneStack();
    bench.setStack(false);
    BindResult plain = bindPods("--no-webhooks");
    report("label", bindPods(), plain.bind());
    report("label, one stack", oneStack, plain.bind());
    report("label, --no-webhooks", plain, plain.bind());
  }

  void many() {
    bench.addOtherPods(tenThousand);
    bench.setStack(false);
    BacklogResult few = measure(run -> run.backlog(thousand));
    BacklogResult many = measure(run -> run.backlog(tenThousand));
    for (BacklogResult backlog : new BacklogResult[] {few, many}) {
      double seconds = Timing.seconds(backlog.time());
      table.add(
          "many",
          "time to label %d pods".formatted(backlog.pods()),
          "%.1f s (%.2f ms each)",
          seconds,
          1000 * seconds / backlog.pods());
    }
    table.add("many", "peak with %d zone-aware pods".formatted(thousand), few.peakMib() + " MiB");
    table.add(
        "many",
        "peak with %d zone-aware pods".formatted(tenThousand),
        "%d MiB (%+d)",
        many.peakMib(),
        many.peakMib() - few.peakMib());
  }

  void large() {
    long before = oneStack().peakMib();
    bench.addNodes(5 * thousand);
    bench.addOtherPods(5 * tenThousand);
    bench.setStack(true);
    long after = bindPods().peakMib();
    String measure = "peak with %d nodes and %d other pods";
    table.add("large", measure.formatted(thousand, tenThousand), before + " MiB");
    table.add(
        "large",
        measure.formatted(5 * thousand, 5 * tenThousand),
        "%d MiB (%+.1f%%)",
        after,
        100.0 * (after - before) / before);
  }

  /** The run with one stack and 10,000 other pods, which several scenarios report. */
  private BindResult oneStack() {
    if (withStack == null) {
      bench.addOtherPods(tenThousand);
      bench.setStack(true);
      withStack = bindPods();
    }
    return withStack;
  }

  private void report(String name, BindResult run, Duration plainBind) {
    table.add(
        name, "pods seen on a node without a zone", "%d of %d", run.seenWithoutZone(), run.pods());
    table.add(name, "pods with a wrong zone", run.wrongZones());
    table.add(name, "pod writes per pod", "%.2f", (double) run.podWrites() / run.pods());
    table.add(name, "peak resident memory", run.peakMib() + " MiB");
    table.add(
        name,
        "time to bind, p50",
        "%.1f ms (%.2f times that with no webhook)",
        1000 * Timing.seconds(run.bind()),
        Timing.seconds(run.bind()) / Timing.seconds(plainBind));
  }

  private BindResult bindPods(String... flags) {
    return measure(run -> run.bindPods(thousand, flags));
  }

  private <T> T measure(Function<LabelRun, T> how) {
    try (LabelRun run = new LabelRun(bench)) {
      return how.apply(run);
    }
  }

  @Override
  public void close() {
    bench.close();
  }
}
