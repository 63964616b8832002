package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.ZoneBudget;
import io.zonestack.loki.Ring;
import io.zonestack.validation.MaxUnavailable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsTest {
  private final World world = World.pinned(1).release("r2");

  @Test
  void aReadyPodOnALostNodeHoldsTheOtherZonesAndIsNotReplaced() {
    world.lostNodes.add("node-a-0");
    assertThat(world.evict("b-0"))
        .startsWith("OTHER_ZONE_SHORT")
        .contains("node-a-0, which is unreachable");
    world.pod("a-0").crash();
    assertThat(world.roll()).startsWith("ZONE_RECOVERING");
  }

  @ParameterizedTest
  @CsvSource({"'',is ready but not in", "UNHEALTHY,is UNHEALTHY in", "JOINING,is JOINING in"})
  void aReadyPodThatTheRingDisagreesWithIsDown(String state, String why) {
    world.ringStates.put("b-0", state);
    assertThat(world.evict("a-0")).contains("zone b is short: b-0 " + why + " Loki's ring");
    assertThat(world.roll()).isEqualTo("allow [b-0]");
  }

  @Test
  void aProcessStillRunsIfItHasAHeartbeatButNoPodOnALivingNode() {
    World stack = World.stack(List.of("a", "b", "c", "d"), 1);
    stack.lostNodes.addAll(List.of("node-logs-ingester-a-0", "node-logs-ingester-b-0"));
    stack.deadEntries.add("logs-ingester-b-0");
    stack.pods.remove("logs-ingester-c-0");
    stack.ringStates.putAll(Map.of("logs-ingester-c-0", "ACTIVE", "other-ingester-0", "ACTIVE"));
    assertThat(Faults.stillRunning(stack.group(), stack.lostNodes::contains, stack.ring()))
        .containsExactly("logs-ingester-a-0", "logs-ingester-c-0");
  }

  @Test
  void aRingThatLacksTwoZonesGetsNeitherReplaced() {
    world.ringStates.putAll(Map.of("b-0", "", "c-0", ""));
    world.pass(3600);
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT");
  }

  @Test
  void aPodThatOnlyLooksReadyIsNotEvictedWhileAnotherZoneIsShort() {
    world.ringStates.put("b-0", "UNHEALTHY");
    world.pod("a-0").ready(false);
    assertThat(world.evict("b-0")).startsWith("OTHER_ZONE_SHORT");
  }

  @Test
  void theRingEntryOfADeletedSetHoldsTheOtherZones() {
    world.sets.remove("c");
    world.pods.remove("c-0");
    world.ringStates.put("c-0", "UNHEALTHY");
    assertThat(world.roll()).contains("zone c is short: c-0 is UNHEALTHY", "forget it");
    assertThat(GroupReports.of(world.state()).zones().get(2).down()).hasSize(1);

    world.ringStates.remove("c-0");
    world.ringStates.put("other-ingester-0", "ACTIVE");
    assertThat(world.roll()).isEqualTo("allow [a-0]");
    world.ringStates.put("logs-ingester-0", "ACTIVE");
    assertThat(world.evict("a-0"))
        .contains("logs-ingester-0 is ACTIVE in Loki's ring and has no pod");
  }

  @Test
  void theRingOfACutOffIngesterIsNotTheSharedOne() {
    Ring alone = new Ring(List.of(active("a-0")));
    Ring shared = new Ring(List.of(active("b-0"), active("c-0")));
    assertThat(Faults.sharedRing(world.group(), List.of(alone, shared))).isEqualTo(shared);
  }

  @Test
  void aZoneAwareBudgetSetsTheRoomForEvictionsAndCapsARollout() {
    World group = World.rolloutGroup(4).annotateAll(DisruptionPolicyReader.MAX_UNAVAILABLE, "3");
    group.zoneBudgets =
        List.of(new ZoneBudget("none", Map.of(), new MaxUnavailable(0, false), false));
    assertThat(group.evict("a-0")).contains("at most 0");
    assertThat(Rollouts.next(group.release("r2").state()))
        .isInstanceOfSatisfying(Allow.class, allow -> assertThat(allow.pods()).hasSize(3));

    group.zoneBudgets =
        List.of(
            new ZoneBudget("half", Map.of("name", "a"), new MaxUnavailable(50, true), false),
            new ZoneBudget("others", Map.of("name", "b"), new MaxUnavailable(0, false), false),
            new ZoneBudget("partitions", Map.of(), MaxUnavailable.ONE, true));
    assertThat(group.roll()).isEqualTo("allow [a-0, a-1]");
    assertThat(group.evict("a-2")).contains("at most 2");
  }

  private static Ring.Entry active(String id) {
    return new Ring.Entry(id, "ACTIVE", "");
  }
}
