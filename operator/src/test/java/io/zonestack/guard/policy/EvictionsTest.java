package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Reservation;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EvictionsTest {
  private final World world = World.pinned(3).annotateAll(Keys.MAX_UNAVAILABLE, "2");

  @Test
  void aReservationOfALaterReleaseHoldsItsPodAndTheOtherZonesWithoutEnd() {
    World world = World.pinned(2).annotateAll(Keys.MAX_UNAVAILABLE, "100%");
    var unknown =
        new Reservation(
            World.name("a-1"),
            world.pod("a-1").uid,
            "a",
            Reservation.Purpose.UNRECOGNIZED,
            "",
            world.now,
            world.now,
            false);
    world.ledger = world.ledger.reserve(List.of(unknown));
    world.pass(3600);

    assertThat(world.evict("b-0")).startsWith("OTHER_ZONE_SHORT").contains("a later release");
    assertThat(world.evict("a-1")).startsWith("BUSY");
    assertThat(world.lower("a", 1)).startsWith("BUSY");
    assertThat(world.release("r2").roll()).isEqualTo("allow [a-0]");
    assertThat(world.settle()).contains("a-1 UNRECOGNIZED");
  }

  @Test
  void takesOneZoneWithinItsBudget() {
    assertThat(world.evict("a-0")).startsWith("allow");
    assertThat(world.evict("a-1")).startsWith("allow");
    assertThat(world.evict("a-2"))
        .startsWith("BUDGET_SPENT")
        .endsWith("at most 2 of its pods may be down at once");
    assertThat(world.evict("b-0"))
        .startsWith("OTHER_ZONE_SHORT: zone a is short: a-0 is reserved for eviction");
  }

  @Property(tries = 300, seed = "15")
  void aBatchGetsTheAnswersOfSingleEvictionsInItsOrder(@ForAll Random random) {
    World world = World.pinned(4).annotateAll(Keys.MAX_UNAVAILABLE, "3");
    List<String> pods = List.copyOf(world.pods.keySet());
    Supplier<String> anyPod = () -> pods.get(random.nextInt(pods.size()));
    for (int change = random.nextInt(4); change > 0; change--) {
      String pod = anyPod.get();
      switch (random.nextInt(4)) {
        case 0 -> world.pod(pod).ready(false);
        case 1 -> world.pod(pod).terminate();
        case 2 -> world.evict(pod);
        default -> world.pass(8);
      }
    }
    List<Evictions.Request> requests =
        Stream.generate(
                () -> new Evictions.Request(World.name(anyPod.get()), random.nextInt(4) == 0))
            .limit(1 + random.nextInt(12))
            .toList();

    Evictions.Batch batch = Evictions.decideAll(world.state(), requests);

    Ledger stored = null;
    for (int i = 0; i < requests.size(); i++) {
      Decision single = Evictions.decide(world.state(), requests.get(i).pod());
      assertThat(batch.decisions().get(i)).isEqualTo(single);
      if (single instanceof Allow allow && !requests.get(i).dryRun()) {
        stored = allow.ledger();
        world.store(allow);
      }
    }
    assertThat(batch.ledger()).isEqualTo(stored);
  }

  @Test
  void aPodThatIsDownMayAlwaysGo() {
    world.pod("a-0").ready(false);
    world.pod("b-0").terminate();
    assertThat(world.evict("a-0")).startsWith("allow");
    assertThat(world.evict("b-0")).startsWith("allow");
    assertThat(world.evict("b-1")).startsWith("OTHER_ZONE_SHORT");
  }

  @Test
  void aReservationEndsWithItsPodOrLapses() {
    world.evict("a-0");
    world.create("a-0").ready(true);
    assertThat(world.evict("b-0")).startsWith("allow");
    world.pass(14);
    assertThat(world.evict("c-0")).startsWith("OTHER_ZONE_SHORT");
    world.pass(1);
    assertThat(world.evict("c-0")).startsWith("allow");
  }

  @Test
  void aSecondEvictionOfOnePodHoldsItsSuccessorToo() {
    world.evict("a-0");
    world.evict("a-0");
    world.create("a-0").ready(true);
    assertThat(world.evict("b-0")).startsWith("OTHER_ZONE_SHORT");
    world.pass(15);
    assertThat(world.settle()).isEmpty();
  }

  @Test
  void staggeredRetriesLeaveOtherZonesATurn() {
    int free = 0;
    for (int second = 0; second < 85; second++) {
      if (second % 5 == 0) {
        world.evict("a-0");
      }
      if (second % 5 == 2 && second > 20) {
        world.evict("a-1");
      }
      free += Evictions.decide(world.state(), World.name("b-0")) instanceof Allow ? 1 : 0;
      world.pass(1);
    }
    assertThat(free).isGreaterThanOrEqualTo(10);
    assertThat(world.state().shortZones()).containsExactly("a");
  }

  @Test
  void aPinnedSetsPodsAreOneZoneEvenBeforeTheyHaveOne() {
    world.ledger = Ledger.EMPTY;
    List.of("a-0", "a-1", "a-2", "b-2").forEach(world::create);
    assertThat(world.state().shortZones()).containsExactly("b", "of a");
  }

  @Test
  void podsWithoutTheirSetHoldEverything() {
    world.sets.remove("a");
    assertThat(world.evict("b-0")).startsWith("UNKNOWN: a-0 has no StatefulSet");
  }

  @Test
  void aHugeReplicaCountIsOnlyAShortZone() {
    world.set("a").scale(Integer.MAX_VALUE);
    assertThat(world.evict("b-0")).startsWith("OTHER_ZONE_SHORT");
    assertThat(world.lower("a", 3)).isEqualTo("allow []");
  }

  @Test
  void aPodWithoutItsSetMayGoOnlyWhenItIsDown() {
    world.sets.remove("a");
    assertThat(world.evict("a-0")).startsWith("UNKNOWN: a-0 has no StatefulSet");
    world.pod("a-0").ready(false);
    assertThat(world.evict("a-0")).startsWith("allow");
    assertThat(world.evict("stranger-0")).startsWith("allow");
  }
}
