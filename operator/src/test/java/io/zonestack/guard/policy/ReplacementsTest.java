package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.policy.World.SetState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplacementsTest {
  private static final String A = World.ingesters("a");
  private static final String C = World.ingesters("c");
  private static final String SPREAD = World.ingesters("");

  private World world = World.stack(List.of("a", "b", "c"), 2);

  @Test
  void aSetLeavesOnlyOnceItsSuccessorExistsHasItsReplicasAndIsInTheRing() {
    assertThat(Phases.of(world.state())).isEmpty();
    retire(C, "a", "b", "d");
    assertThat(world.lower(C, 0)).contains("logs-ingester-d does not exist yet");
    SetState successor = world.addIngesters("d", 2);
    successor.scale(1);
    world.reconcile();
    assertThat(world.lower(C, 0)).contains("logs-ingester-d does not have its replicas yet");
    successor.scale(2);
    world.reconcile();
    world.ringStates.put("logs-ingester-d-1", "JOINING");
    assertThat(world.lower(C, 0)).contains("logs-ingester-d-1 is JOINING");
    assertThat(transition().phase()).isEqualTo(Transition.JOINING);

    world.ringStates.clear();
    assertThat(transition().phase()).isEqualTo(Transition.LEAVING);
    assertThat(world.lower(C, 0)).isEqualTo("allow [logs-ingester-c-1, logs-ingester-c-0]");
  }

  @Test
  void twoSetsThatReplaceEachOtherBothStay() {
    world = World.stack(List.of("a", "b", "c", "d"), 1);
    retire(A, "b", "c", "d");
    retire(C, "a", "b", "d");
    assertThat(world.lower(A, 0)).contains(C + " does not have its replicas");
    assertThat(world.lower(C, 0)).contains(A + " does not have its replicas");
  }

  @Test
  void aSetThatNeverRanNeedsNoSuccessor() {
    world.addIngesters("x", 1);
    world.create("logs-ingester-x-0").unschedulable();
    retire(World.ingesters("x"), "a", "b", "c", "d");
    assertThat(world.lower(World.ingesters("x"), 0)).isEqualTo("allow []");
  }

  @Test
  void aSpreadSetLeavesOneOrdinalAtATimeAfterThePinnedSetsAreUp() {
    world = World.stack(List.of(), 1);
    retire(SPREAD, "a", "b", "c");
    assertThat(nextStep()).contains("logs-ingester-a does not exist yet");
    List.of("a", "b", "c").forEach(zone -> world.addIngesters(zone, 1));
    world.reconcile();
    assertThat(nextStep()).isEqualTo("allow [logs-ingester-2]");
  }

  @Test
  void aLeaverThatCannotRunIsStrandedUntilItsVolumeIsGone() {
    world = World.stack(List.of("a", "b", "c", "d"), 1);
    retire(C, "a", "b", "d");
    world.create(C + "-0").unschedulable();
    assertThat(world.lower(C, 0)).startsWith("POD_NOT_RUNNING").contains("zonestack recover");
    assertThat(transition().phase()).isEqualTo(Transition.STRANDED);
    assertThat(transition().next()).contains("`zonestack recover logs -n obs`");

    world.destroy(C + "-0");
    assertThat(world.lower(C, 0)).isEqualTo("allow []");
  }

  @Test
  void aSetIsDownscalingUntilItsIngesterIsOutAndTheTimeIsOnRecord() {
    world = World.stack(List.of(), 2);
    world.lower(SPREAD, 5);
    world.prepared();
    assertThat(world.ledger.isDownscaling(SPREAD)).isTrue();
    world.set(SPREAD).scale(5);
    world.settle();
    Ledger out = world.ledger.release(world.ledger.reservations());
    assertThat(out.isDownscaling(SPREAD)).isTrue();
    assertThat(out.isDownscaling(C)).isFalse();
    assertThat(out.recorded(SPREAD + ".c", world.now).isDownscaling(SPREAD)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "logs-ingester-d, TOO_SOON",
    "logs-ingester.b, TOO_SOON",
    "logs-ingester-a, allow",
    "other-ingester-d, allow",
    "logs-ingester-two-ingester-d, allow"
  })
  void theLastDownscaleOfTheStacksDeletedSetHoldsOtherZones(String key, String answer) {
    world.annotateAll(Keys.MIN_TIME_BETWEEN_DOWNSCALES, "1h");
    var history = new DownscaleHistory(Map.of(key, world.now.minusSeconds(3599)), Set.of());
    assertThat(world.lower(A, new OrdinalRange(0, 1), history)).startsWith(answer);
    world.ledger = Ledger.EMPTY;
    world.pass(1);
    assertThat(world.lower(A, new OrdinalRange(0, 1), history)).startsWith("allow");
  }

  @Test
  void theTrackerIsReadForAZoneThatNeitherASpreadSetNorItsLedgerStillHas() {
    assertThat(DownscaleHistory.keys(World.stack(List.of(), 1).state()))
        .accepts(SPREAD + ".d", C)
        .rejects("other-ingester.d");
  }

  private void retire(String set, String... staying) {
    List<String> names = List.of(staying).stream().map(World::ingesters).toList();
    world
        .set(set)
        .annotate(Keys.DESIRED_REPLICAS, "0")
        .annotate(Keys.REPLACED_BY, String.join(",", names));
  }

  private String nextStep() {
    return world.store(Resizes.next(world.state(), DownscaleHistory.NONE).orElseThrow().decision());
  }

  private Transition transition() {
    return Phases.of(world.state()).orElseThrow();
  }
}
