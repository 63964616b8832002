package io.zonestack.guard.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.PodSnapshot.Trouble;
import io.zonestack.kube.Unread;
import io.zonestack.stack.model.StackFixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotsTest {
  private static final String POD =
      """
      metadata:
        name: logs-ingester-0
        creationTimestamp: '2026-03-01T10:00:00Z'
        labels: {app.kubernetes.io/managed-by: %s}
      status:
        phase: Running
        conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-01T%s:00Z'}]
        containerStatuses: [{name: loki, ready: %s, state: {running: {startedAt: '2026-03-01T10:01:00Z'}}}]
        initContainerStatuses: [{name: agent, ready: false, state: {waiting: {reason: CrashLoopBackOff}}}]
      """;

  /** A pod that was never ready stays down, so that a broken sidecar stops its own rollout. */
  @ParameterizedTest
  @CsvSource({
    "zonestack, 11:00, true, true",
    "zonestack, 10:00, true, false",
    "zonestack, 11:00, false, false",
    "helm, 11:00, true, false"
  })
  void anIngesterServesOnWhenOnlyItsSidecarFails(
      String manager, String unreadySince, boolean lokiIsReady, boolean serves) {
    var pod = StackFixtures.tree(POD.formatted(manager, unreadySince, lokiIsReady));

    PodSnapshot seen = Snapshots.pod(Unread.dropFromPod(pod)).orElseThrow();

    assertThat(seen.serving()).isEqualTo(serves);
    assertThat(seen.trouble()).isEqualTo(serves ? Trouble.NONE : Trouble.CRASH_LOOP);
  }
}
