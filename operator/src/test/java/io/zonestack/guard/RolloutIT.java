package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.guard.model.Hold;
import io.zonestack.testing.TestCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RolloutIT extends OneOperator {
  private static void awaitHold(Fleet fleet, Hold.Reason reason, String evidence) {
    String series =
        "zonestack_group_held{action=\"rollout\",group=\"%s\",namespace=\"%s\",reason=\"%s\"}";
    eventually(
        () -> {
          assertThat(
                  operator.metric(
                      series.formatted(fleet.id.label(), fleet.namespace, reason.word())))
              .isOne();
          assertThat(requireNonNull(fleet.report().rolloutHold()).message()).contains(evidence);
        });
  }

  @Test
  void rollsZoneByZoneWithinTheBudget() {
    Fleet fleet = guarded(Fleet.rolloutGroup(4, "50%"));
    fleet.rule(kubelets -> kubelets.delayStart(fleet.all(), Duration.ofMillis(200)));
    Outages outages = fleet.watch();

    fleet.release("app:2");
    fleet.awaitSettled();

    assertThat(fleet.podsWithImage("app:2")).hasSize(12);
    assertThat(outages.order()).containsExactly("a", "b", "c");
    assertThat(outages.overlaps()).isEmpty();
    assertThat(outages.mostPods()).isEqualTo(2);
    eventually(
        () ->
            assertThat(fleet.live("c").at("/status/currentRevision"))
                .isEqualTo(fleet.live("c").at("/status/updateRevision")));
  }

  @Test
  void rollsASpreadStackByItsPodsZones() {
    Fleet fleet = guarded(Fleet.ingesters(false, 6));
    Outages outages = fleet.watch();

    fleet.release("app:2");
    fleet.awaitSettled();

    assertThat(outages.order()).isEqualTo(TestCluster.ZONES);
    assertThat(outages.overlaps()).isEmpty();
  }

  @Test
  void aBrokenImageStopsWithinTheBudgetAndItsFixRollsOut() {
    Fleet fleet = guarded(Fleet.rolloutGroup(2, "1"));
    Outages outages = fleet.watch();

    fleet.release("crashloop:2");
    awaitHold(fleet, Hold.Reason.BUDGET_SPENT, "a-0 is not ready");
    assertThat(fleet.podsWithImage("crashloop:2")).containsExactly("a-0");

    fleet.release("app:3");
    fleet.awaitSettled();
    assertThat(fleet.podsWithImage("app:3")).hasSize(6);
    assertThat(outages.overlaps()).isEmpty();
  }

  @Test
  void aPausedZoneWaitsAndWhileItIsShortSoDoTheOthers() {
    Fleet fleet = guarded(Fleet.rolloutGroup(1, "1"));
    fleet.annotate("a", "grafana.com/rollout-paused", "true");
    var unready = fleet.rule(kubelets -> kubelets.holdUnready(fleet.pod("a-0")));
    eventually(() -> assertThat(fleet.report().zones().get(0).down()).isNotEmpty());

    fleet.release("app:2");
    awaitHold(fleet, Hold.Reason.OTHER_ZONE_SHORT, "a-0 is not ready");
    assertThat(fleet.podsWithImage("app:2")).isEmpty();

    unready.close();
    awaitHold(fleet, Hold.Reason.PAUSED, "the rollout of a is paused");
    eventually(() -> assertThat(fleet.podsWithImage("app:2")).containsExactly("b-0", "c-0"));

    fleet.annotate("a", "grafana.com/rollout-paused", null);
    eventually(() -> assertThat(fleet.podsWithImage("app:2")).hasSize(3));
  }

  @Test
  void tellsOfSettingsThatItDoesNotRead() {
    Fleet fleet = guarded(Fleet.rolloutGroup(1, "1"));
    assertThat(fleet.scale("c", 0)).isEqualTo("ok");
    eventually(() -> assertThat(fleet.events("ZoneScaledToZero")).hasSize(1));
    fleet.annotate("a", "grafana.com/rollout-delayed-downscale", "1h");
    fleet.edit("b", "{\"spec\":{\"updateStrategy\":{\"type\":\"RollingUpdate\"}}}");
    eventually(
        () -> {
          assertThat(fleet.events("SettingIgnored"))
              .singleElement()
              .asString()
              .contains("rollout-delayed-downscale");
          assertThat(fleet.events("RolloutsHeld"))
              .singleElement()
              .asString()
              .contains("b does not have the OnDelete");
        });
  }
}
