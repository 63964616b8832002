package io.zonestack.guard.ledger;

import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.policy.GroupReports;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reports on the cached groups. It adds the leader's failures to act on a group, which the group's
 * ledger may be unable to hold.
 */
public final class GroupReporter {
  private final GroupCache groups;
  private final Map<GroupId, Hold> rolloutFailures = new ConcurrentHashMap<>();
  private final Map<GroupId, Hold> downscaleFailures = new ConcurrentHashMap<>();

  public GroupReporter(GroupCache groups) {
    this.groups = groups;
  }

  /** Shows why a rollout's last attempt failed, or with null that it did not. */
  public void rolloutFailed(GroupId id, @Nullable Hold why) {
    note(rolloutFailures, id, why);
  }

  /** The same for a downscale. */
  public void downscaleFailed(GroupId id, @Nullable Hold why) {
    note(downscaleFailures, id, why);
  }

  private void note(Map<GroupId, Hold> failures, GroupId id, @Nullable Hold why) {
    if (!Objects.equals(why, why == null ? failures.remove(id) : failures.put(id, why))) {
      groups.notifyOf(id);
    }
  }

  /** What is rolling and what is held. A damaged ledger holds both rollout and downscale. */
  public Optional<GroupReport> report(GroupId id) {
    Hold damage = groups.stored(id).map(StoredLedger::damage).map(Hold::unknown).orElse(null);
    return groups
        .state(id)
        .map(GroupReports::of)
        .map(report -> report.orHeldBy(rolloutFailures.get(id), downscaleFailures.get(id)))
        .map(
            report ->
                damage == null
                    ? report
                    : new GroupReport(id, report.zones(), damage, damage, report.transition()));
  }
}
