package io.zonestack.guard.downscale;

import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.policy.DownscaleHistory;
import io.zonestack.guard.policy.GroupState;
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

/** Reads a {@link DownscaleHistory} from the zone tracker and the PersistentVolumeClaims. */
record DownscaleHistoryReader(Rest rest, ZoneTracker tracker) {
  /** A StatefulSet creates a claim just before its first pod, so this much older is still new. */
  private static final Duration SAME_BIRTH = Duration.ofSeconds(2);

  /**
   * Call this after reading the ledger. A time leaves the ledger only once the tracker has it, so
   * in that order none is missed.
   *
   * @throws UnknownStateException if the tracker is unreachable or corrupt
   */
  DownscaleHistory of(GroupState state) {
    String namespace = state.group().id().namespace();
    Set<String> used = new HashSet<>();
    for (GuardedSet set : state.group().sets()) {
      List<OrdinalState> unknown = DownscaleHistory.ofUnknownPast(state, set);
      if (!unknown.isEmpty() && !set.claimTemplates().isEmpty()) {
        Map<String, Instant> bound = boundClaims(namespace, set);
        unknown.stream()
            .filter(ordinal -> hasOlderClaim(ordinal, bound))
            .map(OrdinalState::name)
            .forEach(used::add);
      }
    }
    return new DownscaleHistory(tracker.read(namespace, DownscaleHistory.keys(state)), used);
  }

  /** The creation time of each bound claim, by name. Claims carry their set's selector labels. */
  private Map<String, Instant> boundClaims(String namespace, GuardedSet set) {
    String selector =
        set.podLabels().entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.joining(","));
    return rest.list(ListSelector.of(Kind.PVC).in(namespace).labelled(selector)).stream()
        .filter(claim -> !claim.at("/spec/volumeName").asText("").isEmpty())
        .collect(
            Collectors.toMap(
                claim -> Key.of(claim).name(),
                claim -> Instant.parse(claim.at("/metadata/creationTimestamp").asText())));
  }

  private static boolean hasOlderClaim(OrdinalState ordinal, Map<String, Instant> bound) {
    PodSnapshot pod = ordinal.pod();
    return ordinal.set().claimTemplates().stream()
        .map(template -> bound.get(template + "-" + ordinal.name()))
        .anyMatch(
            made -> made != null && (pod == null || made.plus(SAME_BIRTH).isBefore(pod.created())));
  }
}
