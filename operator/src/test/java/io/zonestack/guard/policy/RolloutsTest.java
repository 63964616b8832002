package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Ledger;
import java.time.Duration;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutsTest {
  private static World outdated(int replicas, String budget) {
    return World.rolloutGroup(replicas)
        .annotateAll(DisruptionPolicyReader.MAX_UNAVAILABLE, budget)
        .release("r2");
  }

  private static String rollAndDelete(World world) {
    String step = world.roll();
    world.ledger.reservations().forEach(held -> world.pod(held.pod().toString()).terminate());
    return step;
  }

  @Test
  void goesZoneByZoneWithinTheBudget() {
    World world = outdated(3, "2");
    var steps = new ArrayList<String>();
    for (int i = 0; i < 7; i++) {
      steps.add(rollAndDelete(world));
      world.reconcile();
    }
    assertThat(steps)
        .containsExactly(
            "allow [a-0, a-1]",
            "allow [a-2]",
            "allow [b-0, b-1]",
            "allow [b-2]",
            "allow [c-0, c-1]",
            "allow [c-2]",
            "allow []");
  }

  @Test
  void reservedPodsSpendTheBudgetBeforeTheyAreDeleted() {
    World world = outdated(3, "50%");
    assertThat(world.roll()).isEqualTo("allow [a-0]");
    assertThat(world.roll())
        .startsWith("BUDGET_SPENT: zone a is short: a-0 is reserved for rollout");
  }

  @Test
  void aReservationOutlastsTheClockUntilItsDeleteCannotCommit() {
    World world = outdated(1, "1");
    world.roll();
    world.pass(3600);
    assertThat(world.evict("b-0")).startsWith("OTHER_ZONE_SHORT");
    world.pod("a-0").touch();
    assertThat(world.settle()).isEmpty();
  }

  @Test
  void aBrokenImageStopsInOneZoneAndItsFixNeedsNoHelp() {
    World world = outdated(2, "1");
    rollAndDelete(world);
    world.create("a-0").ready(false);
    assertThat(world.roll()).startsWith("BUDGET_SPENT");
    assertThat(world.release("r3").roll()).isEqualTo("allow [a-0]");
  }

  @Test
  void aShortZoneGoesFirstAndTwoStopEverything() {
    World world = outdated(3, "2");
    world.create("c-2");
    world.create("b-2");
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT");
    world.pod("b-2").ready(true);
    assertThat(world.roll()).isEqualTo("allow [c-0]");
  }

  @Test
  void aPausedZoneIsSkippedOnlyWhileItIsWhole() {
    World world = outdated(2, "1");
    world.set("a").annotate(DisruptionPolicyReader.PAUSED, "true");
    world.pod("a-1").ready(false);
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT: zone a is short: a-1 is not ready");
    world.pod("a-1").ready(true);
    assertThat(world.roll()).isEqualTo("allow [b-0]");
    assertThat(world.annotateAll(DisruptionPolicyReader.PAUSED, "true").roll())
        .startsWith("PAUSED");
  }

  @Test
  void waitsForKubernetesAndForOnDelete() {
    World world = outdated(1, "1");
    world.set("a").observed = false;
    assertThat(world.roll()).startsWith("UNKNOWN");
    world.set("c").onDelete = false;
    assertThat(world.roll()).startsWith("BAD_SETTING: c does not have the OnDelete");
  }

  @Test
  void aSpreadSetRollsByThePodsZonesAndRemembersThem() {
    World world = World.spread("abcabc").annotateAll(Keys.MAX_UNAVAILABLE, "100%").release("r2");
    assertThat(rollAndDelete(world)).isEqualTo("allow [s-0, s-3]");
    world.pods.remove("s-0");
    world.create("s-3");
    assertThat(world.state().shortZones()).containsExactly("a");
    world.ledger = Ledger.EMPTY;
    assertThat(world.state().shortZones()).containsExactly("of s-0", "of s-3");
  }

  @Test
  void withNoZonesEachPodIsOne() {
    World world = World.zoneless(3).annotateAll(Keys.MAX_UNAVAILABLE, "3").release("r2");
    assertThat(world.roll()).isEqualTo("allow [s-0]");
    assertThat(world.roll()).startsWith("ZONE_RECOVERING: zone s-0 is short");
  }

  @Test
  void reportsEachZone() {
    World world = outdated(2, "1");
    rollAndDelete(world);
    world.set("c").annotate(DisruptionPolicyReader.PAUSED, "true");
    GroupReport report = GroupReports.of(world.state());
    assertThat(report.zones())
        .map(
            z ->
                z.name()
                    + " "
                    + z.ready()
                    + "/"
                    + z.desired()
                    + " "
                    + z.rollout()
                    + " "
                    + requireNonNull(z.evictionHold()).reason())
        .containsExactly(
            "a 1/2 ROLLING BUDGET_SPENT",
            "b 2/2 QUEUED OTHER_ZONE_SHORT",
            "c 2/2 PAUSED OTHER_ZONE_SHORT");
    assertThat(report.outdated()).isEqualTo(6);
  }

  @Test
  void aSetIsFinishedWhenAllItsPodsAreUpdatedAndReady() {
    World world = outdated(1, "1");
    rollAndDelete(world);
    world.create("a-0");
    assertThat(Rollouts.finished(world.state())).isEmpty();
    world.pod("a-0").ready(true);
    assertThat(Rollouts.finished(world.state())).map(GuardedSet::name).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reserved", "terminating", "missing", "unschedulable", "crashing"})
  void anUnreadyPodElsewhereIsLeftWhileTheFirstNewPodIsUnproven(String first) {
    World world = outdated(2, "1");
    world.roll();
    switch (first) {
      case "terminating" -> world.pod("a-0").terminate();
      case "missing" -> world.pods.remove("a-0");
      case "unschedulable" -> world.create("a-0").unschedulable();
      case "crashing" -> world.create("a-0").crash();
      default -> {}
    }
    world.pod("b-1").ready(false);
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT");
    world.pass(3600);
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT");

    world.pod("b-1").crash();
    assertThat(world.roll()).isEqualTo("allow [b-1]");
  }

  @Test
  void anUnreadyPodInTheRollingZoneKeepsToTheBudget() {
    World world = outdated(2, "1");
    world.create("a-0").crash();
    world.pod("a-1").ready(false);
    assertThat(world.roll()).startsWith("ZONE_RECOVERING");
    world.pod("a-0").ready(true);
    assertThat(world.roll()).isEqualTo("allow [a-1]");
  }

  @Test
  void podsThatStayUnreadyInTwoZonesGetTheFixInTheEnd() {
    World world = outdated(2, "1");
    world.pod("a-0").ready(false);
    world.pod("b-0").ready(false);
    assertThat(world.roll()).startsWith("OTHER_ZONE_SHORT");
    assertThat(world.state().nextDeadline()).contains(World.START.plusSeconds(300));
    world.pass(300);
    assertThat(world.roll()).isEqualTo("allow [a-0, b-0]");
  }

  @Test
  void aFixReachesABrokenPodWhileAnotherZoneStaysDown() {
    World world = outdated(2, "1");
    world.create("b-0").unschedulable();
    world.release("r3").create("a-0");
    assertThat(world.roll()).isEqualTo("allow [b-0]");
  }

  @Test
  void aPodIsUpOnlyAfterMinReadySeconds() {
    World world = outdated(1, "1");
    world.pass(60);
    world.sets.values().forEach(set -> set.minReady = Duration.ofSeconds(30));
    world.create("a-0").ready(true);
    assertThat(world.roll()).contains("a-0 has been ready for less than 30s");
    assertThat(world.evict("b-0")).startsWith("OTHER_ZONE_SHORT");
    assertThat(world.state().nextDeadline()).contains(world.now.plusSeconds(30));
    world.pass(30);
    assertThat(world.roll()).isEqualTo("allow [b-0]");
  }

  @Test
  void onlyDeadPodsRollUntilTheCanaryHasPassed() {
    World world = World.pinned(2).annotateAll(Keys.AWAITS_CANARY, "true").release("r2");
    world.pod("a-0").ready(false);
    assertThat(world.roll()).startsWith("CANARY");
    world.pod("b-1").crash();
    assertThat(world.roll()).isEqualTo("allow [b-1]");
  }
}
