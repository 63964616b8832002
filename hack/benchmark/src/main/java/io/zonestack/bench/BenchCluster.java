package io.zonestack.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.devcluster.SimulatedRuler;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;

/** A control plane with zonestack installed, and with as many nodes and pods as a run asks for. */
final class BenchCluster implements AutoCloseable {
  /** The namespace of the bare pods, which no simulated kubelet reports on. */
  static final String PODS = "pods";

  private static final ObjectKey STACK = new ObjectKey("stack", "logs");

  final DevCluster cluster = DevCluster.start();
  final AdminClient api = new AdminClient(cluster);

  private final ExecutorService callers = Executors.newFixedThreadPool(8);
  private final List<Runnable> simulations = new ArrayList<>();
  private int nodes;
  private int others;
  private boolean hasStack;

  BenchCluster(int nodes) {
    OperatorBuild.CURRENT.install(cluster);
    cluster.kubelets().ignore(Kubelets.in(cluster.createNamespace(PODS, Map.of())));
    cluster.createNamespace(STACK.namespace(), Map.of());
    addNodes(nodes);
  }

  /** Brings the nodes up to this number. */
  void addNodes(int total) {
    int first = nodes;
    nodes = Math.max(nodes, total);
    each(
        first,
        total,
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

  /**
   * Creates one stack with a gateway and a rule, and runs an operator until both are ready. Or
   * removes that stack.
   */
  void setStack(boolean present) {
    if (present && !hasStack) {
      var ingesters = new SimulatedIngesters(cluster.kubelets());
      ingesters.tls = this::tlsOf;
      simulations.add(ingesters::close);
      Fixtures.createFullStack(api, STACK);
      try (MeasuredOperator operator = new MeasuredOperator(cluster)) {
        operator.await("a stack", () -> isSettled(Resource.STACK));
        for (Pod pod : cluster.client().pods().inNamespace(STACK.namespace()).list().getItems()) {
          if ("ruler".equals(pod.getMetadata().getLabels().get(Keys.COMPONENT))) {
            var ruler = new SimulatedRuler(pod.getStatus().getPodIP(), 3100, tlsOf(pod));
            simulations.add(ruler::close);
          }
        }
        operator.await("a rule", () -> isSettled(Resource.ALERTING_RULE));
      }
    } else if (hasStack && !present) {
      stopSimulations();
      api.delete(Resource.ALERTING_RULE.path(STACK)).orThrow();
      api.delete(Resource.STACK.path(STACK)).orThrow();
      api.delete(Resource.SECRET.path(STACK)).orThrow();
      String pods = Resource.POD.path(STACK.namespace());
      Timing.until("the stack's end", () -> api.get(pods).json().path("items").isEmpty());
    }
    hasStack = present;
  }

  /** A stack with tenants has internal TLS. This is what one of its pods would serve. */
  private Optional<SSLContext> tlsOf(Pod pod) {
    String component = pod.getMetadata().getLabels().get(Keys.COMPONENT);
    var secret = new ObjectKey(STACK.namespace(), STACK.name() + "-" + component + "-internal-tls");
    JsonNode data = api.get(Resource.SECRET.path(secret)).json().path("data");
    Config files = Config.empty();
    files.setCaCertData(data.path("ca.crt").asText());
    files.setClientCertData(data.path("tls.crt").asText());
    files.setClientKeyData(data.path("tls.key").asText());
    files.setClientKeyAlgo("EC");
    try {
      return Optional.of(
          SSLUtils.sslContext(SSLUtils.keyManagers(files), SSLUtils.trustManagers(files)));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot read the Secret " + secret, e);
    }
  }

  private boolean isSettled(Resource kind) {
    return Fixtures.isSettled(api.get(kind.path(STACK)).json());
  }

  private void stopSimulations() {
    simulations.forEach(Runnable::run);
    simulations.clear();
  }

  /** The operator's requests so far that pass a test, except those for its Lease. */
  List<AuditLog.Request> requests(Predicate<AuditLog.Request> wanted) {
    return cluster.audit().requests().stream()
        .filter(it -> it.user().equals(TestCluster.OPERATOR) && !it.resource().equals("leases"))
        .filter(wanted)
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
    stopSimulations();
    cluster.close();
  }
}
