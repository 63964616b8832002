package io.zonestack.guard.model;

import io.zonestack.api.ZoneStackStatus.Transition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is rolling, what is held and why, for status, metrics and the commands.
 *
 * @param rolloutHold why no more pods are replaced now; null if none is outdated or some may go. A
 *     healthy rollout also shows {@code BUDGET_SPENT} or {@code ZONE_RECOVERING} most of the time.
 * @param downscaleHold why the operator's own downscale waits, as last stored in the ledger
 * @param transition the change of a stack's zones, or its recovery, that is under way
 */
public record GroupReport(
    GroupId id,
    List<ZoneSummary> zones,
    @Nullable Hold rolloutHold,
    @Nullable Hold downscaleHold,
    @Nullable Transition transition) {

  /** A zone's part in a rollout. */
  public enum RolloutPhase {
    DONE,
    ROLLING,
    QUEUED,
    PAUSED
  }

  /**
   * One zone of the group.
   *
   * @param down the reason for each pod that counts as down
   * @param evictionHold why a ready pod of this zone may not be evicted now; null if one may
   */
  public record ZoneSummary(
      String name,
      int desired,
      int ready,
      int updated,
      int outdated,
      RolloutPhase rollout,
      List<String> down,
      @Nullable Hold evictionHold) {}

  /** The same report, with these holds where it has none. */
  public GroupReport orHeldBy(@Nullable Hold rollout, @Nullable Hold downscale) {
    return new GroupReport(
        id,
        zones,
        rolloutHold == null ? rollout : rolloutHold,
        downscaleHold == null ? downscale : downscaleHold,
        transition);
  }

  /** How many pods a rollout has yet to replace. */
  public int outdated() {
    return zones.stream().mapToInt(ZoneSummary::outdated).sum();
  }
}
