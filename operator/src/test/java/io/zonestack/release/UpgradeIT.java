package io.zonestack.release;

import static io.zonestack.release.UpgradeCluster.AUTOSCALED;
import static io.zonestack.release.UpgradeCluster.ROLLING;
import static io.zonestack.release.UpgradeCluster.SHRINKING;
import static io.zonestack.release.UpgradeCluster.STACKS;
import static io.zonestack.release.UpgradeCluster.WAITING;
import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.OperatorBuild.CURRENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.testing.Balancer;
import io.zonestack.testing.OperatorBuild;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Upgrades the released operator to today's in the middle of a rollout and two downscales. Each
 * deleted ingester stays terminating until the test lets it go, so every change of leader finds the
 * same work under way, however fast the machine is. All the while, an eviction must be refused.
 */
class UpgradeIT {
  /** Today's operator gets another default image, which no existing stack may pick up. */
  private static final String NEWER_IMAGE = "example.com/loki:99.0.0";

  private static OperatorBuild release;

  private final UpgradeCluster cluster = new UpgradeCluster();
  private final Balancer webhooks = new Balancer();
  private final GuardWatch guards = new GuardWatch(cluster.dev);
  private final List<OperatorProcess> started = new ArrayList<>();

  UpgradeIT() throws IOException {}

  @BeforeAll
  static void findRelease() {
    release = Release.find();
  }

  @AfterEach
  void stop() throws IOException {
    try (cluster;
        webhooks;
        guards) {
      started.forEach(OperatorProcess::kill);
    }
  }

  @Test
  void anUpgradeFinishesWhatIsUnderWayRestartsNothingElseAndLosesNothing() {
    release.install(cluster.dev);
    OperatorProcess released = start(release);
    cluster.createWorkloads();
    guards.start();
    Departures departures = new Departures(cluster.dev.client());
    cluster.beginChanges();
    Map<String, JsonNode> templates = cluster.podTemplates();

    // The released replica still leads, now under today's CRDs and RBAC.
    Map<String, JsonNode> stored = cluster.awaitStoredState();
    CURRENT.install(cluster.dev);
    OperatorProcess current = start(CURRENT);
    assertEachGuards(released, current);
    assertThat(cluster.storedState()).isEqualTo(stored);
    cluster.advance();

    // Today's replica leads, and the released one must read the ledgers that it writes.
    handOver(released, current, CURRENT);
    released = start(release);
    cluster.advance();
    assertEachGuards(released, current);

    // The released replica leads again, as it does after a rollback.
    handOver(current, released, release);
    current = start(CURRENT);
    cluster.advance();
    assertEachGuards(released, current);

    handOver(released, current, CURRENT);
    assertEachGuards(current);
    assertThat(cluster.ingesters(WAITING)).as("ingesters within the 12 hours").hasSize(5);
    cluster.finishChanges();

    eventually(() -> assertThat(departures.pods()).hasSameElementsAs(expectedDepartures()));
    assertThat(departures.pods()).doesNotHaveDuplicates();
    assertThat(departures.overlaps()).isEmpty();
    assertThat(cluster.podTemplates()).isEqualTo(templates);
    guards.assertNeverDropped();
    assertTheAutoscalersFinalizerIsHonoured();
    assertThat(started).allSatisfy(it -> assertThat(it.log()).doesNotContain("is forbidden"));
  }

  private OperatorProcess start(OperatorBuild build) {
    List<String> flags = new ArrayList<>(List.of("--webhook-url", webhooks.url()));
    if (build.equals(CURRENT)) {
      flags.addAll(List.of("--loki-image", NEWER_IMAGE));
    }
    OperatorProcess replica =
        OperatorProcess.start(build, cluster.dev, flags.toArray(String[]::new));
    started.add(replica);
    webhooks.ports.add(replica.webhookPort());
    return replica;
  }

  /** Stops the leader, lets the other replica reconcile everything, and compares what is stored. */
  private void handOver(OperatorProcess leader, OperatorProcess next, OperatorBuild nextBuild) {
    Map<String, JsonNode> stored = cluster.awaitStoredState();
    leader.close();
    next.awaitLeading();
    // Only today's replica knows a newer image, so the status shows which one wrote it last.
    for (String stack : STACKS) {
      eventually(
          () -> {
            JsonNode status = cluster.get(stack, "zonestack/logs").path("status");
            if (nextBuild.equals(CURRENT)) {
              assertThat(status.path("newerImage").asText()).isEqualTo(NEWER_IMAGE);
              assertThat(status.path("templateRevision").asInt()).isEqualTo(1);
            } else {
              assertThat(status.has("newerImage")).as("%s", status).isFalse();
            }
          });
    }
    cluster.reconcileAutoscaler();
    assertThat(cluster.storedState()).isEqualTo(stored);
  }

  /** Routes the webhooks to each replica in turn, and checks its answers to dry-run evictions. */
  private void assertEachGuards(OperatorProcess... replicas) {
    for (OperatorProcess replica : replicas) {
      webhooks.routeTo(List.of(replica.webhookPort()));
      for (String stack : List.of(ROLLING, SHRINKING)) {
        Pod down = cluster.terminating(stack).get(0);
        Pod elsewhere =
            cluster.ingesters(stack).stream()
                .filter(pod -> !Departures.zoneOf(pod).equals(Departures.zoneOf(down)))
                .findFirst()
                .orElseThrow();
        eventually(
            () ->
                assertThatThrownBy(() -> cluster.evictDryRun(elsewhere))
                    .hasMessageContainingAll("denied the request", down.getMetadata().getName()));
      }
      // A replica that could not read the ledger would refuse this one too.
      eventually(() -> cluster.evictDryRun(cluster.ingesters(WAITING).get(0)));
    }
    webhooks.routeTo(Stream.of(replicas).map(OperatorProcess::webhookPort).toList());
  }

  /** The release marked the targets and set the finalizer. Today's operator must undo both. */
  private void assertTheAutoscalersFinalizerIsHonoured() {
    String mark = "zonestack.io/autoscaler-members";
    assertThat(cluster.get(AUTOSCALED, "deployments").findValues(mark)).hasSize(2);
    cluster.kubectl(AUTOSCALED, "delete", "zoneautoscaler/web", "--timeout=2m");
    assertThat(cluster.get(AUTOSCALED, "deployments").findValues(mark)).isEmpty();
  }

  /** The ingesters that the rollout replaces and that the downscales remove, and no other pod. */
  private static List<String> expectedDepartures() {
    List<String> pods = new ArrayList<>();
    for (String zone : TestCluster.ZONES) {
      pods.add(ROLLING + "/logs-ingester-" + zone + "-0");
      pods.add(ROLLING + "/logs-ingester-" + zone + "-1");
      pods.add(WAITING + "/logs-ingester-" + zone + "-1");
    }
    for (int ordinal = 3; ordinal < 8; ordinal++) {
      pods.add(SHRINKING + "/logs-ingester-" + ordinal);
    }
    return pods;
  }
}
