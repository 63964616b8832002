package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OpeningTest {
  private static final Opening A = new Opening(Opening.Mode.OPEN, "a", List.of("s-0", "s-3"), 0);

  private final World world = World.spread("abcabc").annotateAll(Keys.MAX_UNAVAILABLE, "2");

  private Opening after(Opening now, String... evicted) {
    return now.next(world.state(), Set.of(evicted), null);
  }

  @Test
  void aDrainOpensItsZoneOnceItsFirstEvictionIsGranted() {
    world.evict("s-0");
    assertThat(after(Opening.AT_REST)).isEqualTo(Opening.AT_REST);
    assertThat(after(Opening.AT_REST, "s-0")).isEqualTo(A);
    world.pod("s-0").terminate();
    assertThat(after(Opening.AT_REST)).isEqualTo(A);
  }

  @Test
  void anOpenZoneIsClosedBeforeAnythingElseOpens() {
    assertThat(after(A)).isEqualTo(Opening.CLOSED);
    assertThat(A.next(world.state(), Set.of(), "b")).isEqualTo(Opening.CLOSED);
    assertThat(after(Opening.CLOSED)).isEqualTo(Opening.AT_REST);
  }

  @Test
  void theOperatorGetsNoZoneWhileAnEvictionElsewhereHasNotLanded() {
    assertThat(Opening.AT_REST.next(world.state(), Set.of("s-1"), "a")).isEqualTo(Opening.CLOSED);
    assertThat(Opening.AT_REST.next(world.state(), Set.of(), "a")).isEqualTo(A);
  }

  @Test
  void nothingMovesWhereKubernetesRefusesEvictionsByItself() {
    world.pod("s-0").ready(false);
    world.pod("s-1").ready(false);
    assertThat(after(Opening.AT_REST)).isEqualTo(Opening.AT_REST);
    world.annotateAll(Keys.MAX_UNAVAILABLE, "1").pod("s-1").ready(true);
    assertThat(after(Opening.AT_REST)).isEqualTo(Opening.AT_REST);
  }

  @Test
  void whatKubernetesCannotSeeClosesTheOtherZones() {
    world.annotateAll(Keys.MAX_UNAVAILABLE, "1").lostNodes.add("node-s-0");
    assertThat(after(Opening.AT_REST)).isEqualTo(new Opening(Opening.Mode.OPEN, "a", A.pods(), 1));
    world.ringStates.put("s-1", "UNHEALTHY");
    assertThat(after(Opening.AT_REST)).isEqualTo(Opening.CLOSED);
  }
}
