package io.zonestack.guard;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.kube.Rest;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guards and the stack controller together, driven through the stack's spec alone. */
class StackGuardsIT extends OneOperator {
  private static final String ROLLOUT =
      "  rollout: {maxUnavailable: 100%, minTimeBetweenZoneDownscales: 12h}\n";

  private final TestStack stack = TestStack.of(TestStack.SECRET);

  private void awaitIngesters(int count) {
    eventually(
        () -> {
          List<GroupReport.ZoneSummary> zones =
              Guard.readReport(
                      new Rest(TestCluster.get().client()),
                      GroupId.stack(stack.namespace, "logs"),
                      Instant.now())
                  .zones();
          assertThat(zones).allMatch(zone -> zone.down().isEmpty() && zone.outdated() == 0);
          assertThat(zones.stream().mapToInt(GroupReport.ZoneSummary::ready).sum())
              .isEqualTo(count);
        });
  }

  private void awaitStatus(String text) {
    eventually(() -> assertThat(stack.status().path("conditions").toString()).contains(text));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void growsRollsAndShrinksZoneByZone(boolean pinned) {
    try (var unused = new SimulatedIngesters(TestCluster.get().kubelets())) {
      stack.apply(TestStack.withoutRegion(pinned ? TestStack.PINNED : TestStack.SPREAD) + ROLLOUT);
      awaitIngesters(3);
      stack.edit("{template: {ingester: {replicas: 6}}}");
      awaitIngesters(6);

      try (Outages outages = Outages.ofIngesters(stack.namespace)) {
        stack.edit("{rollout: {paused: true}, template: {ingester: {podLabels: {release: two}}}}");
        awaitStatus("is paused");
        assertThat(outages.order()).isEmpty();
        stack.edit("{rollout: {paused: false}}");
        eventually(() -> assertThat(outages.order()).isEqualTo(TestCluster.ZONES));
        awaitIngesters(6);

        outages.untilDeleted();
        stack.edit("{template: {ingester: {replicas: 3}}}");
        awaitStatus("other zones wait 12h");
        awaitIngesters(5);
        stack.edit("{rollout: {minTimeBetweenZoneDownscales: 0s}}");
        awaitIngesters(3);
        assertThat(outages.overlaps()).isEmpty();
      }
    } finally {
      stack.kubectl("delete", "zonestack", "logs", "--wait=false");
    }
  }
}
