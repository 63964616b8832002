package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.DisruptionPolicy;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.model.Reservation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DownscalesTest {
  private static String resize(World world) {
    return Resizes.next(world.state(), DownscaleHistory.NONE)
        .map(step -> step.set().name() + "=" + step.replicas() + " " + world.store(step.decision()))
        .orElse("none");
  }

  private static void commit(World world, String set, int replicas) {
    world.prepared();
    world.set(set).scale(replicas);
    world.reconcile();
    world.settle();
  }

  @Test
  void preparesTheLeaversByTheSetsOwnOrdinals() {
    World world = World.rolloutGroup(3);
    world.set("a").ordinals = new OrdinalRange(5, 3);
    world.reconcile();
    assertThat(world.lower("a", new OrdinalRange(6, 1), DownscaleHistory.NONE))
        .isEqualTo("allow [a-7, a-5]");
    assertThat(world.lower("b", 2)).startsWith("OTHER_ZONE_SHORT");
  }

  @Test
  void aRetrySharesPreparedPodsButNotForEver() {
    World world = World.rolloutGroup(3);
    world.lower("a", 2);
    assertThat(world.lower("a", 2)).startsWith("BUSY");
    world.prepared();
    assertThat(world.evict("a-2")).startsWith("BUSY");
    assertThat(world.lower("a", 1)).isEqualTo("allow [a-1]");
    world.pass(30);
    assertThat(world.lower("a", 2)).startsWith("BUSY");
  }

  @Test
  void anUncommittedChangeIsUndoneOnlyOnceItCannotCommit() {
    World world = World.rolloutGroup(2);
    world.lower("a", 1);
    List<Reservation> own = world.ledger.reservations();
    world.pass(3600);
    assertThat(world.settle()).containsExactly("a-1 PREPARING");
    world.set("a").touch();
    assertThat(world.settle()).containsExactly("a-1 UNDOING");
    assertThat(Downscales.prepared(world.ledger, own)).isEmpty();
    assertThat(world.lower("a", 1)).startsWith("BUSY");
    assertThat(world.ledger.unrecorded()).isEmpty();
    assertThat(world.evict("b-0")).startsWith("allow");
  }

  @Test
  void otherZonesWaitTheMinimumTimeButTheSameZoneDoesNot() {
    World world = World.rolloutGroup(3);
    world.set("a").label(DisruptionPolicyReader.MIN_TIME, "12h");
    world.lower("a", 2);
    commit(world, "a", 2);
    world.pass(90);
    assertThat(world.lower("b", 2))
        .isEqualTo(
            "TOO_SOON: zone a was scaled down at 2026-03-01T10:00:00Z; other zones wait 12h after that (11h58m30s left)");
    assertThat(world.lower("a", 1)).isEqualTo("allow [a-1]");
  }

  @Test
  void honoursTheTrackerAndTheAnnotation() {
    World world = World.rolloutGroup(2);
    world.set("c").label(DisruptionPolicyReader.MIN_TIME, "1h");
    var tracked = new DownscaleHistory(Map.of("c", World.START.minusSeconds(3599)), Set.of());
    assertThat(world.lower("a", new OrdinalRange(0, 1), tracked)).endsWith("(1s left)");
    world.set("c").annotate(DisruptionPolicyReader.LAST_DOWNSCALE, "2026-03-01T09:30:00Z");
    assertThat(world.lower("a", new OrdinalRange(0, 1), tracked)).endsWith("(30m left)");
    world.set("c").annotate(DisruptionPolicyReader.LAST_DOWNSCALE, "yesterday");
    assertThat(world.lower("a", 1))
        .startsWith("BAD_SETTING: on c, grafana.com/last-downscale is \"yesterday\"");
  }

  @Test
  void refusesWhileAnotherZoneRollsAndUnderNoDownscale() {
    World world = World.rolloutGroup(2);
    world.set("b").revision = "r2";
    assertThat(world.lower("a", 1)).startsWith("OTHER_ZONE_ROLLING: zone b is rolling");
    world.set("b").label(DisruptionPolicy.NO_DOWNSCALE, "true");
    assertThat(world.lower("b", 1)).startsWith("NO_DOWNSCALE");
    assertThat(world.lower("b", 3)).isEqualTo("allow []");
  }

  @Test
  void skipsOnlyAnOrdinalThatHasNeverRun() {
    World world = World.rolloutGroup(2);
    world.set("a").scale(4);
    world.create("a-2");
    assertThat(
            world.lower("a", new OrdinalRange(0, 2), new DownscaleHistory(Map.of(), Set.of("a-3"))))
        .startsWith("POD_NOT_RUNNING: a-3 is missing");
    assertThat(world.lower("a", 2)).isEqualTo("allow []");
    world.create("a-1");
    assertThat(world.lower("a", 1)).startsWith("POD_NOT_RUNNING: a-1 is not ready");
  }

  @Test
  void anOrdinalThatLeftCleanlyCountsAsNewDespiteItsVolume() {
    World world = World.rolloutGroup(2);
    world.lower("a", 1);
    commit(world, "a", 1);
    world.set("a").scale(2);
    assertThat(
            world.lower("a", new OrdinalRange(0, 1), new DownscaleHistory(Map.of(), Set.of("a-1"))))
        .isEqualTo("allow []");
  }

  @Test
  void aStacksZoneIsHeldUntilItsLeaversAreOutOfTheRing() {
    World world = World.pinned(3).annotateAll(Keys.DESIRED_REPLICAS, "1");
    assertThat(resize(world)).isEqualTo("a=1 allow [a-2, a-1]");
    commit(world, "a", 1);
    assertThat(resize(world))
        .startsWith("b=1 OTHER_ZONE_SHORT: zone a is short: a-1 is not yet out of the ring");
    world.ledger = world.ledger.release(world.ledger.reservations());
    assertThat(resize(world)).isEqualTo("b=1 allow [b-2, b-1]");
  }

  @Test
  void aStackKeepsItsFactorInPodsAndInZones() {
    assertThat(World.pinned(1).lower("a", 0)).startsWith("BELOW_FACTOR");
    assertThat(World.pinned(2).lower("a", 0)).startsWith("TOO_FEW_ZONES");
    assertThat(resize(World.spread("aabbcc").annotateAll(Keys.DESIRED_REPLICAS, "3")))
        .startsWith("s=3 TOO_FEW_ZONES")
        .contains("zones[].values");
  }

  @Test
  void aSpreadSetShrinksOneOrdinalAtATime() {
    World world =
        World.spread("abcbaa")
            .annotateAll(Keys.DESIRED_REPLICAS, "3")
            .annotateAll(Keys.MIN_TIME_BETWEEN_DOWNSCALES, "1h");
    assertThat(world.lower("s", 4)).startsWith("TOO_MANY_AT_ONCE");
    assertThat(resize(world)).isEqualTo("s=5 allow [s-5]");
    commit(world, "s", 5);
    assertThat(resize(world)).startsWith("s=4 BUSY");
    world.ledger = world.ledger.release(world.ledger.reservations());
    assertThat(resize(world)).isEqualTo("s=4 allow [s-4]");
    commit(world, "s", 4);
    assertThat(resize(world)).startsWith("s=3 TOO_SOON: zone a was scaled down");
  }

  @Test
  void podsThatNeverRanGoEvenWhileTheyHoldARollout() {
    World world = World.spread("abcabc").annotateAll(Keys.DESIRED_REPLICAS, "3").release("r2");
    world.set("s").scale(8);
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT");
    assertThat(resize(world)).isEqualTo("s=6 allow []");
  }

  @Test
  void followersRiseWithTheirLeaderAndFallByTheSameRule() {
    World world = World.rolloutGroup(2);
    world
        .set("b")
        .annotate(DisruptionPolicyReader.LEADER, "a")
        .annotate(DisruptionPolicyReader.WAIT_FOR_LEADER, "true")
        .label(DisruptionPolicyReader.MIN_TIME, "1h");
    world.set("a").scale(3);
    assertThat(resize(world)).isEqualTo("none");
    world.reconcile();
    assertThat(resize(world)).isEqualTo("b=3 allow []");
    world.lower("a", 1);
    commit(world, "a", 1);
    assertThat(resize(world)).startsWith("b=1 TOO_SOON");
    world.pass(3600);
    assertThat(resize(world)).isEqualTo("b=1 allow [b-1]");
    world.set("b").annotate(DisruptionPolicyReader.FORCE_REPLICAS, "5");
    assertThat(resize(world)).isEqualTo("b=5 allow []");
  }

  @Test
  void aDownscaleOutlastsItsSetButNotTheSetsPods() {
    World stack = World.pinned(2);
    stack.lower("a", 1);
    stack.prepared();
    stack.sets.remove("a");
    stack.pass(60);
    assertThat(stack.settle()).containsExactly("a-1 PREPARED");
    stack.pods.keySet().removeIf(pod -> pod.startsWith("a-"));
    assertThat(stack.settle()).isEmpty();
    assertThat(stack.evict("b-0")).startsWith("allow");
  }

  @Test
  void afterAGapInWatchingTheVolumeTellsWhetherAnOrdinalRanAgain() {
    World group = World.rolloutGroup(2);
    group.lower("a", 1);
    group.prepared();
    group.set("a").scale(1);
    group.reconcile();
    group.settle();
    assertThat(group.ledger.afterWatchGap(group.group()).ran()).containsEntry("a-1", false);

    group.set("a").scale(2);
    group.create("a-1");
    var oldVolume = new DownscaleHistory(Map.of(), Set.of("a-1"));
    assertThat(group.lower("a", new OrdinalRange(0, 1), oldVolume)).isEqualTo("allow []");
    group.ledger = group.ledger.afterWatchGap(group.group());
    assertThat(group.lower("a", new OrdinalRange(0, 1), oldVolume)).startsWith("POD_NOT_RUNNING");
  }

  @Test
  void zonesThatOvershotTogetherShrinkPastOrdinalsThatNeverRan() {
    World world = World.rolloutGroup(1);
    for (String set : List.of("a", "b", "c")) {
      world.set(set).scale(3);
      world.create(set + "-1");
      world.create(set + "-2").ready(true);
    }
    assertThat(world.release("r2").lower("a", 1)).isEqualTo("allow [a-2]");
    assertThat(world.lower("b", 1)).startsWith("OTHER_ZONE_SHORT: zone a is short: a-2");
  }

  @Test
  void anOrdinalThatNeverRanCoversNoZone() {
    World world = World.spread("abdc");
    world.ledger = Ledger.EMPTY;
    world.create("s-2");
    assertThat(world.lower("s", 3)).startsWith("TOO_FEW_ZONES");
  }
}
