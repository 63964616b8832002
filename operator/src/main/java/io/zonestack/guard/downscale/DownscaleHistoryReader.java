package io.zonestack.guard.downscale;

import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.downscale.tracker.ZoneTrackerException;
import io.zonestack.guard.model.Downscales;
import io.zonestack.guard.model.GroupState;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.History;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.UnknownStateException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers what a downscale must know of the past: the zone tracker's times, and old volumes. */
final class DownscaleHistoryReader {
  /** A set makes a claim just before the first pod that uses it. */
  private static final Duration SAME_BIRTH = Duration.ofSeconds(2);

  private final Rest rest;
  private final ZoneTracker tracker;

  DownscaleHistoryReader(Rest rest, ZoneTracker tracker) {
    this.rest = rest;
    this.tracker = tracker;
  }

  /**
   * Call it after reading the ledger, from which a time goes only once the tracker has it.
   *
   * @param shrinking the sets that may lose pods
   * @throws UnknownStateException when the tracker is unreachable or corrupt
   */
  History of(GroupState state, List<GuardedSet> shrinking) {
    String namespace = state.group().id().namespace();
    Set<String> used = new HashSet<>();
    for (GuardedSet set : shrinking) {
      List<OrdinalState> unknown = Downscales.ofUnknownPast(state, set);
      if (!unknown.isEmpty() && !set.claims().isEmpty()) {
        Map<String, Instant> bound = boundClaims(namespace, set);
        unknown.stream()
            .filter(seat -> hasOlderClaim(seat, bound))
            .map(OrdinalState::name)
            .forEach(used::add);
      }
    }
    try {
      return new History(tracker.read(namespace, History.keys(state)), used);
    } catch (ZoneTrackerException e) {
      throw new UnknownStateException(String.valueOf(e.getMessage()), e);
    }
  }

  /** When each was made, by name. A set gives its claims the labels of its selector. */
  private Map<String, Instant> boundClaims(String namespace, GuardedSet set) {
    String selector =
        set.podLabels().entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.joining(","));
    return rest.list(ListSelector.of(Kind.CLAIM).in(namespace).labelled(selector)).stream()
        .filter(claim -> !claim.at("/spec/volumeName").asText("").isEmpty())
        .collect(
            Collectors.toMap(
                claim -> Key.of(claim).name(),
                claim -> Instant.parse(claim.at("/metadata/creationTimestamp").asText())));
  }

  private static boolean hasOlderClaim(OrdinalState seat, Map<String, Instant> bound) {
    PodSnapshot pod = seat.pod();
    return seat.set().claims().stream()
        .map(template -> bound.get(template + "-" + seat.name()))
        .anyMatch(
            made -> made != null && (pod == null || made.plus(SAME_BIRTH).isBefore(pod.created())));
  }
}
