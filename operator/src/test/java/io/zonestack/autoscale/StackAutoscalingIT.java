package io.zonestack.autoscale;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A stack under the real autoscaler controller, with the guards on. */
class StackAutoscalingIT {
  private static final List<String> SETS =
      TestCluster.ZONES.stream().map(zone -> "logs-ingester-" + zone).toList();

  private static MetricsApi metrics;
  private static SimulatedIngesters ingesters;
  private static OperatorProcess operator;

  private final TestNamespace space = TestNamespace.fresh();

  @BeforeAll
  static void start() throws IOException {
    TestCluster.reset();
    metrics = new MetricsApi(TestCluster.get());
    ingesters = new SimulatedIngesters(TestCluster.get().kubelets());
    operator = OperatorProcess.start();
  }

  @AfterEach
  void deleteStack() {
    space.kubectl("delete", "zonestacks,zoneautoscalers,deployments,statefulsets", "--all");
  }

  @AfterAll
  static void stop() {
    operator.close();
    ingesters.close();
    metrics.close();
  }

  @Test
  void theAutoscalerShrinksIngestersOneZoneAtATimeWithNoConflict() {
    metrics.load(space.name(), "logs-ingester", 5);
    applyStack(autoscaled(3, 6), "{}");
    awaitIngesters(2);
    assertThat(space.bounds())
        .containsOnlyKeys(SETS)
        .allSatisfy((set, b) -> assertThat(b).isEqualTo("1-2"));
    int mark = space.cluster().audit().requests().size();

    try (var slow =
            space
                .cluster()
                .kubelets()
                .delayTermination(Kubelets.in(space.name()), Duration.ofSeconds(1));
        var leaving =
            new ValueHistory<>(space, Pod.class, pod -> pod.isMarkedForDeletion() ? 1 : 0)) {
      metrics.load(space.name(), "logs-ingester", 0);
      awaitIngesters(1);

      eventually(
          () ->
              assertThat(leaving.states().stream().map(StackAutoscalingIT::marked).distinct())
                  .containsExactlyInAnyOrder(
                      Set.of(),
                      Set.of(SETS.get(0) + "-1"),
                      Set.of(SETS.get(1) + "-1"),
                      Set.of(SETS.get(2) + "-1")));
    }
    List<Integer> answers =
        space.cluster().audit().requests().stream()
            .skip(mark)
            .filter(r -> r.user().equals(AuditLog.CONTROLLERS) && r.subresource().equals("scale"))
            .map(AuditLog.Request::code)
            .toList();
    assertThat(answers).doesNotContain(409).filteredOn(code -> code == 200).hasSize(3);
    assertThat(answers).as("the guard made zones wait").anyMatch(code -> code >= 400);
  }

  @Test
  void kubectlScalesAStackAndSwitchingAutoscalingCausesNoDip() {
    applyStack("{replicas: 3}", "{replicas: 3}");
    awaitIngesters(1);

    space.kubectl("scale", "zonestack", "logs", "--replicas=6");

    awaitIngesters(2);
    assertThat(space.kubectl("get", "zonestack/logs", "--subresource=scale", "-o=yaml"))
        .contains("status:\n  replicas: 6", "app.kubernetes.io/component=ingester");

    try (var sets = new ValueHistory<>(space, StatefulSet.class, s -> s.getSpec().getReplicas());
        var deployments =
            new ValueHistory<>(space, Deployment.class, d -> d.getSpec().getReplicas())) {
      metrics.load(space.name(), "logs-ingester", 2);
      metrics.load(space.name(), "logs-querier", 4);
      applyStack(autoscaled(3, 9), autoscaled(1, 9));
      eventually(() -> assertThat(space.bounds()).hasSize(4).containsEntry("logs-querier", "1-9"));
      eventually(() -> assertThat(last(deployments)).containsEntry("logs-querier", 4));

      // A new pod label makes the stack controller write the autoscaled workload.
      applyStack(autoscaled(3, 12), autoscaled(1, 9).replaceFirst("\\{", "{podLabels: {a: b}, "));
      eventually(() -> assertThat(space.bounds()).containsEntry(SETS.get(0), "1-4"));
      awaitIngesters(2);

      applyStack("{}", "{}");
      eventually(() -> assertThat(space.bounds()).isEmpty());
      awaitIngesters(2);

      applyStack("{replicas: 6}", "{replicas: 5}");
      eventually(() -> assertThat(last(deployments)).containsEntry("logs-querier", 5));
      awaitIngesters(2);

      assertThat(steps(deployments, "logs-querier")).isSorted().startsWith(3);
      SETS.forEach(set -> assertThat(steps(sets, set)).containsOnly(2));
    }

    space.kubectl("scale", "zonestack", "logs", "--replicas=3");

    awaitIngesters(1);
  }

  @Test
  void aSetThatIsMadeAnewIsAsLargeAsThoseThatAutoscalingLeft() {
    metrics.load(space.name(), "logs-ingester", 5);
    applyStack(autoscaled(3, 6), "{}");
    awaitIngesters(2);
    applyStack("{}", "{}");
    eventually(() -> assertThat(space.bounds()).isEmpty());
    awaitIngesters(2);

    TestCluster.deleteUntilReplaced(space.name(), "statefulset/" + SETS.get(0), "foreground");

    awaitIngesters(2);
  }

  private void applyStack(String ingester, String querier) {
    space.apply(
        TestStack.SECRET
            + "---\n"
            + TestStack.withoutRegion(TestStack.PINNED).replace("{replicas: 3}", ingester)
            + """
                querier: %s
              rollout: {minTimeBetweenZoneDownscales: 1s}
            """
                .formatted(querier));
  }

  private static String autoscaled(int min, int max) {
    return "{autoscaling: {minReplicas: %d, maxReplicas: %d, metrics: %s}}"
        .formatted(min, max, MetricsApi.METRICS);
  }

  private void awaitIngesters(int perZone) {
    var sets = space.cluster().client().apps().statefulSets().inNamespace(space.name());
    eventually(
        () ->
            assertThat(SETS)
                .map(name -> sets.withName(name).get())
                .allMatch(set -> set.getSpec().getReplicas() == perZone)
                .allMatch(set -> set.getStatus().getReplicas() == perZone));
    Cli wait = Cli.inCluster("wait", "logs", "-n", space.name(), "--timeout=2m");
    assertThat(wait.exitCode()).as(wait.toString()).isZero();
  }

  private static Set<String> marked(Map<String, Integer> state) {
    return state.keySet().stream().filter(pod -> state.get(pod) == 1).collect(Collectors.toSet());
  }

  private static Map<String, Integer> last(ValueHistory<?> history) {
    List<Map<String, Integer>> states = history.states();
    return states.get(states.size() - 1);
  }

  private static List<Integer> steps(ValueHistory<?> history, String name) {
    return history.states().stream()
        .filter(s -> s.containsKey(name))
        .map(s -> s.get(name))
        .toList();
  }
}
