package io.zonestack.guard.policy;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.GroupReport.RolloutPhase;
import io.zonestack.guard.model.GroupReport.ZoneSummary;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sums up the state of a group for status, metrics and the commands. */
public final class GroupReports {
  private GroupReports() {}

  public static GroupReport of(GroupState state) {
    boolean rolling = state.ordinals().stream().anyMatch(OrdinalState::outdated);
    var zones = new ArrayList<ZoneSummary>();
    var byZone = new TreeMap<>(state.zones());
    state.staleEntries().forEach(entry -> byZone.putIfAbsent(entry.zone(), List.of()));
    byZone.forEach((name, ordinals) -> zones.add(zone(state, name, ordinals, rolling)));
    return new GroupReport(
        state.group().id(),
        zones,
        Rollouts.next(state) instanceof Hold hold ? hold : null,
        state.ledger().downscaleHold(),
        Phases.of(state).orElse(null));
  }

  /** Why a query may miss a line that had only two copies, one of them on a removed ingester. */
  public static Optional<String> unsynced(GroupState state) {
    if (!state.ledger().reservations(Reservation.Purpose.LEAVING).isEmpty()) {
      return Optional.of(
          "an ingester is leaving, and queries may miss some of its lines until the index gateways have synced");
    }
    return Optional.ofNullable(state.ledger().syncedAt())
        .map(
            time ->
                "an ingester has left, and queries may miss some of its lines until the index gateways have synced, at "
                    + time);
  }

  private static ZoneSummary zone(
      GroupState state, String name, List<OrdinalState> ordinals, boolean rolling) {
    Optional<Hold> eviction =
        ordinals.stream()
            .filter(ordinal -> !ordinal.down())
            .findFirst()
            .flatMap(ordinal -> Evictions.hold(state, ordinal));
    return new ZoneSummary(
        name,
        count(ordinals, OrdinalState::wanted),
        count(ordinals, OrdinalState::serving),
        count(ordinals, OrdinalState::updated),
        count(ordinals, OrdinalState::outdated),
        progress(ordinals, rolling),
        Stream.concat(
                ordinals.stream().filter(OrdinalState::down).map(OrdinalState::whyDown),
                state.staleEntries().stream()
                    .filter(entry -> name.equals(entry.zone()))
                    .map(Fault::message))
            .toList(),
        eviction.orElse(null));
  }

  private static RolloutPhase progress(List<OrdinalState> ordinals, boolean rolling) {
    boolean whole = ordinals.stream().noneMatch(OrdinalState::down);
    if (count(ordinals, OrdinalState::outdated) == 0) {
      return whole || !rolling ? RolloutPhase.DONE : RolloutPhase.ROLLING;
    }
    if (count(ordinals, ordinal -> ordinal.outdated() && !ordinal.set().policy().paused()) == 0) {
      return RolloutPhase.PAUSED;
    }
    return whole && count(ordinals, OrdinalState::updated) == 0
        ? RolloutPhase.QUEUED
        : RolloutPhase.ROLLING;
  }

  private static int count(List<OrdinalState> ordinals, Predicate<OrdinalState> test) {
    return (int) ordinals.stream().filter(test).count();
  }
}
