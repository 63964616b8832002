package io.zonestack.bench;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A control plane with zonestack installed, and with as many nodes and pods as a run asks for. */
final class BenchCluster implements AutoCloseable {
  /** The namespace of the bare pods, which no simulated kubelet reports on. */
  static final String PODS = "pods";

  private static final ObjectKey STACK = new ObjectKey("stack", "logs");

  final DevCluster cluster = DevCluster.start();
  final AdminClient api = new AdminClient(cluster);

  private final ExecutorService callers = Executors.newFixedThreadPool(8);
  private final int nodes;
  private int others;
  private boolean hasStack;

  BenchCluster(int nodes) {
    this.nodes = nodes;
    OperatorBuild.CURRENT.install(cluster);
    cluster.kubelets().ignore(Kubelets.in(cluster.createNamespace(PODS, Map.of())));
    cluster.createNamespace(STACK.namespace(), Map.of());
    each(
        0,
        nodes,
        n ->
            cluster
                .nodes()
                .add(node(n), Map.of(Nodes.REGION, TestCluster.REGION, Nodes.ZONE, zone(n))));
  }

  String node(int n) {
    return "node-" + n % nodes;
  }

  static String zone(int n) {
    return TestCluster.ZONES.get(n % TestCluster.ZONES.size());
  }

  /** Brings the pods that are not zone-aware up to this number. */
  void addOtherPods(int total) {
    String path = Resource.POD.path(PODS);
    each(others, total, n -> api.post(path, Fixtures.pod("other-" + n, node(n))).orThrow());
    others = Math.max(others, total);
  }

  /** Adds Secrets of 100 KB beside the stack's own. */
  void addSecrets(int count) {
    each(
        0,
        count,
        n -> {
          var secret =
              new SecretBuilder().withNewMetadata().withName("unrelated-" + n).endMetadata();
          secret.addToStringData("value", "x".repeat(100_000));
          api.post(Resource.SECRET.path(STACK.namespace()), secret.build()).orThrow();
        });
  }

  /** Creates one stack and runs an operator until it is ready, or removes that stack. */
  void setStack(boolean present) {
    if (present && !hasStack) {
      Fixtures.createStack(api, STACK, Fixtures.PINNED);
      try (MeasuredOperator operator = new MeasuredOperator(cluster)) {
        operator.await(
            "a stack", () -> Fixtures.isSettled(api.get(Resource.STACK.path(STACK)).json()));
      }
    } else if (hasStack && !present) {
      api.delete(Resource.STACK.path(STACK)).orThrow();
      api.delete(Resource.SECRET.path(STACK)).orThrow();
      String pods = Resource.POD.path(STACK.namespace());
      Timing.until("the stack's end", () -> api.get(pods).json().path("items").isEmpty());
    }
    hasStack = present;
  }

  /** The operator's writes so far, except those to its Lease. */
  List<AuditLog.Request> writes() {
    return cluster.audit().writesBy(TestCluster.OPERATOR).stream()
        .filter(write -> !write.resource().equals("leases"))
        .toList();
  }

  /** Runs a step for each number, eight at a time. */
  void each(int from, int to, IntConsumer step) {
    paced(from, to, Duration.ZERO, step);
  }

  /** Runs a step for each number, starting one in each interval. */
  void paced(int from, int to, Duration interval, IntConsumer step) {
    long began = System.nanoTime();
    IntStream.range(from, to)
        .mapToObj(
            n -> {
              Timing.pause(interval.multipliedBy(n - from).minus(Timing.since(began)));
              return CompletableFuture.runAsync(() -> step.accept(n), callers);
            })
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    callers.shutdownNow();
    cluster.close();
  }
}
