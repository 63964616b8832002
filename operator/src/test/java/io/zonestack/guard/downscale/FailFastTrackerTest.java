package io.zonestack.guard.downscale;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zonestack.guard.downscale.tracker.UnreachableTracker;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FailFastTrackerTest {
  private Instant now = Instant.EPOCH;

  @Test
  void leavesAnUnreachableStoreAloneForAMomentInThatNamespace() {
    var tracker = new FailFastTracker(new UnreachableTracker(), () -> now);
    assertThatThrownBy(() -> tracker.read("obs", Set.of())).hasMessageEndingWith("call 1");
    now = now.plusSeconds(4);
    assertThatThrownBy(() -> tracker.read("obs", Set.of())).hasMessageEndingWith("call 1");
    assertThatThrownBy(() -> tracker.read("other", Set.of())).hasMessageEndingWith("call 2");
    now = now.plusSeconds(1);
    assertThatThrownBy(() -> tracker.read("obs", Set.of())).hasMessageEndingWith("call 3");
  }
}
