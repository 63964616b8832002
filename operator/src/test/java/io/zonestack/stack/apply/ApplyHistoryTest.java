package io.zonestack.stack.apply;

import static io.zonestack.stack.model.StackFixtures.NOW;
import static io.zonestack.stack.model.StackFixtures.stack;
import static io.zonestack.testing.TestStack.PINNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.api.ZoneStackStatus;
import io.zonestack.kube.Kind;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ResourceRef;
import java.util.List;
import org.junit.jupiter.api.Test;

class ApplyHistoryTest {
  private static final ResourceRef SERVICE = new ResourceRef(Kind.SERVICE, "logs");

  private final ApplyHistory history = new ApplyHistory();

  @Test
  void aRefusalIsRememberedForAWhileAndOnlyForTheSameRequest() {
    history.settle(SERVICE, "v1", null, List.of("over quota"), NOW);

    assertThat(history.recall(SERVICE, "v1", null, NOW.plusSeconds(29)))
        .contains(List.of("over quota"));
    assertThat(history.recall(SERVICE, "v1", null, NOW.plusSeconds(30))).isEmpty();
    assertThat(history.recall(SERVICE, "v2", null, NOW)).isEmpty();
  }

  @Test
  void aChangeIsKeptUntilAStatusThatShowsItIsStored() {
    ZoneStackStatus old = stack(PINNED, "components: []").status();
    ZoneStackStatus next = stack(PINNED, "components: [{name: querier}]").status();
    history.addUnreported(
        new ObjectChange(ObjectChange.Action.DELETE, "Service", "logs", "", List.of()));

    history.reportedIn(next, history.unreported());
    history.dropReported(old);
    assertThat(history.unreported()).hasSize(1);

    history.reportedIn(next, history.unreported());
    history.dropReported(next);
    assertThat(history.unreported()).isEmpty();
  }
}
