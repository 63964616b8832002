package io.zonestack.stack;

import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.TestStack.SECRET;
import static io.zonestack.testing.TestStack.SPREAD;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.testing.Cli;
import io.zonestack.testing.FaultyProxy;
import io.zonestack.testing.FaultyProxy.Fault;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the reconciler uses the SDK: its informer, its polling, and its status writes. */
class StackReconcilerIT {
  private static final String MISSING = "StorageSecretMissing";

  private static FaultyProxy proxy;
  private static OperatorProcess operator;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    TestCluster.reset();
    proxy = new FaultyProxy(TestCluster.get());
    operator =
        OperatorProcess.launch(
                proxy.kubeconfig(),
                Map.of(),
                "--no-webhooks",
                "--watch-timeout=6s",
                "--allowed-node-labels=topology.kubernetes.io/*")
            .awaitReady();
  }

  @AfterAll
  static void stop() throws IOException {
    operator.close();
    proxy.close();
  }

  @AfterEach
  void heal() {
    proxy.heal();
    TestCluster.get().kubectl("delete", "zonestacks", "--all", "-A").orThrow();
  }

  @Test
  void aStalledInformerDelaysNoEditAndIsReplaced() {
    TestStack known = TestStack.of(SPREAD);
    known.await("Degraded", MISSING);

    // Only fabric8's informer asks for this timeout.
    proxy.stallOpen(
        call -> call.uri().contains("/zonestacks?") && call.uri().contains("timeoutSeconds=600"));

    known.edit("{template: {ingester: {replicas: 2}}}").await("Degraded", "InvalidSpec");
    TestStack.of(SPREAD).await("Degraded", MISSING);
    assertThat(operator.log()).contains("its watch has stalled");
  }

  @Test
  void stacksAreServedAgainOnceADeletedCrdIsBack() {
    TestStack.of(SPREAD).await("Degraded", MISSING);

    TestCluster.get().kubectl("delete", "crd", "zonestacks.zonestack.io").orThrow();
    TestCluster.get()
        .kubectl(
            "apply",
            "--server-side",
            "--force-conflicts",
            "-f",
            Path.of("../deploy/crds.yaml").toAbsolutePath().toString())
        .orThrow();
    TestCluster.get().awaitCrds();

    TestStack.of(SPREAD).await("Degraded", MISSING);
  }

  @Test
  void aReconcileThatOutlivesItsStackLeavesNoGauge() {
    TestStack stack = TestStack.of(SPREAD);
    stack.await("Degraded", MISSING);
    String gauge =
        "zonestack_stack_condition{condition=\"Degraded\",namespace=\"" + stack.namespace + "\"";
    assertThat(operator.metric(gauge)).isOne();
    CompletableFuture<Void> edited = new CompletableFuture<>();
    CompletableFuture<Void> editRead = new CompletableFuture<>();
    CompletableFuture<Void> held = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    proxy.decide(
        call -> {
          // Hold only a reconcile that has read the edit. An earlier one has no status to write.
          if (call.uri().endsWith(stack.namespace + "/zonestacks/logs")) {
            edited.join();
            editRead.complete(null);
          } else if (editRead.isDone() && call.uri().endsWith("/namespaces/" + stack.namespace)) {
            held.complete(null);
            released.join();
          } else if (released.isDone()
              && call.uri().contains(stack.namespace + "/zonestacks/logs/status")) {
            ended.complete(null);
          }
          return Fault.NONE;
        });

    try {
      stack.edit("{rollout: {paused: true}}");
      edited.complete(null);
      eventually(() -> assertThat(held).isDone());
      stack.kubectl("delete", "zonestack", "logs");
      eventually(() -> assertThat(operator.metric(gauge)).isZero());
    } finally {
      edited.complete(null);
      released.complete(null);
    }

    eventually(() -> assertThat(ended).isDone());
    assertThat(operator.metric(gauge)).isZero();
  }

  @Test
  void anEditBetweenTheReadAndTheDryRunIsNotReportedAsOurs() {
    TestStack stack = TestStack.ready(SPREAD);
    AtomicBoolean labelled = new AtomicBoolean();
    proxy.decide(
        call -> {
          if (call.uri().contains(stack.namespace + "/deployments/logs-querier?")
              && call.uri().contains("dryRun=")
              && !labelled.getAndSet(true)) {
            stack.kubectl("label", "deployment/logs-querier", "team=a");
          }
          return Fault.NONE;
        });

    stack.kubectl("set", "image", "deployment/logs-querier", "loki=other:1");

    eventually(() -> assertThat(operator.log()).contains("image: \"other:1\" -> "));
    assertThat(labelled).isTrue();
    assertThat(operator.log()).doesNotContain("labels.team");
  }

  @Test
  void aSecretThatCannotBeReadStopsThePollOfNoOther() {
    TestStack broken = TestStack.of(SPREAD);
    TestStack other = TestStack.of(SPREAD);
    broken.await("Degraded", MISSING);
    other.await("Degraded", MISSING);
    proxy.decide(
        call ->
            call.uri().contains(broken.namespace + "/secrets/") ? Fault.refused(403) : Fault.NONE);
    eventually(() -> assertThat(operator.log()).contains("stack will retry " + broken.namespace));

    other.apply(SECRET.replace("  access_key_id: the-key-id\n", ""));

    other.await("Degraded", "StorageSecretInvalid");
  }

  @Test
  void aSecretWhoseReadStallsDoesNotSetThePaceOfOtherPolls() {
    TestStack stalled = TestStack.of(SPREAD);
    TestStack other = TestStack.of(SPREAD);
    stalled.await("Degraded", MISSING);
    other.await("Degraded", MISSING);
    AtomicInteger readsSinceTheStall = new AtomicInteger(Integer.MIN_VALUE);
    CompletableFuture<Void> released = new CompletableFuture<>();
    proxy.decide(
        call -> {
          if (call.uri().contains(stalled.namespace + "/secrets/")) {
            readsSinceTheStall.set(0);
            released.join();
          } else if (call.uri().contains(other.namespace + "/secrets/")) {
            readsSinceTheStall.incrementAndGet();
          }
          return Fault.NONE;
        });

    // If the stacks took turns, the other would get one poll and one reconcile between two stalls.
    try {
      eventually(() -> assertThat(readsSinceTheStall).hasValueGreaterThan(3));
    } finally {
      released.complete(null);
    }
  }

  @Test
  void aFieldThatAnEarlierReleaseWroteIsRemovedAndAnothersConditionIsKept() {
    TestStack stack = TestStack.of(SPREAD);
    stack.await("Degraded", MISSING);
    stack.kubectl(
        "patch",
        "zonestack",
        "logs",
        "--subresource=status",
        "--type=json",
        "--field-manager=zonestack",
        "-p",
        """
        - {op: add, path: /status/newerImage, value: stale}
        - op: add
          path: /status/conditions/-
          value: {type: Other, status: 'True', reason: R, message: m, lastTransitionTime: '2025-01-01T00:00:00Z'}
        """);

    stack.edit("{rollout: {paused: true}}").await("Degraded", MISSING);

    assertThat(stack.status().has("newerImage")).isFalse();
    assertThat(stack.status().path("conditions").findValuesAsText("type")).contains("Other");
  }

  @Test
  void diffRefusesAZoneKeyThatTheOperatorRefuses() throws IOException {
    String racks = SPREAD.replace("topology.kubernetes.io/region", "example.com/rack");
    TestStack stack = TestStack.of(SECRET);
    String editor = TestCluster.get().kubeconfigFor(stack.namespace, "editor").toString();
    stack.kubectl(
        "create",
        "rolebinding",
        "editor",
        "--clusterrole=edit",
        "--serviceaccount=" + stack.namespace + ":editor");
    String same = Files.writeString(folder.resolve("same.yaml"), racks).toString();
    String sibling =
        Files.writeString(folder.resolve("new.yaml"), racks.replace("name: logs", "name: fresh"))
            .toString();
    eventually(
        () ->
            assertThat(Cli.run("diff", "-f", same, "--kubeconfig", editor).out())
                .as("with no stack to learn the limit from")
                .contains("create StatefulSet logs-ingester"));

    stack.apply(racks);
    String refusal = stack.await("Degraded", "ZoneKeyNotAllowed");

    String elsewhere = TestStack.of(SECRET).namespace;
    assertThat(
            List.of(
                Cli.run("diff", "-f", same, "--kubeconfig", editor),
                Cli.run("diff", "-f", sibling, "--kubeconfig", editor),
                Cli.inCluster("diff", "-f", same, "-n", elsewhere)))
        .allSatisfy(diff -> assertThat(diff.exitCode()).isEqualTo(2))
        .allSatisfy(diff -> assertThat(diff.err()).contains(refusal));
  }
}
