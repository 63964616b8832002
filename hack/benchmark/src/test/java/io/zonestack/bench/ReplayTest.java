package io.zonestack.bench;

import static io.zonestack.bench.ObjectState.Phase.GONE;
import static io.zonestack.bench.ObjectState.Phase.READY;
import static io.zonestack.bench.ObjectState.Phase.TERMINATING;
import static io.zonestack.bench.ObjectState.Phase.UNREADY;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.bench.Invariant.Violation;
import io.zonestack.bench.ObjectState.Phase;
import io.zonestack.bench.ObjectState.PodState;
import io.zonestack.bench.ObjectState.SetState;
import io.zonestack.bench.Replay.DeletionCause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which histories count as a violation, and which as ordinary work. */
class ReplayTest {
  private final List<ObjectState> history = new ArrayList<>();
  private final Map<String, DeletionCause> evictions = new HashMap<>();

  @BeforeEach
  void twoZonesOfOnePod() {
    for (String zone : List.of("a", "b")) {
      set(zone, 1, "old");
      pod(zone + "-0", "old", READY);
    }
  }

  private void set(String name, int replicas, String release) {
    history.add(new SetState(history.size(), new ObjectKey("obs", name), replicas, release));
  }

  private void pod(String name, String release, Phase phase) {
    pod(name, release, phase, false);
  }

  private void evict(String name, DeletionCause cause) {
    pod(name, "old", TERMINATING, true);
    evictions.put(name + "old", cause);
  }

  private void pod(String name, String release, Phase phase, boolean evicted) {
    String zone = name.substring(0, 1);
    ObjectKey key = new ObjectKey("obs", name);
    history.add(
        new PodState(
            history.size(),
            key,
            name + release,
            "ingester",
            release,
            zone,
            true,
            zone,
            evicted,
            phase));
  }

  private Replay replay() {
    return new Replay(history, Map.of("a", "a", "b", "b"), evictions);
  }

  private List<Invariant> broken() {
    return replay().violations.stream().map(Violation::invariant).toList();
  }

  @Test
  void aZoneIsDownUntilItsPodsSuccessorIsReady() {
    set("a", 1, "new");
    set("b", 1, "new");
    pod("a-0", "old", GONE);
    pod("a-0", "new", UNREADY);
    pod("b-0", "old", TERMINATING);
    assertThat(broken()).containsExactly(Invariant.ONE_ZONE_DOWN);

    history.remove(history.size() - 1);
    pod("a-0", "new", READY);
    pod("b-0", "old", TERMINATING);
    assertThat(broken()).isEmpty();
  }

  @Test
  void aLeaverHoldsItsZoneUntilItIsGone() {
    set("a", 0, "old");
    set("b", 0, "old");
    pod("a-0", "old", TERMINATING);
    pod("b-0", "old", TERMINATING);
    assertThat(broken()).containsExactly(Invariant.ONE_ZONE_DOWN);

    history.remove(history.size() - 1);
    pod("a-0", "old", GONE);
    pod("b-0", "old", TERMINATING);
    assertThat(broken()).isEmpty();
  }

  @Test
  void anEvictionThatNoGuardSawIsNoExcuse() {
    evict("a-0", DeletionCause.EVICTION);
    evict("b-0", DeletionCause.EVICTION);
    assertThat(broken()).containsExactly(Invariant.ONE_ZONE_DOWN);

    evictions.put("b-0old", DeletionCause.UNGUARDED_EVICTION);
    assertThat(broken()).containsExactly(Invariant.ONE_ZONE_DOWN);
  }

  @Test
  void aGuardMustSeeThePodThatAnUnguardedEvictionTook() {
    evict("a-0", DeletionCause.UNGUARDED_EVICTION);
    evict("b-0", DeletionCause.EVICTION);
    assertThat(broken()).containsExactly(Invariant.ONE_ZONE_DOWN);
  }

  @Test
  void anEvictionThatNeverLandedExcusesNothing() {
    evictions.put("b-0old", DeletionCause.UNGUARDED_EVICTION);
    set("a", 1, "new");
    pod("a-0", "old", TERMINATING);
    pod("b-0", "old", TERMINATING);
    assertThat(broken()).containsExactly(Invariant.NO_NEEDLESS_RESTART, Invariant.ONE_ZONE_DOWN);
  }

  @Test
  void anUpToDatePodHasNoReasonToGo() {
    set("b", 1, "new");
    pod("a-0", "old", TERMINATING);
    assertThat(broken()).containsExactly(Invariant.NO_NEEDLESS_RESTART);
  }
}
