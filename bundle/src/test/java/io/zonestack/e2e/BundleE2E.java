package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static io.zonestack.e2e.Cluster.HOME;
import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The operator in the cluster, from its image, with the bundle's Deployment and RBAC. */
@ExtendWith(Evidence.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BundleE2E {
  private static final String PROBES = "e2e-probes";

  private final List<Runnable> afterTest = new ArrayList<>();
  private final List<Runnable> afterAll = new ArrayList<>();
  private final List<String> zones = List.copyOf(Cluster.nodesByZone().keySet());

  @BeforeAll
  void install() throws IOException {
    Cluster.requireUnused(3);
    BundleInstall bundle = new BundleInstall();
    afterAll.add(() -> Cluster.deleteNamespace(PROBES));
    afterAll.add(bundle::uninstall);
    bundle.install();
    Cluster.createNamespace(PROBES);
    kubectl("label namespace " + PROBES + " zonestack.io/zone-aware=enabled");
  }

  @AfterEach
  void cleanUp() {
    afterTest.forEach(Runnable::run);
    afterTest.clear();
  }

  @AfterAll
  void uninstall() {
    afterAll.forEach(Runnable::run);
    await("no webhook configuration").until(Cluster::webhookConfigurations, String::isEmpty);
  }

  @Test
  @Order(1)
  void twoReplicasRunInTwoZones() {
    assertThat(Cluster.operatorPods().stream().map(Cluster::zoneOf).distinct()).hasSize(2);
  }

  @Test
  @Order(2)
  void aContainerPrintsItsZoneAtItsFirstStart() {
    await("the binding webhook, behind the Service")
        .untilAsserted(
            () ->
                assertThat(kubectl("get mutatingwebhookconfiguration/zonestack -o yaml"))
                    .contains("name: zonestack-webhook"));
    // A new JVM may miss its first call's deadline, and the webhook fails open.
    int[] attempt = {0};
    await("a pod labelled at binding")
        .until(
            () -> {
              new Probe(PROBES, "warm-" + attempt[0]++).gated(zones.get(0)).output();
              return labelledAtBinding() > 0;
            });
    for (String zone : zones) {
      assertThat(new Probe(PROBES, "first-" + zones.indexOf(zone)).ungated(zone).output())
          .isEqualTo("zone=" + zone);
    }
  }

  @Test
  @Order(3)
  void withTheOperatorStoppedAGatedPodWaitsAndAStrangerStarts() {
    String zone = zones.get(1);
    afterTest.add(() -> Cluster.scaleOperator(2));
    Cluster.scaleOperator(0);

    Probe gated = new Probe(PROBES, "gated").gated(zone);
    assertThat(new Probe(PROBES, "stranger").stranger(zone).output()).isEqualTo("zone=");
    await("the gate")
        .untilAsserted(
            () -> {
              var waiting = gated.read().getStatus().getContainerStatuses().get(0).getState();
              assertThat(waiting.getWaiting().getMessage()).contains("missing value for");
            });

    Cluster.scaleOperator(2);
    assertThat(gated.output()).isEqualTo("zone=" + zone);
    assertOperatorUntroubled();
  }

  @Test
  @Order(4)
  @EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
  void spreadIngestersOutliveAZoneAndFlushBeforeTheyAreDeleted() throws IOException {
    LiveStack stack = stack("e2e-spread");
    stack.startSpread();
    try (SteadyPushes pushes = new SteadyPushes(new Loki(stack.namespace()))) {
      pushes.assertNothingLost("at the start");
      killZone(stack, pushes);
      stack.flushDeleteAndRestart();
      pushes.assertNothingLost("in a new stack on the same bucket");
    }
    assertOperatorUntroubled();
  }

  @Test
  @Order(5)
  @EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
  void pinnedIngestersOutliveAZoneARolloutADrainAndADownscale() {
    LiveStack stack = stack("e2e-pinned");
    stack.startPinned();
    try (SteadyPushes pushes = new SteadyPushes(new Loki(stack.namespace()))) {
      pushes.assertNothingLost("at the start");
      killZone(stack, pushes);
      rollOut(stack, pushes);
      drain(stack, pushes);
      downscale(stack, pushes);
    }
    assertOperatorUntroubled();
  }

  @Test
  @Order(6)
  @EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
  void aRolloutOfEveryComponentAndADrainFailNoRequest() throws IOException {
    LiveStack stack = stack("e2e-restarts");
    stack.startRedundant();
    DirectClient client = new DirectClient(stack);
    client.assertNoFailure("at the start");

    Set<String> old = Set.copyOf(stack.podIds().values());
    // Every pod mounts the configuration. Without the test's own, they have Loki's usual waits.
    stack.edit("{\"config\": null}");
    await("no old pod").until(() -> Collections.disjoint(stack.podIds().values(), old));
    stack.awaitRedundant();
    client.assertNoFailure("after a rollout");

    // A component's two pods are in two zones, so draining both of these evicts one of each.
    for (String zone : zones) {
      if (!zone.equals(client.zone)) {
        cordon(zone);
        kubectl("drain --delete-emptydir-data --ignore-daemonsets --timeout 5m " + nodesOf(zone));
        client.assertNoFailure("with " + zone + " drained");
        uncordon(zone);
        stack.awaitRedundant();
      }
    }
    client.assertNoFailure("after the drains");
    assertOperatorUntroubled();
  }

  @Test
  @Order(7)
  @EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
  void aTypoAndAWrongKeyStopAtTheCanary() throws IOException {
    LiveStack stack = stack("e2e-canary");
    stack.startRedundant();
    DirectClient client = new DirectClient(stack);
    Map<String, String> others = new HashMap<>(stack.podIds());
    assertThat(others.remove("logs-compactor-0")).isNotNull();

    stack.edit("{\"config\": {\"querier\": {\"max_concurent\": 8}}}");
    awaitFailedCanary(stack, "field max_concurent not found");
    client.assertNoFailure("with a typo");
    stack.edit("{\"config\": {\"querier\": null}}");
    stack.awaitRedundant();
    assertThat(stack.podIds()).containsAllEntriesOf(others);

    stack.breakKey();
    awaitFailedCanary(stack, "signature we calculated does not match");
    client.assertNoFailure("with a wrong key");
    stack.mendKey();
    stack.awaitRedundant();
    assertThat(stack.podIds()).containsAllEntriesOf(others);

    assertThat(stack.condition("Degraded")).startsWith("False");
    client.assertNoFailure("after both reverts");
    assertOperatorUntroubled();
  }

  /** Loki's pods never start here, and the gateway needs none to refuse a caller. */
  @Test
  @Order(8)
  void theImagesGatewayReviewsTokensAndRefuses(@TempDir Path folder) {
    LiveGateway gateway = new LiveGateway(new LiveStack("netobserv"), folder);
    gateway.stack().applyWithoutLoki();
    afterTest.add(gateway::delete);
    gateway.prepare();
    gateway.stack().edit("\n" + LiveGateway.SPEC);
    Pod pod = await("a gateway").until(gateway::pods, pods -> !pods.isEmpty()).get(0);

    String path = "/audit/loki/api/v1/labels";
    await("a review of a made-up token")
        .untilAsserted(() -> assertThat(gateway.call(pod, "made-up", path)).endsWith("401"));
    assertThat(gateway.call(pod, gateway.token("developer"), path)).endsWith("403");
  }

  private static void awaitFailedCanary(LiveStack stack, String lokiError) {
    await("the canary's failure")
        .untilAsserted(
            () ->
                assertThat(stack.condition("Degraded"))
                    .startsWith("True CanaryFailed")
                    .contains(lokiError));
    System.out.println(stack.namespace() + ": Degraded " + stack.condition("Degraded"));
  }

  private void killZone(LiveStack stack, SteadyPushes pushes) {
    List<Pod> all = stack.ingesters();
    String zone = zones.get(0);
    cordon(zone);
    for (Pod pod : all) {
      if (Cluster.zoneOf(pod).equals(zone)) {
        kubectl("delete --force -n " + stack.namespace() + " pod/" + pod.getMetadata().getName());
      }
    }
    pushes.assertNothingLost("with a zone killed");
    assertThat(stack.ingesters().stream().filter(Cluster::isUp).count())
        .isEqualTo(all.size() / 3 * 2);
    uncordon(zone);
    stack.awaitSettled(all.size());
    pushes.assertNothingLost("with that zone back");
  }

  private void rollOut(LiveStack stack, SteadyPushes pushes) {
    try (ZonesDown down = new ZonesDown(stack, false)) {
      stack.editIngesters("{\"podLabels\": {\"rolled\": \"yes\"}}");
      await("six new pods").until(() -> Cluster.pods(stack.namespace(), "rolled").size() == 6);
      stack.awaitSettled(6);
      assertThat(down.seen()).isEqualTo(eachZoneAlone());
    }
    pushes.assertNothingLost("after a rollout");
  }

  /**
   * Evicts only the ingesters, since the other components have one replica and may own a volume.
   */
  private void drain(LiveStack stack, SteadyPushes pushes) {
    String drain = "drain --delete-emptydir-data --pod-selector " + LiveStack.INGESTERS;
    String zone = zones.get(1);
    try (ZonesDown down = new ZonesDown(stack, false)) {
      cordon(zone);
      kubectl(drain + " --timeout 5m " + nodesOf(zone));
      pushes.assertNothingLost("with a zone drained");

      cordon(zones.get(2));
      String second = drain + " --timeout 3s " + nodesOf(zones.get(2));
      await("a refusal to drain a second zone")
          .untilAsserted(
              () ->
                  assertThat(Cluster.tryKubectl("", second).err())
                      .contains("denied the request", zone));
      uncordon(zones.get(2));

      uncordon(zone);
      stack.awaitSettled(6);
      assertThat(down.seen()).containsExactly(Set.of(zone));
    }
    pushes.assertNothingLost("after a drain");
  }

  private void downscale(LiveStack stack, SteadyPushes pushes) {
    String claims = "get persistentvolumeclaims -o name -n " + stack.namespace();
    String before = kubectl(claims);
    try (ZonesDown down = new ZonesDown(stack, true)) {
      stack.editIngesters("{\"replicas\": 3}");
      stack.awaitSettled(3);
      assertThat(down.seen()).isEqualTo(eachZoneAlone());
    }
    pushes.assertNothingLost("after a downscale from 6 to 3");
    assertThat(kubectl(claims)).isEqualTo(before);
  }

  private Set<Set<String>> eachZoneAlone() {
    return zones.stream().map(Set::of).collect(Collectors.toSet());
  }

  private LiveStack stack(String namespace) {
    LiveStack stack = new LiveStack(namespace);
    afterTest.add(stack::delete);
    return stack;
  }

  private void cordon(String zone) {
    afterTest.add(() -> uncordon(zone));
    kubectl("cordon " + nodesOf(zone));
  }

  private static void uncordon(String zone) {
    kubectl("uncordon " + nodesOf(zone));
  }

  private static String nodesOf(String zone) {
    return "-l " + Cluster.ZONE_KEY + "=" + zone;
  }

  /**
   * Checks that no operator pod was restarted, by its memory limit or a probe, or lacked a right.
   */
  private static void assertOperatorUntroubled() {
    for (Pod pod : Cluster.operatorPods()) {
      assertThat(pod.getStatus().getContainerStatuses().get(0).getRestartCount()).isZero();
      assertThat(kubectl("logs -n " + HOME + " " + pod.getMetadata().getName()).lines())
          .noneMatch(line -> line.contains("is forbidden"));
    }
  }

  private static double labelledAtBinding() {
    String metrics = "/api/v1/namespaces/" + HOME + "/pods/%s:8080/proxy/metrics";
    return Cluster.operatorPods().stream()
        .flatMap(pod -> CLIENT.raw(metrics.formatted(pod.getMetadata().getName())).lines())
        .filter(line -> line.startsWith("zonestack_pods_labelled_total{layer=\"binding\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}
