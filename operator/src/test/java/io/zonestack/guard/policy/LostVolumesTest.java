package io.zonestack.guard.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.OrdinalState;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LostVolumesTest {
  /** From a flush at 10:00, to the index rotation at 10:15, its upload and the readers' resync. */
  private static final int UNTIL_QUERYABLE = 15 * 60 + 150 + 5 * 60;

  private final World world = World.pinned(2);

  @Test
  void anIngesterOnANewVolumeHoldsEveryDisruptionUntilTheFlushIsQueryable() {
    replaceVolume("c-0");
    assertThat(world.ledger.inUse()).isTrue();
    assertThat(phase()).isEqualTo(Transition.FLUSHING);
    flush();
    assertThat(phase()).isEqualTo(Transition.SYNCING);
    assertThat(world.state().nextDeadline()).contains(World.START.plusSeconds(UNTIL_QUERYABLE));

    world.pass(UNTIL_QUERYABLE - 1);
    assertThat(List.of(world.evict("a-0"), world.lower("b", 1), world.release("r2").roll()))
        .allSatisfy(
            answer -> assertThat(answer).startsWith("ZONE_RECOVERING: the volume of c-0 is lost"));
    assertThat(Opening.AT_REST.next(world.state(), Set.of(), "a")).isEqualTo(Opening.CLOSED);
    assertThat(LostVolumes.finished(world.state(), null)).isEmpty();

    world.pass(1);
    assertThat(world.evict("a-0")).isEqualTo("allow []");
    assertThat(LostVolumes.finished(world.state(), null))
        .extracting(Loss::pod)
        .containsExactly("c-0");
  }

  @Test
  void withNoFlushTheHoldLastsUntilLokiHasFlushedByItself() {
    world.annotateAll(Keys.UNFLUSHED_FOR, "1h").annotateAll(Keys.INDEX_RESYNC, "6m");
    replaceVolume("c-0");
    world.pass(3600 + UNTIL_QUERYABLE + 59);
    assertThat(world.evict("a-0")).startsWith("ZONE_RECOVERING");
    world.pass(1);
    assertThat(world.evict("a-0")).isEqualTo("allow []");
  }

  @Test
  void theTimeThatASurvivorIsDownDoesNotCountTowardsItsOwnFlush() {
    replaceVolume("c-0");
    world.pod("a-1").crash();
    world.pass(5 * 3600);
    world.settle();
    world.pod("a-1").ready(true);
    assertThat(world.evict("b-0")).startsWith("ZONE_RECOVERING");
  }

  @Test
  void everyIngesterThatRanInAnotherZoneMustFlushEvenIfItIsDown() {
    world.pod("a-1").crash();
    world.set("b").scale(3);
    world.create("b-2");
    world.destroy("c-0");
    assertThat(survivors()).containsExactly("a-0", "a-1", "b-0", "b-1");

    die("b-0");
    declare("b-0", false);
    assertThat(survivors()).containsExactly("a-0", "a-1", "b-1", "c-1");
  }

  @Test
  void aFlushDoesNotCountForALaterLoss() {
    replaceVolume("c-0");
    List<Loss> asked = LostVolumes.toFlush(world.state());
    replaceVolume("c-0");
    world.ledger = LostVolumes.flushed(world.ledger, asked, world.now);
    assertThat(LostVolumes.toFlush(world.state())).hasSize(1).doesNotContainAnyElementsOf(asked);
  }

  @Test
  void theClaimOfAnIngesterThatLeftOrNeverRanIsNoLoss() {
    world.lower("a", 1);
    world.prepared();
    world.set("a").scale(1);
    world.reconcile();
    world.settle();
    world.ledger = world.ledger.release(world.ledger.reservations());
    world.set("b").scale(3);
    world.create("b-2");
    world.settle();

    world.destroy("a-1");
    world.destroy("b-2");
    assertThat(world.state().ledger().losses()).isEmpty();
  }

  @Test
  void aDeadEntryIsForgottenOnlyOnceItsLinesAreQueryableAndItsVolumeIsGone() {
    die("c-0");
    declare("c-0", false);
    flush();
    world.pass(UNTIL_QUERYABLE);
    assertThat(phase()).isEqualTo(Transition.RECOVERABLE);
    assertThat(toForget()).isEmpty();

    world.destroy("c-0");
    assertThat(toForget()).containsExactly("c-0");
    assertThat(LostVolumes.finished(world.state(), world.ring())).isEmpty();

    world.deadEntries.clear();
    assertThat(LostVolumes.finished(world.state(), world.ring())).hasSize(1);
    assertThat(LostVolumes.finished(world.state(), null)).as("with no ring to prove it").isEmpty();
  }

  @Test
  void aHurriedEntryGoesAtOnceButDisruptionsStillWait() {
    die("c-0");
    declare("c-0", false);
    world.destroy("c-0");
    assertThat(toForget()).isEmpty();

    world.ledger = LostVolumes.declare(world.ledger, List.of(loss("c-0", "", true)));
    assertThat(toForget()).containsExactly("c-0");
    assertThat(world.ledger.losses()).hasSize(1);
    assertThat(LostVolumes.hold(world.state())).isPresent();
  }

  @Test
  void anEntryThatAProcessMayOwnIsNotForgotten() {
    die("c-0");
    declare("c-0", true);
    world.destroy("c-0");
    world.create("c-0");
    assertThat(toForget()).as("its successor has a node").isEmpty();

    world.pod("c-0").scheduled = false;
    assertThat(toForget()).containsExactly("c-0");

    world.deadEntries.clear();
    world.ringStates.put("c-0", "ACTIVE");
    assertThat(toForget()).as("it has a heartbeat").isEmpty();
  }

  @Test
  void declaringAgainKeepsTheProgress() {
    die("c-0");
    declare("c-0", false);
    flush();
    Ledger before = world.ledger;
    world.pass(60);
    declare("c-0", false);
    assertThat(world.ledger).isEqualTo(before);
  }

  @Test
  void aDeclaredLossEndsWhenItsIngesterReturnsOnItsVolume() {
    die("c-0");
    declare("c-0", false);
    world.lostNodes.clear();
    assertThat(world.state().ledger().losses()).hasSize(1);
    world.deadEntries.clear();
    assertThat(world.state().ledger().losses()).isEmpty();
  }

  private void replaceVolume(String pod) {
    world.destroy(pod);
    world.reconcile();
    world.settle();
  }

  private void die(String pod) {
    world.lostNodes.add("node-" + pod);
    world.deadEntries.add(pod);
  }

  private void declare(String pod, boolean hurried) {
    Loss loss = loss(pod, world.claims.getOrDefault(pod, ""), hurried);
    world.ledger = LostVolumes.declare(world.ledger, List.of(loss));
  }

  private Loss loss(String pod, String claim, boolean hurried) {
    return new Loss(pod, world.zoneOf(pod), claim, world.now, null, hurried);
  }

  private void flush() {
    world.ledger = LostVolumes.flushed(world.ledger, LostVolumes.toFlush(world.state()), world.now);
  }

  private List<String> survivors() {
    return LostVolumes.survivors(world.state()).stream().map(OrdinalState::name).toList();
  }

  private List<String> toForget() {
    return LostVolumes.toForget(world.state(), world.ring());
  }

  private String phase() {
    return Phases.of(world.state()).orElseThrow().phase();
  }
}
