package io.zonestack.health;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An ordinal that a StatefulSet asks for, whether or not it has a pod.
 *
 * @param count 1, but for the one entry that stands for the missing tail of a huge set
 * @param zone where it is or will be, if that is known
 */
record OrdinalStatus(int count, @Nullable String zone, boolean ready, boolean updated) {
  /** Ordinals further than this beyond the number of pods are not looked at one by one. */
  private static final int MOST_MISSING = 1000;

  static List<OrdinalStatus> of(StatefulSet set, RelatedObjects around) {
    var ordinals = set.getSpec().getOrdinals();
    long first = ordinals == null ? 0 : WorkloadVerdicts.count(ordinals.getStart());
    int desired = WorkloadVerdicts.replicas(set.getSpec().getReplicas());
    List<Pod> pods = WorkloadVerdicts.podsOf(set, around);
    Optional<String> pinned = pinnedZone(set, pods, first, around);
    Map<String, Pod> byName = new HashMap<>();
    pods.forEach(pod -> byName.put(pod.getMetadata().getName(), pod));

    int known = Math.min(desired, pods.size() + MOST_MISSING);
    List<OrdinalStatus> replicas = new ArrayList<>();
    for (long ordinal = first; ordinal < first + known; ordinal++) {
      String name = set.getMetadata().getName() + "-" + ordinal;
      Pod pod = byName.get(name);
      boolean ready = pod != null && PodVerdicts.isReady(pod);
      Optional<String> zone = Optional.ofNullable(pod).flatMap(PodZones::annotated);
      if (!ready) {
        zone = zone.or(() -> pinned).or(() -> zoneOfClaims(set, name, around));
      }
      boolean updated = pod != null && WorkloadVerdicts.isUpdated(pod, set);
      replicas.add(new OrdinalStatus(1, zone.orElse(null), ready, updated));
    }
    if (known < desired) {
      replicas.add(new OrdinalStatus(desired - known, pinned.orElse(null), false, false));
    }
    return replicas;
  }

  private static Optional<String> pinnedZone(
      StatefulSet set, List<Pod> pods, long first, RelatedObjects around) {
    String value = set.getMetadata().getAnnotations().get(Keys.PINNED_TO);
    if (value == null) {
      return Optional.empty();
    }
    // The pinned value is only a part of the zone's name when there are several keys.
    return Optional.ofNullable(template(set).getAnnotations().get(Keys.ZONE))
        .or(() -> pods.stream().flatMap(pod -> PodZones.annotated(pod).stream()).findFirst())
        .or(() -> zoneOfClaims(set, set.getMetadata().getName() + "-" + first, around))
        .or(() -> Optional.of(value));
  }

  private static Optional<String> zoneOfClaims(StatefulSet set, String pod, RelatedObjects around) {
    return set.getSpec().getVolumeClaimTemplates().stream()
        .flatMap(claim -> around.claim(set, claim.getMetadata().getName() + "-" + pod).stream())
        .flatMap(claim -> PodZones.ofNode(template(set), Claims.firstNode(claim), around).stream())
        .findFirst();
  }

  static ObjectMeta template(StatefulSet set) {
    return Optional.ofNullable(set.getSpec().getTemplate())
        .map(template -> template.getMetadata())
        .orElseGet(ObjectMeta::new);
  }
}
