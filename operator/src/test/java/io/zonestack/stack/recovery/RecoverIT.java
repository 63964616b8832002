package io.zonestack.stack.recovery;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import io.zonestack.testing.WithStack;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Volumes, nodes and zones that are gone for good, with the command and without it. */
class RecoverIT extends WithStack {
  private static final String PINNED = TestStack.withoutRegion(TestStack.PINNED);

  private String recover(String... flags) {
    return stack.command(
        Stream.concat(Stream.of("recover", "logs"), Stream.of(flags)).toArray(String[]::new));
  }

  private String claimUid(String pod) {
    return Generation.of(stack.get(Kind.PVC, "data-" + pod)).uid();
  }

  private void awaitPhase(String phase) {
    eventually(() -> assertThat(stack.status().at("/transition/phase").asText()).isEqualTo(phase));
  }

  private ObjectNode ledger() {
    return new Rest(cluster.client())
        .list(ListSelector.of(Kind.CONFIG_MAP).in(stack.namespace)).stream()
            .filter(map -> map.path("data").toString().contains("reservations"))
            .findFirst()
            .orElseThrow();
  }

  private void awaitReadyWithClaimsOnRecord() {
    stack.awaitReady();
    eventually(
        () ->
            assertThat(
                    Guard.readLedger(new Rest(cluster.client()), new Key(stack.namespace, "logs"))
                        .claims())
                .hasSize(3));
  }

  /**
   * Loki's index takes a quarter of an hour, so the test moves the recorded flush into the past.
   */
  private void ageTheFlush() {
    eventually(
        () -> {
          ObjectNode ledger = ledger();
          ObjectNode data = ledger.withObject("/data");
          String key = data.fieldNames().next();
          data.put(key, data.path(key).asText().replaceAll("(\"flushed\":\")[0-9]{4}", "$12001"));
          new Rest(cluster.client()).update(Kind.CONFIG_MAP, ledger);
        });
  }

  private String tryEviction(String pod) {
    return cluster
        .kubectlWithInput(
            "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \""
                + pod
                + "\"}}",
            "create",
            "--raw",
            "/api/v1/namespaces/%s/pods/%s/eviction?dryRun=All".formatted(stack.namespace, pod),
            "-f",
            "-")
        .toString();
  }

  @Test
  void aDeadZoneIsRecoveredOnlyOnceItCannotRunAndIsThenRetired() throws Exception {
    String dead = "logs-ingester-eu-1d-0";
    String inZoneA = "{nodeSelector: {" + Nodes.ZONE + ": eu-1a}}\n";
    String elsewhere =
        Stream.of("distributor", "querier", "queryFrontend", "indexGateway", "compactor")
            .map(component -> "    " + component + ": " + inZoneA)
            .collect(Collectors.joining());
    addFourthZone();
    stack.apply(PINNED.replace("eu-1c", "eu-1d") + elsewhere);
    awaitReadyWithClaimsOnRecord();

    assertThat(recover("--yes")).startsWith("0 ").contains("NOTHING TO RECOVER");
    assertThat(recover("--zone", "eu-1x"))
        .startsWith("2 ")
        .contains("its zones are eu-1a, eu-1b, eu-1d");

    try (var unused = cluster.kubelets().ignore(Kubelets.named(stack.namespace, dead))) {
      cluster.nodes().setReady("node-eu-1d-1", false);
      assertThat(stack.await("ZoneLost", "NodesLost"))
          .contains(dead + " (claim data-" + dead + ")", "zonestack recover logs");
      assertThat(recover("--yes", "--now"))
          .startsWith("1 ")
          .contains("node-eu-1d-1 is unreachable");
      cluster
          .kubectl(
              "taint", "node", "node-eu-1d-1", "node.kubernetes.io/out-of-service=off:NoSchedule")
          .orThrow();
      assertThat(recover("--yes", "--now")).startsWith("1 ").contains("ACTIVE in Loki's ring");
      loki.ringStates.put(dead, "UNHEALTHY");
      stack.apply(PINNED + elsewhere);
      awaitPhase("Stranded");
      eventually(
          () ->
              assertThat(stack.status().path("zones").findValuesAsText("ready"))
                  .containsExactly("1", "1", "1", "0"));
      try (var blip =
          cluster
              .kubelets()
              .holdUnready(Kubelets.named(stack.namespace, "logs-ingester-eu-1b-0"))) {
        eventually(
            () ->
                assertThat(recover())
                    .startsWith("1 ")
                    .contains("zone eu-1b is short but may return")
                    .doesNotContain("ACTIVE"));
      }
      eventually(
          () ->
              assertThat(recover("--zone", "eu-1d"))
                  .startsWith("0 ")
                  .contains(
                      dead + " in eu-1d",
                      "the pod, and claim data-" + dead,
                      "ring entry is forgotten",
                      "no acknowledged line is lost",
                      "add --yes"));
      Cli asOperator =
          Cli.run(
              "recover",
              "logs",
              "--yes",
              "-n",
              stack.namespace,
              "--kubeconfig",
              TestCluster.operatorKubeconfig(cluster).toString());
      assertThat(asOperator.err()).contains("cannot delete resource \"persistentvolumeclaims\"");
      assertThat(loki.flushed).isEmpty();

      recoverWithAnInterruption(dead);
    }
    stack.awaitReady();
    assertThat(stack.names(Kind.STATEFUL_SET)).doesNotContain("logs-ingester-eu-1d");
    assertThat(stack.command("status", "logs")).doesNotContain("eu-1d");
    eventually(() -> assertThat(stack.kubectl("get", "events")).contains("Forgot " + dead));
  }

  private void recoverWithAnInterruption(String dead) throws Exception {
    String claim = claimUid(dead);
    var said = new AtomicReference<>("it still runs");
    Thread first = new Thread(() -> said.set(recover("--yes")));
    first.start();
    eventually(
        () ->
            assertThat(stack.status().at("/transition/phase").asText())
                .as(said.get())
                .isEqualTo("Syncing"));
    // The JDK's HTTP client can swallow an interrupt.
    eventually(
        () -> {
          first.interrupt();
          assertThat(first.isAlive()).isFalse();
        });
    assertThat(loki.flushed).contains("logs-ingester-eu-1a-0", "logs-ingester-eu-1b-0");
    Future<String> again = CompletableFuture.supplyAsync(() -> recover("--yes"));
    stack.reconcile();
    assertThat(claimUid(dead)).isEqualTo(claim);
    ageTheFlush();
    assertThat(again.get(2, TimeUnit.MINUTES))
        .startsWith("0 ")
        .contains("deleted claim data-" + dead, "deleted pod " + dead);
  }

  @Test
  void anIngesterThatReturnsOnANewVolumeIsNotSafeUntilTheOthersLinesCanBeQueried() {
    String emptied = "logs-ingester-eu-1c-0";
    stack.apply(PINNED);
    awaitReadyWithClaimsOnRecord();
    operator.close();
    String claim = claimUid(emptied);
    stack.kubectl("delete", "pvc/data-" + emptied, "pod/" + emptied, "--wait=false");
    eventually(() -> assertThat(claimUid(emptied)).isNotEqualTo(claim));
    String unsafe =
        "not safe: the volume of " + emptied + " is lost, so some lines have a single copy (";
    assertThat(stack.command("status", "logs")).startsWith("1 ").contains(unsafe + "at most 2h");

    operator = OperatorProcess.start().awaitLeading();
    stack.await("Progressing", "Syncing");
    assertThat(loki.flushed)
        .containsExactlyInAnyOrder("logs-ingester-eu-1a-0", "logs-ingester-eu-1b-0");
    eventually(() -> assertThat(stack.component("ingester").path("ready").asInt()).isEqualTo(3));
    assertThat(stack.command("status", "logs"))
        .contains(unsafe)
        .containsPattern("copy \\([0-9]+m left");
    assertThat(stack.command("wait", "logs", "--timeout", "0"))
        .containsPattern("\\(Syncing\\).* \\([0-9]+m left");
    eventually(() -> assertThat(tryEviction("logs-ingester-eu-1a-0")).contains("a single copy"));
    Map<String, String> pods = stack.pods();
    stack.edit("{template: {ingester: {podLabels: {release: two}}}}");
    eventually(
        () -> assertThat(stack.command("status", "logs")).contains("Rollout waits: the volume of"));
    assertThat(stack.pods()).isEqualTo(pods);

    ageTheFlush();
    assertThat(stack.awaitReady().pods().get("logs-ingester-eu-1a-0"))
        .isNotEqualTo(pods.get("logs-ingester-eu-1a-0"));
  }

  @Test
  void aNodeSelectorThatFitsNoNodeProvesNoVolumeGone() {
    stack.apply(PINNED);
    stack.awaitReady().edit("{template: {ingester: {nodeSelector: {pool: typo}}}}");
    eventually(() -> assertThat(stack.kubectl("get", "pods")).contains("Pending"));
    assertThat(recover())
        .startsWith("0 ")
        .contains("NOTHING TO RECOVER")
        .doesNotContain("has no node");
  }

  @Test
  void nowReplacesTheLostVolumesOfASpreadIngesterAndOfTheCompactorAtOnce() {
    stack.apply(TestStack.withoutRegion(TestStack.SPREAD));
    awaitReadyWithClaimsOnRecord();
    List<String> lost = List.of("logs-compactor-0", "logs-ingester-1");
    List<String> claims = lost.stream().map(this::claimUid).toList();
    String kept = claimUid("logs-ingester-0");
    claims.forEach(uid -> cluster.kubectl("delete", "pv", "pvc-" + uid, "--wait=false").orThrow());
    assertThat(recover("--yes", "--now")).startsWith("1 ").contains("but it still runs");

    Set<String> uids = lost.stream().map(stack.pods()::get).collect(Collectors.toSet());
    try (var unused =
        cluster.kubelets().holdUnready(pod -> uids.contains(pod.getMetadata().getUid()))) {
      eventually(() -> assertThat(recover()).startsWith("0 ").contains("stay in the bucket"));
      assertThat(recover("--yes", "--now")).startsWith("0 ").contains("queries may miss lines");
      eventually(
          () -> assertThat(lost.stream().map(this::claimUid)).doesNotContainAnyElementsOf(claims));
    }
    stack.await("Progressing", "Syncing");
    ageTheFlush();
    assertThat(stack.awaitReady().status().path("zones")).hasSize(3);
    assertThat(claimUid("logs-ingester-0")).isEqualTo(kept);
  }
}
