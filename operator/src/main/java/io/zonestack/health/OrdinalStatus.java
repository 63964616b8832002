package io.zonestack.health;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.topology.OrdinalZones;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An ordinal that a StatefulSet asks for, whether or not it has a pod.
 *
 * @param count 1, except in the last entry of a huge set, which stands for all remaining ordinals
 * @param zone where it is or will be, if that is known
 */
record OrdinalStatus(int count, @Nullable String zone, boolean ready, boolean updated) {
  /** The most missing pods that get an entry each, so that a mistyped count cannot fill memory. */
  private static final int MOST_MISSING = 1000;

  static List<OrdinalStatus> of(StatefulSet set, RelatedObjects related) {
    var ordinals = set.getSpec().getOrdinals();
    long first = ordinals == null ? 0 : WorkloadVerdicts.count(ordinals.getStart());
    int desired = WorkloadVerdicts.replicas(set.getSpec().getReplicas());
    List<Pod> pods = WorkloadVerdicts.podsOf(set, related);
    Optional<String> pinnedTo =
        Optional.ofNullable(set.getMetadata().getAnnotations().get(Keys.PINNED_TO));
    String templateZone = template(set).getAnnotations().get(Keys.ZONE);
    var zones = new OrdinalZones(pinnedTo.isPresent(), templateZone, related.lastZones());
    Map<String, Pod> byName = new HashMap<>();
    for (Pod pod : pods) {
      byName.put(pod.getMetadata().getName(), pod);
      zones.addPod(pod.getMetadata().getName(), PodZones.annotated(pod).orElse(null));
    }
    String prefix = set.getMetadata().getName() + "-";
    // The pinned value comes last: with several topology keys it is only part of the zone's name.
    Optional<String> pinned =
        pinnedTo.map(value -> zoneOfClaims(set, prefix + first, related).orElse(value));
    Function<String, Optional<String>> zoneOf =
        pod -> zones.zoneOf(pod, () -> zoneOfClaims(set, pod, related).or(() -> pinned));

    int known = Math.min(desired, pods.size() + MOST_MISSING);
    List<OrdinalStatus> replicas = new ArrayList<>();
    for (long ordinal = first; ordinal < first + known; ordinal++) {
      String name = prefix + ordinal;
      Pod pod = byName.get(name);
      boolean ready = pod != null && related.findings().isServing(pod);
      // A ready pod without the annotation has joined the ring without a zone, wherever it runs.
      Optional<String> zone = pod != null && ready ? PodZones.annotated(pod) : zoneOf.apply(name);
      boolean updated = pod != null && WorkloadVerdicts.isUpdated(pod, set);
      replicas.add(new OrdinalStatus(1, zone.orElse(null), ready, updated));
    }
    if (known < desired) {
      String zone = zoneOf.apply(prefix + (first + known)).orElse(null);
      replicas.add(new OrdinalStatus(desired - known, zone, false, false));
    }
    return replicas;
  }

  private static Optional<String> zoneOfClaims(
      StatefulSet set, String pod, RelatedObjects related) {
    return set.getSpec().getVolumeClaimTemplates().stream()
        .flatMap(claim -> related.claim(set, claim.getMetadata().getName() + "-" + pod).stream())
        .map(ClaimVerdicts::firstNode)
        .flatMap(node -> PodZones.ofNode(template(set), node, related).stream())
        .findFirst();
  }

  static ObjectMeta template(StatefulSet set) {
    return Optional.ofNullable(set.getSpec().getTemplate())
        .map(template -> template.getMetadata())
        .orElseGet(ObjectMeta::new);
  }
}
