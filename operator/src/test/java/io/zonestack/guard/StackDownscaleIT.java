package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A stack's own downscale, which must be safe with no webhook. */
class StackDownscaleIT {
  private static OperatorProcess operator;

  @BeforeAll
  static void start() {
    TestCluster.reset();
    operator = OperatorProcess.start("--no-webhooks").awaitLeading();
  }

  @AfterAll
  static void stop() {
    operator.close();
  }

  private static void awaitHold(Fleet fleet, String text) {
    eventually(
        () -> assertThat(requireNonNull(fleet.report().downscaleHold()).message()).contains(text));
  }

  private static double allowedDownscales() {
    return operator.metric(
        "zonestack_guard_decisions_total{action=\"downscale\",result=\"allowed\"}");
  }

  @Test
  void pinnedSetsShrinkInTurnAsTheirLeaversLeaveTheRing() {
    try (Fleet fleet = Fleet.ingesters(true, 3).awaitSettled()) {
      Outages outages = fleet.watch().untilDeleted();
      fleet.stubs.lingering.add("a-2");

      fleet.annotateAll(Keys.DESIRED_REPLICAS, "1");
      awaitHold(fleet, "still in Loki's ring: a-2");
      assertThat(fleet.replicas()).containsExactly(1, 3, 3);

      fleet.stubs.lingering.clear();
      eventually(() -> assertThat(fleet.pods()).containsOnlyKeys("a-0", "b-0", "c-0"));
      assertThat(fleet.stubs.calls)
          .containsExactlyInAnyOrder(
              "POST a-1", "POST a-2", "POST b-1", "POST b-2", "POST c-1", "POST c-2");
      assertThat(outages.overlaps()).isEmpty();
      assertThat(fleet.rest.list(ListSelector.of(Kind.PVC).in(fleet.namespace))).hasSize(9);

      fleet.annotate("a", Keys.DESIRED_REPLICAS, "0");
      awaitHold(fleet, "the replication factor is 3 and 2 ingesters would remain");
    }
  }

  @Test
  void aSpreadSetShrinksOneOrdinalAtATime() {
    try (Fleet fleet = Fleet.ingesters(false, 3).awaitSettled()) {
      fleet.scale("s", 6);
      fleet.awaitSettled();
      Outages outages = fleet.watch().untilDeleted();
      double allowed = allowedDownscales();

      fleet.annotate("s", Keys.DESIRED_REPLICAS, "3");
      eventually(() -> assertThat(fleet.pods()).hasSize(3));

      assertThat(fleet.stubs.calls).containsExactly("POST s-5", "POST s-4", "POST s-3");
      assertThat(outages.mostPods()).isOne();
      eventually(() -> assertThat(allowedDownscales()).isEqualTo(allowed + 3));
      eventually(
          () ->
              assertThat(fleet.ledger())
                  .matches(ledger -> !ledger.inUse() && ledger.downscaleHold() == null));
    }
  }

  @Test
  void aPodThatCannotBePreparedStays() {
    try (Fleet fleet = Fleet.ingesters(true, 2).awaitSettled()) {
      fleet.stubs.answers.put("POST a-1", 500);
      fleet.annotateAll(Keys.DESIRED_REPLICAS, "1");
      awaitHold(fleet, "a-1 answered 500");
      assertThat(fleet.replicas()).containsOnly(2);
      assertThat(fleet.stubs.calls).startsWith("POST a-1", "DELETE a-1");
    }
  }

  @Test
  void withNoLedgerAnOldVolumeShowsThatAnOrdinalHasRun() {
    try (Fleet fleet = Fleet.ingesters(true, 2).awaitSettled()) {
      eventually(() -> assertThat(fleet.ledger().ran()).hasSize(6));
      TestCluster.apply(
          fleet.namespace,
          "{apiVersion: v1, kind: ResourceQuota, metadata: {name: full}, spec: {hard: {pods: '0'}}}");
      eventually(
          () ->
              assertThat(
                      fleet
                          .cluster
                          .kubectl(
                              "run", "-n", fleet.namespace, "x", "--image=x", "--dry-run=server")
                          .err())
                  .contains("quota"));
      fleet.cluster.kubectl("delete", "-n", fleet.namespace, "pod/a-1").orThrow();
      fleet
          .cluster
          .kubectl("delete", "-n", fleet.namespace, "configmap", fleet.ledgerKey().name())
          .orThrow();

      fleet.annotate("a", Keys.DESIRED_REPLICAS, "1");
      awaitHold(fleet, "a-1 is missing, but it has run");
    }
  }
}
