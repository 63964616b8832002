package io.zonestack.autoscale;

import static io.zonestack.autoscale.TestNamespace.member;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.install.Installation;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members in the operator's own cluster, scaled by the real autoscaler controller. */
class ZoneAutoscalerIT {
  private static MetricsApi metrics;
  private static OperatorProcess operator;

  private final TestNamespace space = TestNamespace.fresh();

  @BeforeAll
  static void start() throws IOException {
    TestCluster.reset();
    metrics = new MetricsApi(TestCluster.get());
    operator = OperatorProcess.start("--no-webhooks");
  }

  @AfterEach
  void deleteAutoscalers() {
    space.kubectl("delete", "zoneautoscalers", "--all", "--timeout=2m");
  }

  @AfterAll
  static void stop() {
    operator.close();
    metrics.close();
  }

  @Test
  void unevenLoadGrowsAMemberPastItsFirstShareWithinTheMaximum() {
    space.deploy("a", 1);
    space.deploy("b", 1);
    space.deploy("c", 1);
    try (var maxima =
            new ValueHistory<>(
                space, HorizontalPodAutoscaler.class, h -> h.getSpec().getMaxReplicas());
        var replicas =
            new ValueHistory<>(space, Deployment.class, d -> d.getSpec().getReplicas())) {
      space.autoscale(3, 9, member("a"), member("b"), member("c"));
      space.awaitReady();
      assertThat(space.bounds()).isEqualTo(Map.of("web-a", "1-3", "web-b", "1-3", "web-c", "1-3"));
      assertThat(Cli.inCluster("wait", "zoneautoscaler/web", "-n", space.name()).exitCode())
          .isZero();

      metrics.load(space.name(), "web-a", 20);

      eventually(() -> assertThat(space.status().currentReplicas()).isEqualTo(9));
      assertThat(space.replicas("a")).isEqualTo(7);
      assertThat(space.bounds()).isEqualTo(Map.of("web-a", "1-7", "web-b", "1-1", "web-c", "1-1"));

      metrics.load(space.name(), "web-a", 1);
      metrics.load(space.name(), "web-b", 2);

      eventually(() -> assertThat(space.replicas("b")).isEqualTo(2));
      assertThat(maxima.totals()).contains(9).allMatch(total -> total <= 9);
      assertThat(replicas.totals()).contains(9).allMatch(total -> total <= 9);
    }
  }

  @Test
  void scalingGoesOnWithoutTheOperatorWhichThenWritesNothing() {
    space.deploy("a", 1);
    space.deploy("b", 1);
    space.autoscale(2, 6, member("a"), member("b"));
    space.awaitReady();
    eventually(() -> assertThat(space.status().desiredReplicas()).isEqualTo(2));

    operator.close();
    try {
      metrics.load(space.name(), "web-a", 2);
      eventually(() -> assertThat(space.replicas("a")).isEqualTo(2));
      metrics.load(space.name(), "web-a", 1);
      eventually(
          () ->
              assertThat(space.hpas())
                  .allMatch(hpa -> hpa.getStatus().getCurrentReplicas() == 1)
                  .allMatch(hpa -> hpa.getStatus().getDesiredReplicas() == 1));
    } finally {
      operator = OperatorProcess.launch(operatorKubeconfig(), Map.of(), "--no-webhooks");
    }

    assertThat(space.writesOverTwoRounds()).isEmpty();
  }

  @Test
  void theFinalizerAndTheSharesAreStoredBeforeAnyMemberIsWrittenTo() {
    space.deploy("a", 1);

    space.autoscale(1, 3, member("a"));

    space.awaitReady();
    assertThat(space.autoscaler().getFinalizers()).containsExactly("zonestack.io/autoscaler");
    assertThat(space.operatorRequests(0))
        .filteredOn(AuditLog.Request::isWrite)
        .filteredOn(request -> request.code() < 300 && !request.resource().equals("events"))
        .map(request -> request.resource() + "/" + request.subresource())
        .startsWith("zoneautoscalers/", "zoneautoscalers/status", "horizontalpodautoscalers/");
  }

  @Test
  void whatTheFirstReleaseStoredIsCleanedUpAndAnothersFinalizerStays() {
    space.deploy("a", 1);
    space.deploy("old", 1);
    operator.close();
    try {
      space.autoscale(1, 3, member("a"));
      // Release 0.1.0 wrote both with merge patches, so no server-side apply owns these fields.
      mergePatch("metadata: {finalizers: [zonestack.io/autoscaler, example.com/other]}");
      mergePatch("status: {members: [" + member("old") + "]}", "--subresource=status");
      space.kubectl("annotate", "deployment/web-old", "zonestack.io/autoscaler-members=old");
    } finally {
      operator = OperatorProcess.launch(operatorKubeconfig(), Map.of(), "--no-webhooks");
    }
    space.awaitReady();
    assertThat(space.verdicts()).containsOnlyKeys("a");
    assertThat(space.annotation("old")).isNull();

    space.kubectl("delete", "zas/web", "--wait=false");

    eventually(
        () -> assertThat(space.autoscaler().getFinalizers()).containsExactly("example.com/other"));
    assertThat(space.bounds()).isEmpty();
    assertThat(space.annotation("a")).isNull();
    assertThat(space.autoscaler().getSpec().members()).hasSize(1);
    mergePatch("metadata: {finalizers: []}");
  }

  @Test
  void aMemberThatCannotBeScheduledGivesUpItsRoom() {
    space.deploy("a", 1);
    space.deploy("lost", 3, "{topology.kubernetes.io/zone: gone}");

    space.autoscale(4, 8, member("a"), member("lost"));

    eventually(
        () -> {
          assertThat(space.bounds()).isEqualTo(Map.of("web-a", "3-7", "web-lost", "1-1"));
          assertThat(space.replicas("a")).isEqualTo(3);
          assertThat(space.replicas("lost")).isEqualTo(1);
          assertThat(space.verdicts()).containsEntry("lost", "Waiting Unschedulable");
        });
  }

  @Test
  void targetsAreSteeredAndThenLeftAsTheyAre() {
    space.deploy("a", 1);
    space.deploy("b", 2);
    space.deploy("c", 2);
    metrics.load(space.name(), "web-b", 2);

    space.autoscale(2, 4, member("a"), member("b"), member("c"));

    space.awaitReady();
    assertThat(space.bounds()).isEqualTo(Map.of("web-a", "1-2", "web-b", "1-2"));
    assertThat(space.verdicts()).containsEntry("c", "Succeeded NoShare");
    assertThat(space.replicas("a")).isEqualTo(1);
    assertThat(space.replicas("c")).isZero();
    assertThat(space.annotation("a")).isEqualTo(space.annotation("c")).isEqualTo("a,b");
    assertThat(space.autoscaler().getSpec().members()).hasSize(3);

    space.autoscale(2, 4, member("b"), member("c"));

    space.awaitReady();
    assertThat(space.bounds()).containsOnlyKeys("web-b", "web-c");
    assertThat(space.replicas("c")).as("brought up from zero").isEqualTo(1);
    assertThat(space.annotation("a")).isNull();
    assertThat(space.annotation("b")).isEqualTo("b,c");

    space.kubectl("delete", "zoneautoscaler", "web", "--timeout=2m");

    assertThat(space.bounds()).isEmpty();
    Map.of("a", 1, "b", 2, "c", 1)
        .forEach(
            (member, replicas) -> {
              assertThat(space.annotation(member)).isNull();
              assertThat(space.replicas(member)).isEqualTo(replicas);
            });
  }

  @Test
  void aMemberCanBeRenamedOrPointedElsewhere() {
    space.deploy("a", 1);
    space.deploy("b", 1);
    space.autoscale(1, 4, member("a"));
    space.awaitReady();

    space.autoscale(1, 4, member("z", "apps/v1", "Deployment", "web-a"));
    space.awaitReady();
    assertThat(space.bounds()).isEqualTo(Map.of("web-z", "1-4"));
    assertThat(space.annotation("a")).isEqualTo("z");

    space.autoscale(1, 4, member("z", "apps/v1", "Deployment", "web-b"));
    space.awaitReady();
    assertThat(space.hpas().get(0).getSpec().getScaleTargetRef().getName()).isEqualTo("web-b");
    assertThat(space.annotation("a")).isNull();
    assertThat(space.annotation("b")).isEqualTo("z");
  }

  @Test
  void unusableTargetsAreReportedGetNoShareAndAreNotTouched() {
    space.deploy("a", 1);
    space.deploy("held", 2);
    space.deploy("taken", 2);
    space.apply(foreignAutoscaler("theirs", "web-held"));
    space.apply(foreignAutoscaler("web-taken", "another"));

    space.autoscale(
        1,
        20,
        member("a"),
        member("late"),
        member("held"),
        member("taken"),
        member("twin", "apps/v1", "Deployment", "web-a"),
        member("plain", "v1", "ConfigMap", "kube-root-ca.crt"),
        member("global", "v1", "Namespace", "kube-system"),
        member("typo", "apps/v1", "Deploymnet", "web-a"));

    eventually(
        () ->
            assertThat(space.verdicts())
                .isEqualTo(
                    Map.of(
                        "a", "Succeeded Configured",
                        "late", "Waiting TargetNotFound",
                        "held", "Failed TargetHeld",
                        "taken", "Failed NameTaken",
                        "twin", "Failed DuplicateTarget",
                        "plain", "Failed NotScalable",
                        "global", "Failed NotScalable",
                        "typo", "Waiting UnknownKind")));
    assertThat(space.conditions()).containsExactly("Degraded");
    Cli status = Cli.inCluster("status", "zoneautoscaler/web", "-n", space.name());
    assertThat(status.exitCode()).isEqualTo(1);
    assertThat(status.out()).contains("1-20", "theirs");
    assertThat(space.bounds())
        .isEqualTo(Map.of("web-a", "1-20", "theirs", "2-2", "web-taken", "2-2"));
    assertThat(space.annotation("a")).isEqualTo("a");
    assertThat(space.annotation("held")).isNull();
    assertThat(space.replicas("taken")).isEqualTo(2);

    space.deploy("late", 0);
    space.kubectl("delete", "hpa", "theirs");

    eventually(() -> assertThat(space.annotation("held")).isEqualTo("a,late,held"));
    eventually(() -> assertThat(space.replicas("late")).isEqualTo(1));
  }

  @Test
  void handEditsAreUndoneAndBadMetricsChangeNothing() {
    space.deploy("a", 1);
    space.deploy("b", 1);
    space.autoscale(2, 6, member("a"), member("b"));
    space.awaitReady();
    var specs = space.hpas().stream().map(HorizontalPodAutoscaler::getSpec).toList();

    space.kubectl(
        "patch",
        "hpa",
        "web-a",
        "--type=merge",
        "-p",
        "{\"spec\":{\"maxReplicas\":50,\"metrics\":[]}}");
    space.kubectl("delete", "hpa", "web-b", "--wait=false");

    eventually(
        () -> assertThat(space.hpas()).map(HorizontalPodAutoscaler::getSpec).isEqualTo(specs));

    String cpu = "[{type: Resource, resource: {name: cpu, target: {type: Utilization%s}}}]";
    space.apply(TestNamespace.autoscalerYaml(2, 6, cpu.formatted(""), member("a"), member("b")));

    eventually(() -> assertThat(space.verdicts()).containsEntry("a", "Failed Invalid"));
    assertThat(space.hpas()).map(HorizontalPodAutoscaler::getSpec).isEqualTo(specs);

    String beyondInt = cpu.formatted(", averageUtilization: 99999999999999");
    space.apply(TestNamespace.autoscalerYaml(2, 6, beyondInt, member("a"), member("b")));

    eventually(() -> assertThat(space.verdicts()).containsOnlyKeys("a", "b"));

    space.autoscale(2, 6, member("a"), member("b"));
    space.awaitReady();
  }

  @Test
  void theApiServerRefusesABadSpec() {
    Map.of(
            TestNamespace.autoscalerYaml(5, 4, "[]", member("a")),
            "minReplicas must not be greater than maxReplicas",
            TestNamespace.autoscalerYaml(1, Integer.MAX_VALUE, "[]", member("a")),
            "spec.maxReplicas",
            TestNamespace.autoscalerYaml(1, 4, "[]"),
            "spec.members",
            TestNamespace.autoscalerYaml(1, 4, "[]", member("a"), member("a")),
            "each member needs a name of its own",
            TestNamespace.autoscalerYaml(1, 4, "[]", member("a", "apps/v1", "Deployment", "../x")),
            "scaleTargetRef.name",
            TestNamespace.autoscalerYaml(1, 4, "[{typ: Pods}]", member("a")),
            "unknown field")
        .forEach(
            (yaml, message) ->
                assertThat(
                        space
                            .cluster()
                            .kubectlWithInput(yaml, "apply", "-n", space.name(), "-f", "-")
                            .err())
                    .contains(message));
  }

  @Test
  void anyKindWithScaleIsSteeredOnceTheOperatorMay() {
    space.apply(
        """
        apiVersion: v1
        kind: ReplicationController
        metadata: {name: web}
        spec:
          replicas: 0
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}
        """);
    space.autoscale(2, 4, member("a", "v1", "ReplicationController", "web"));
    eventually(() -> assertThat(space.verdicts()).containsEntry("a", "Failed Forbidden"));
    assertThat(space.bounds()).isEmpty();

    String resources = "--resource=replicationcontrollers,replicationcontrollers/scale";
    String account = "--serviceaccount=" + TestCluster.HOME + ":" + Installation.NAME;
    space.kubectl("create", "role", "steer", "--verb=get,patch", resources);
    space.kubectl("create", "rolebinding", "steer", "--role=steer", account);

    space.awaitReady();
    assertThat(space.kubectl("get", "rc/web", "-o=jsonpath={.spec.replicas}")).isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(ints = {2_000, 30_000})
  void tooManyMetricsAreRefusedAndChangeNoMember(int count) {
    space.deploy("a", 1);
    space.autoscale(1, 3, member("a"));
    space.awaitReady();
    String many = String.join(",", Collections.nCopies(count, "{\"type\":\"a\"}"));
    String patch = "{\"spec\": {\"maxReplicas\": 5, \"metrics\": [" + many + "]}}";
    String[] arguments = {
      "-n", space.name(), "patch", "zas/web", "--type=merge", "--patch-file=/dev/stdin"
    };

    TestCluster.get().kubectlWithInput(patch, arguments).orThrow();

    eventually(() -> assertThat(space.conditions()).containsExactly("Degraded"));
    assertThat(space.status().conditions().get(0).getMessage()).contains("spec.metrics", "16 KiB");
    assertThat(space.bounds()).isEqualTo(Map.of("web-a", "1-3"));

    space.autoscale(1, 4, member("a"));
    eventually(() -> assertThat(space.bounds()).isEqualTo(Map.of("web-a", "1-4")));

    TestCluster.get().kubectlWithInput(patch, arguments).orThrow();
    space.kubectl("delete", "zas/web", "--timeout=2m");
    assertThat(space.bounds()).isEmpty();
    assertThat(space.annotation("a")).isNull();
  }

  private void mergePatch(String yaml, String... flags) {
    Stream<String> patch =
        Stream.of("patch", "zas/web", "--type=merge", "--field-manager=zonestack", "-p", yaml);
    space.kubectl(Stream.concat(patch, Stream.of(flags)).toArray(String[]::new));
  }

  private static Path operatorKubeconfig() {
    return TestCluster.get().kubeconfigFor(TestCluster.HOME, Installation.NAME);
  }

  private static String foreignAutoscaler(String name, String target) {
    return """
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: %s}
        spec:
          minReplicas: 2
          maxReplicas: 2
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}
        """
        .formatted(name, target);
  }
}
