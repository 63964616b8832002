package io.zonestack.health;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.topology.Resolution;
import io.zonestack.topology.Zones;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares a pod's zone annotation with the zone of its node, and explains a difference. */
public final class PodZones {
  private PodZones() {}

  /** The pod's zone annotation, which is what its containers see. */
  public static Optional<String> annotated(Pod pod) {
    return Optional.ofNullable(pod.getMetadata().getAnnotations().get(Keys.ZONE))
        .filter(zone -> !zone.isEmpty());
  }

  /** What is wrong with a zone-aware pod's zone, if anything is. */
  public static Optional<String> problem(Pod pod, RelatedObjects related) {
    String node = pod.getSpec().getNodeName();
    if (node == null || !pod.getMetadata().getLabels().containsKey(Keys.ZONE_AWARE)) {
      return Optional.empty();
    }
    Optional<String> zone = annotated(pod);
    if (zone.isEmpty()) {
      return Optional.of(whyNone(pod, related));
    }
    return ofNode(pod.getMetadata(), node, related)
        .filter(now -> !now.equals(zone.get()))
        .map(now -> "node " + node + " is now in " + now + "; the pod keeps " + zone.get());
  }

  /** The zone that a pod, or a pod of this template, has on a node. */
  static Optional<String> ofNode(ObjectMeta pod, @Nullable String node, RelatedObjects related) {
    return node != null && resolve(pod, node, related) instanceof Resolution.Zone zone
        ? Optional.of(zone.name())
        : Optional.empty();
  }

  static String whyNone(Pod pod, RelatedObjects related) {
    if (annotated(pod).isPresent()) {
      return "it has one now, and starts when the kubelet next tries";
    }
    if (!pod.getMetadata().getLabels().containsKey(Keys.ZONE_AWARE)) {
      return "it lacks the label " + Keys.ZONE_AWARE + ", so the operator ignores it";
    }
    if (related.nodeLabels() != null
        && resolve(pod.getMetadata(), pod.getSpec().getNodeName(), related)
            instanceof Resolution.Unresolved unresolved) {
      return unresolved.message();
    }
    return "the operator has not annotated it; check that the operator runs, and the pod's Events";
  }

  private static Resolution resolve(ObjectMeta pod, String node, RelatedObjects related) {
    List<String> keys = Zones.keys(pod.getAnnotations().get(Keys.ZONE_LABELS));
    return Zones.resolve(keys, node, related.labelsOf(node).orElse(null));
  }
}
