package io.zonestack.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.AuditLog.Request;
import io.zonestack.plan.Documents;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Planner;
import io.zonestack.render.Renderer;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Times many new stacks: once as rendered objects with no operator, and once through the operator.
 * Each run has a new cluster of six nodes.
 */
final class StacksScenario {
  private static final Duration SETTLE = Duration.ofSeconds(5);

  /** Long enough for each stack's Secret to be polled twice. */
  private static final Duration QUIET = Duration.ofSeconds(25);

  private final ResultTable table;
  private final int count;

  /** The {@link System#nanoTime} at which each watched object turned ready. */
  private final Map<ObjectKey, Long> readyAt = new ConcurrentHashMap<>();

  StacksScenario(ResultTable table, int count) {
    this.table = table;
    this.count = count;
  }

  void run() {
    double bare = Timing.seconds(withNoOperator());
    table.add("stacks", "%d stacks' objects with no operator".formatted(count), "%.1f s", bare);
    readyAt.clear();
    try (var bench = new BenchCluster(6);
        var unusedWatch = watch(bench, Resource.STACK, Fixtures::isSettled)) {
      addNamespaces(bench);
      bench.each(0, count, n -> Fixtures.createStack(bench.api, key(n), layout(n)));
      try (var operator = new MeasuredOperator(bench.cluster)) {
        operator.await("all stacks were ready", () -> readyAt.size() == count);
        double time = Timing.seconds(lastReadyAfter(operator.started));
        String measure = "start to %d ready stacks".formatted(count);
        table.add("stacks", measure, "%.1f s (%.2f times that)", time, time / bare);
        table.add("stacks", "processor time", "%.1f s", Timing.seconds(operator.processorTime()));
        countRequests(bench);
        table.add("stacks", "peak resident memory", operator.peakMib() + " MiB");
      }
    }
  }

  private void countRequests(BenchCluster bench) {
    Timing.pause(SETTLE);
    int converging = bench.requests(Request::isWrite).size();
    table.add("stacks", "writes per stack until then", converging / count);
    table.add("stacks", "reads per stack", bench.requests(it -> !it.isWrite()).size() / count);
    Timing.pause(QUIET);
    Map<String, Long> late =
        bench.requests(Request::isWrite).stream()
            .skip(converging)
            .collect(Collectors.groupingBy(Request::resource, Collectors.counting()));
    String measure = "writes in the next %d s".formatted(QUIET.toSeconds());
    table.add("stacks", measure, late.isEmpty() ? 0 : late);
  }

  /** Applies eight stacks at a time, and waits until each workload says that its pods are ready. */
  private Duration withNoOperator() {
    List<List<ObjectNode>> stacks = IntStream.range(0, count).mapToObj(this::render).toList();
    long workloads =
        stacks.stream().flatMap(List::stream).filter(StacksScenario::isWorkload).count();
    try (var bench = new BenchCluster(6);
        var unusedSets = watch(bench, Resource.STATEFUL_SET, StacksScenario::hasReadyPods);
        var unusedDeployments = watch(bench, Resource.DEPLOYMENT, StacksScenario::hasReadyPods)) {
      addNamespaces(bench);
      bench.each(0, count, n -> Fixtures.createSecret(bench.api, key(n)));
      long began = System.nanoTime();
      bench.each(0, count, n -> stacks.get(n).forEach(it -> bench.api.apply(it).orThrow()));
      Timing.until("all pods were ready", () -> readyAt.size() == workloads);
      return lastReadyAfter(began);
    }
  }

  /** A pod would wait for the operator to give it a zone, so each template gets one at once. */
  private List<ObjectNode> render(int n) {
    var yaml = new ByteArrayInputStream(Fixtures.stack(key(n), layout(n)).getBytes(UTF_8));
    var planned = Planner.plan(Documents.read(yaml, "stack").get(0), Environment.builder().build());
    List<ObjectNode> objects = Renderer.trees(requireNonNull(planned.plan()));
    objects.stream()
        .filter(StacksScenario::isWorkload)
        .forEach(it -> it.withObject("/spec/template/metadata/annotations").put(Keys.ZONE, "any"));
    return objects;
  }

  private ResumingWatch watch(BenchCluster bench, Resource kind, Predicate<JsonNode> isReady) {
    return new ResumingWatch(
        bench.api,
        kind.path(""),
        "",
        (object, gone) -> {
          if (isReady.test(object)) {
            readyAt.putIfAbsent(ObjectKey.of(object), System.nanoTime());
          } else {
            readyAt.remove(ObjectKey.of(object));
          }
        });
  }

  private Duration lastReadyAfter(long began) {
    return Duration.ofNanos(Collections.max(readyAt.values()) - began);
  }

  private void addNamespaces(BenchCluster bench) {
    bench.each(0, count, n -> bench.cluster.createNamespace(key(n).namespace(), Map.of()));
  }

  private static boolean isWorkload(JsonNode object) {
    return object.path("spec").has("template");
  }

  private static boolean hasReadyPods(JsonNode workload) {
    return workload.at("/status/readyReplicas").equals(workload.at("/spec/replicas"));
  }

  private static ObjectKey key(int n) {
    return new ObjectKey("team-" + n, "logs");
  }

  private static String layout(int n) {
    return n % 2 == 0 ? Fixtures.PINNED : Fixtures.SPREAD;
  }
}
