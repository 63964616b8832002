package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.await;
import static io.zonestack.e2e.Cluster.kubectl;
import static io.zonestack.e2e.Cluster.lab;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.bundle.Run;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Loses, replaces and recovers zones under a client that never retries. Each stack starts in zones
 * a, b and c of a lab with four. The client and MinIO are in zone a.
 */
@EnabledIf("labHasLokiAndFourZones")
@ExtendWith(Evidence.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ZoneChangesE2E {
  private static final List<String> ABC = List.of("lab-a", "lab-b", "lab-c");
  private static final List<String> ABD = List.of("lab-a", "lab-b", "lab-d");
  private static final Duration RESYNC = Duration.ofSeconds(Long.getLong("e2e.resync", 300));

  /** The longest of the waits that come from Loki's own periods. */
  private static final Duration LONG_WAIT = Duration.ofMinutes(40);

  private final Deque<Runnable> afterTest = new ArrayDeque<>();
  private final Deque<Runnable> afterAll = new ArrayDeque<>();

  private record Scenario(LiveStack stack, DirectClient client, ReadBacks readBacks) {}

  static boolean labHasLokiAndFourZones() {
    return System.getProperty("e2e.lab") != null
        && System.getProperty("e2e.image.loki") != null
        && Cluster.nodesByZone().size() == 4;
  }

  @BeforeAll
  void install() throws IOException {
    Cluster.requireUnused(4);
    BundleInstall bundle = new BundleInstall();
    afterAll.push(bundle::uninstall);
    bundle.install();
  }

  @AfterEach
  void cleanUp() {
    while (!afterTest.isEmpty()) {
      afterTest.pop().run();
    }
  }

  @AfterAll
  void uninstall() {
    afterAll.forEach(Runnable::run);
  }

  @Test
  @Order(1)
  void aCutZoneFailsNoRequestFromAnother() {
    Scenario run = start("e2e-cut", ABC);
    for (String node : List.of("node-c", "node-b")) {
      afterTest.push(() -> lab("--restore", node));
      Instant cut = Instant.now();
      lab("--cut", node);
      await("Kubernetes to notice")
          .until(
              () -> run.stack().podsOn(node),
              pods -> pods.size() >= 5 && pods.stream().noneMatch(Cluster::isUp));
      await("the ring to notice")
          .until(
              new Loki(run.stack().namespace())::ring,
              ring -> ring.values().stream().anyMatch(entry -> !entry.startsWith("ACTIVE")));
      assertThat(run.client().failures("with " + node + " cut for " + since(cut))).isEmpty();

      lab("--restore", node);
      await("its pods").until(() -> run.stack().podsOn(node).stream().allMatch(Cluster::isUp));
      run.stack().awaitSettled(3);
      assertThat(run.readBacks().awaitTenWhole(LONG_WAIT)).isZero();
      assertThat(run.client().failures("with " + node + " back")).isEmpty();
    }
  }

  @Test
  @Order(2)
  void replacingALiveZoneFailsNoPush() {
    moveIngesters(start("e2e-replace", ABC), ABD, "data-logs-ingester-lab-c-0");
  }

  @Test
  @Order(3)
  void goingFromSpreadToPinnedFailsNoPush() {
    moveIngesters(start("e2e-pin", List.of()), ABC, "data-logs-ingester-0");
  }

  /** The rollout leaves lines with two copies, of which zone c has one. No test can follow this. */
  @Test
  @Order(4)
  void aZoneThatIsDestroyedAfterARolloutIsRecoveredWithEveryLine() {
    Scenario run = start("e2e-recover", ABC);
    String namespace = run.stack().namespace();
    run.stack().editIngesters("{podLabels: {rolled: 'yes'}}");
    await("three new pods")
        .atMost(LONG_WAIT)
        .until(() -> Cluster.pods(namespace, "rolled").size() == 3);
    run.stack().awaitSettled(3);

    Instant destroyed = Instant.now();
    lab("--destroy", "node-c");
    kubectl("delete node node-c");
    run.stack().pinTo(ABD);
    // The command refuses, with exit code 1, until the ring has given up on the old ingester.
    Run recovery =
        await("recover to go ahead")
            .pollInterval(Duration.ofSeconds(10))
            .atMost(LONG_WAIT)
            .until(() -> recover(namespace), attempt -> attempt.exit() != 1);
    assertThat(recovery.exit()).isZero();
    awaitPinnedTo(run.stack(), ABD);

    List<String> failures = run.client().failures("Ready " + since(destroyed) + " after the loss");
    assertThat(run.readBacks().awaitTenWhole(LONG_WAIT)).isZero();
    assertThat(failures).noneMatch(failure -> failure.startsWith("push"));
  }

  private static void moveIngesters(Scenario run, List<String> values, String oldClaim) {
    Instant edited = Instant.now();
    run.stack().pinTo(values);
    awaitPinnedTo(run.stack(), values);
    String when = "Ready " + since(edited) + " after the edit";
    assertThat(kubectl("get pvc/" + oldClaim + " -n " + run.stack().namespace())).contains("Bound");
    run.readBacks().awaitTenWhole(RESYNC.plusMinutes(3));
    assertThat(run.client().failures(when)).noneMatch(failure -> failure.startsWith("push"));
  }

  /** Waits as a user would. By then, only the StatefulSets of these zones may be left. */
  private static void awaitPinnedTo(LiveStack stack, List<String> values) {
    String namespace = " -n " + stack.namespace();
    await("Ready")
        .atMost(LONG_WAIT)
        .until(
            () ->
                Cluster.tryKubectl(
                            "",
                            "wait zonestack/logs --for condition=Ready --timeout 5m" + namespace)
                        .exit()
                    == 0);
    assertThat(kubectl("get statefulsets -o name -l " + LiveStack.INGESTERS + namespace).lines())
        .isEqualTo(values.stream().map(zone -> "statefulset.apps/logs-ingester-" + zone).toList());
    stack.awaitSettled(3);
  }

  private Scenario start(String namespace, List<String> values) {
    LiveStack stack = new LiveStack(namespace);
    afterTest.push(stack::delete);
    kubectl("cordon node-d");
    stack.startWithDefaults(values, RESYNC);
    kubectl("uncordon node-d");
    DirectClient client = DirectClient.withOverlappingQueries(stack);
    assertThat(client.failures("at the start")).isEmpty();
    // The API server's proxy to a Service ignores zones, so read from the client's own frontend.
    String frontend =
        stack.podsOn("node-a").stream()
            .map(pod -> pod.getMetadata().getName())
            .filter(name -> name.startsWith("logs-query-frontend"))
            .findFirst()
            .orElseThrow();
    ReadBacks readBacks = new ReadBacks(client, new Loki(namespace, "pods/" + frontend));
    afterTest.push(readBacks::close);
    return new Scenario(stack, client, readBacks);
  }

  private static Run recover(String namespace) {
    Run run =
        Run.of(Cluster.zonestack("recover logs --zone lab-c --yes -n " + namespace), "", LONG_WAIT);
    System.out.printf("%s: recover exits %d:%n%s%s", namespace, run.exit(), run.out(), run.err());
    return run;
  }

  private static String since(Instant then) {
    return Duration.between(then, Instant.now()).toSeconds() + " s";
  }
}
