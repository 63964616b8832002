package io.zonestack.guard.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is rolling, what is held and why, for status, metrics and the command line.
 *
 * @param rolloutHold why no more pods are replaced now; null when none is outdated or some may go.
 *     {@code BUDGET_SPENT} and {@code ZONE_RECOVERING} are also how a healthy rollout spends its
 *     time.
 * @param downscaleHold why the operator's own downscale waits, as the operator last noted it
 */
public record GroupReport(
    GroupId id, List<Zone> zones, @Nullable Hold rolloutHold, @Nullable Hold downscaleHold) {

  /** A zone's part in a rollout. */
  public enum Progress {
    DONE,
    ROLLING,
    QUEUED,
    PAUSED
  }

  /**
   * One zone.
   *
   * @param down why each pod that counts as down does
   * @param evictionHold why a ready pod of this zone may not be evicted now; null when one may
   */
  public record Zone(
      String name,
      int desired,
      int ready,
      int updated,
      int outdated,
      Progress rollout,
      List<String> down,
      @Nullable Hold evictionHold) {}

  public static GroupReport of(Group group, Ledger ledger, Instant now) {
    return of(GroupState.of(group, ledger, now));
  }

  public static GroupReport of(GroupState state) {
    boolean rolling = state.seats().stream().anyMatch(OrdinalState::outdated);
    var zones = new ArrayList<Zone>();
    state.zones().forEach((name, seats) -> zones.add(zone(state, name, seats, rolling)));
    return new GroupReport(
        state.group().id(),
        zones,
        Rollouts.next(state) instanceof Hold hold ? hold : null,
        state.ledger().downscaleHold());
  }

  /** The same zones, with everything held for one reason. */
  public GroupReport heldBy(Hold hold) {
    return new GroupReport(
        id,
        zones.stream()
            .map(
                z ->
                    new Zone(
                        z.name, z.desired, z.ready, z.updated, z.outdated, z.rollout, z.down, hold))
            .toList(),
        hold,
        hold);
  }

  /** Pods that a rollout has yet to replace. */
  public int outdated() {
    return zones.stream().mapToInt(Zone::outdated).sum();
  }

  private static Zone zone(
      GroupState state, String name, List<OrdinalState> seats, boolean rolling) {
    Optional<Hold> eviction =
        seats.stream()
            .filter(seat -> !seat.down())
            .findFirst()
            .flatMap(seat -> Evictions.hold(state, seat));
    return new Zone(
        name,
        count(seats, OrdinalState::wanted),
        count(seats, OrdinalState::serving),
        count(seats, OrdinalState::updated),
        count(seats, OrdinalState::outdated),
        progress(seats, rolling),
        seats.stream().filter(OrdinalState::down).map(OrdinalState::trouble).toList(),
        eviction.orElse(null));
  }

  private static Progress progress(List<OrdinalState> seats, boolean rolling) {
    boolean whole = seats.stream().noneMatch(OrdinalState::down);
    if (count(seats, OrdinalState::outdated) == 0) {
      return whole || !rolling ? Progress.DONE : Progress.ROLLING;
    }
    if (count(seats, seat -> seat.outdated() && !seat.set().settings().paused()) == 0) {
      return Progress.PAUSED;
    }
    return whole && count(seats, OrdinalState::updated) == 0 ? Progress.QUEUED : Progress.ROLLING;
  }

  private static int count(List<OrdinalState> seats, Predicate<OrdinalState> test) {
    return (int) seats.stream().filter(test).count();
  }
}
