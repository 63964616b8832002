package io.zonestack.bench;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.bench.Invariant.Violation;
import io.zonestack.bench.Replay.DeletionCause;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The short fault run, and proof on the same cluster that each of its checks can fail. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultsIT {
  private static FaultRun run;

  @BeforeAll
  static void start() throws Exception {
    run = new FaultRun(System.out::println);
  }

  @AfterAll
  static void stop() throws Exception {
    run.close();
  }

  @Test
  @Order(1)
  void everyInvariantOutlastsEachKindOfFault() {
    List<Violation> violations = run.run(FaultKind.values().length, 1);
    System.out.print(run.table(violations));

    assertThat(violations).isEmpty();
    assertThat(run.injected).containsOnlyKeys(FaultKind.values());
    assertThat(run.hits())
        .containsOnlyKeys(
            FaultKind.COMPACT_ETCD,
            FaultKind.STALL_WATCHES,
            FaultKind.ANSWER_429,
            FaultKind.ANSWER_500,
            FaultKind.LOSE_ANSWERS,
            FaultKind.DELAY_REQUESTS);
    assertThat(run.expiredWatches()).isPositive();
    assertThat(run.replay().departures)
        .containsKeys(DeletionCause.ROLLOUT, DeletionCause.DOWNSCALE, DeletionCause.EVICTION);
  }

  @Test
  @Order(2)
  void everyInvariantIsSeenToBreak() {
    run.replicas.all.forEach(OperatorReplicas.Replica::kill);
    String pods = Resource.POD.path(UserLoad.CHURN);
    Pod misplaced = Fixtures.zoneAwarePod("misplaced", "node-eu-1a-1");
    misplaced.getMetadata().getAnnotations().put(Keys.ZONE, "eu_eu-1b");
    run.api.post(pods, misplaced).orThrow();
    run.api.post(pods, Fixtures.zoneAwarePod("forgotten", "node-eu-1a-1")).orThrow();
    // No operator is left to give the replacement pods their zones, so they cannot start.
    run.workload
        .ingesters(UserLoad.UNTOUCHED)
        .forEach(pod -> run.api.delete(Resource.POD.path(pod.key())).orThrow());

    eventually(
        () ->
            assertThat(run.violations(run.unrecovered()))
                .extracting(Violation::invariant)
                .contains(Invariant.values()));

    run.replicas.supervise();
    assertThat(run.violations(List.of()))
        .extracting(Violation::evidence)
        .anyMatch(evidence -> evidence.startsWith("a replica ended unasked"));
  }
}
