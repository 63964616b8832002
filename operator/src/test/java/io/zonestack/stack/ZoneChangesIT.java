package io.zonestack.stack;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.kube.Kind;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import io.zonestack.testing.WithStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Edits of a live stack's zones, with the operator killed along the way. */
class ZoneChangesIT extends WithStack {
  private static final String NO_WAIT =
      "  rollout: {minTimeBetweenZoneDownscales: 0s}\n  config: {storage_config: {tsdb_shipper: {resync_interval: 5s}}}\n";
  private static final String PINNED = TestStack.withoutRegion(TestStack.PINNED) + NO_WAIT;
  private static final String REPLACED = PINNED.replace("eu-1c", "eu-1d");

  @TempDir Path directory;

  private void crashOperator() {
    operator.kill();
    cluster.kubectl("delete", "lease", "zonestack", "-n", TestCluster.HOME).orThrow();
    operator = OperatorProcess.start().awaitLeading();
  }

  private Predicate<Pod> pods(String prefix) {
    return Kubelets.in(stack.namespace).and(pod -> pod.getMetadata().getName().startsWith(prefix));
  }

  private List<String> ingesterSets() {
    return stack.names(Kind.STATEFUL_SET).stream().filter(set -> set.contains("ingester")).toList();
  }

  private String diff(String yaml) throws IOException {
    Path file = Files.writeString(directory.resolve("stack.yaml"), yaml);
    return stack.command("diff", "-f", file.toString());
  }

  @Test
  void aZoneIsReplacedOnlyOnceItsSuccessorServesAndTheEditCanBeTakenBack() throws IOException {
    stack.apply(PINNED);
    Map<String, String> before = stack.awaitReady().pods();
    assertThat(diff(REPLACED))
        .contains(
            "the cluster's zones are eu-1a, eu-1b, eu-1c",
            "step logs-ingester-eu-1d comes up and joins the ring",
            "step logs-ingester-eu-1c is deleted, and its claims stay",
            "REMOVES eu-1c logs-ingester-eu-1c-0",
            "pods that restart: 0");
    addFourthZone();
    try (var unused = cluster.kubelets().holdPending(pods("logs-ingester-eu-1d"))) {
      stack.apply(REPLACED);
      assertThat(stack.await("Progressing", "Joining")).contains("logs-ingester-eu-1d-0");
      for (String command : List.of("status", "zones")) {
        assertThat(stack.command(command, "logs"))
            .contains("Joining: ", "logs-ingester-eu-1c leaves once");
      }
      assertThat(stack.command("wait", "logs", "--timeout", "0")).contains("(Joining)");
      crashOperator();
      stack.apply(PINNED);
      assertThat(stack.awaitReady().pods()).isEqualTo(before);
    }

    try (var unused = cluster.kubelets().holdTerminating(pods("logs-ingester-eu-1c"))) {
      stack.apply(REPLACED);
      eventually(() -> assertThat(stack.pods()).doesNotContainKey("logs-ingester-eu-1c-0"));
      crashOperator();
      stack.await("Progressing", "Leaving");
      assertThat(ingesterSets()).contains("logs-ingester-eu-1c");
      stack.apply(PINNED);
      assertThat(stack.await("Progressing", "Joining")).contains("logs-ingester-eu-1c-0");
      assertThat(stack.pods()).containsKey("logs-ingester-eu-1d-0");
      stack.apply(REPLACED);
    }
    stack.awaitReady();
    assertThat(ingesterSets())
        .containsExactly("logs-ingester-eu-1a", "logs-ingester-eu-1b", "logs-ingester-eu-1d");
    assertThat(stack.names(Kind.PVC)).contains("data-logs-ingester-eu-1c-0");
    before.remove("logs-ingester-eu-1c-0");
    assertThat(stack.pods()).containsAllEntriesOf(before);
    assertThat(stack.status().has("transition")).isFalse();
    eventually(
        () ->
            assertThat(stack.kubectl("get", "events"))
                .contains("Joining", "Leaving", "TransitionEnded"));

    // The retired set is gone, but its downscale still counts.
    stack.apply(PINNED.replace("0s}", "1h}"));
    eventually(
        () ->
            assertThat(stack.command("status", "logs"))
                .contains("Leaving: ", "other zones wait 1h after that; this ends by ")
                .containsPattern("\\((1h|5[0-9]m) left\\)"));
    assertThat(stack.pods()).containsKey("logs-ingester-eu-1d-0");
  }

  @Test
  void noZoneIsReplacedWithAChangeThatFailsTheCanary() {
    addFourthZone();
    stack.apply(PINNED);
    stack.awaitReady().apply(REPLACED + "  image: loki:crashloop\n");
    stack.await("Degraded", "CanaryFailed");
    eventually(
        () ->
            assertThat(stack.command("status", "logs"))
                .contains("Joining: the canary has not passed"));
    assertThat(stack.pods())
        .containsKey("logs-ingester-eu-1c-0")
        .doesNotContainKey("logs-ingester-eu-1d-0");
    stack.apply(REPLACED);
    assertThat(stack.awaitReady().pods())
        .containsKey("logs-ingester-eu-1d-0")
        .doesNotContainKey("logs-ingester-eu-1c-0");
  }

  @Test
  void aSpreadStackBecomesPinnedOneOldIngesterAtATime() throws IOException {
    stack.apply(TestStack.withoutRegion(TestStack.SPREAD) + NO_WAIT);
    Map<String, String> before = stack.awaitReady().pods();
    assertThat(diff(PINNED))
        .contains(
            "the ingesters of logs-ingester flush and leave the ring one at a time",
            "pods that restart: 0");
    try (var unused = cluster.kubelets().holdTerminating(pods("logs-ingester-2"))) {
      try (var late = cluster.kubelets().holdPending(pods("logs-ingester-eu-1b"))) {
        stack.apply(PINNED);
        eventually(
            () ->
                assertThat(stack.await("Progressing", "Joining"))
                    .contains("logs-ingester-eu-1b-0 is not ready"));
        assertThat(stack.pods()).containsAllEntriesOf(before);
      }
      eventually(() -> assertThat(stack.pods()).doesNotContainKey("logs-ingester-2"));
      crashOperator();
      stack.await("Progressing", "Leaving");
      assertThat(stack.pods()).containsKeys("logs-ingester-0", "logs-ingester-1");
    }
    stack.awaitReady();
    assertThat(ingesterSets())
        .containsExactly("logs-ingester-eu-1a", "logs-ingester-eu-1b", "logs-ingester-eu-1c");
    assertThat(stack.names(Kind.PVC))
        .contains("data-logs-ingester-0", "data-logs-ingester-1", "data-logs-ingester-2");
    assertThat(stack.command("status", "logs"))
        .startsWith("0 ")
        .doesNotContain("Phase")
        .contains("not safe: an ingester has left");
    eventually(() -> assertThat(stack.status().has("unsynced")).isFalse());
  }
}
