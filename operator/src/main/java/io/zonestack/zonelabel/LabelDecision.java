package io.zonestack.zonelabel;

import io.zonestack.topology.AllowedLabels;
import io.zonestack.topology.Resolution;
import io.zonestack.topology.Resolution.Reason;
import io.zonestack.topology.Resolution.Unresolved;
import io.zonestack.topology.Resolution.Zone;
import io.zonestack.topology.Zones;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What to do about a pod's zone annotation: a pure function of the pod and its node's labels. */
sealed interface LabelDecision {
  /** The pod needs nothing. */
  record NoChange() implements LabelDecision {}

  /** The pod needs this zone. An empty zone clears one that is known to be wrong. */
  record Annotate(String zone) implements LabelDecision {}

  /** The pod has no zone and cannot be given one yet. */
  record NoZone(Unresolved why) implements LabelDecision {}

  /** The pod's zone differs from its node's. That is reported, and the zone stays. */
  record Mismatch(String message) implements LabelDecision {}

  /**
   * Decides for a pod that is being bound to a node. If the pod has a zone already, it was copied
   * from another pod or restored from a backup, so it is replaced.
   */
  static LabelDecision atBinding(
      ZonePod pod, String node, @Nullable Map<String, String> labels, AllowedLabels allowed) {
    Resolution resolution = Zones.resolve(Zones.keys(pod.keys()), node, labels, allowed);
    if (resolution instanceof Zone zone) {
      return new Annotate(zone.name());
    }
    Reason reason = ((Unresolved) resolution).reason();
    boolean nodeAtFault = reason != Reason.NO_KEYS && reason != Reason.KEY_NOT_ALLOWED;
    return nodeAtFault && !pod.zone().isEmpty() ? new Annotate("") : new NoChange();
  }

  /**
   * Decides for a pod that is being created with a zone, which it may have been copied with. The
   * zone stays only if the labels that its node must have give the same.
   *
   * @param fixed those labels: the pod's nodeSelector, or the labels of the node that it names
   */
  static LabelDecision atCreation(ZonePod pod, Map<String, String> fixed, AllowedLabels allowed) {
    LabelDecision decision = atBinding(pod, pod.node(), fixed, allowed);
    return pod.zone().isEmpty() || decision.equals(new Annotate(pod.zone()))
        ? new NoChange()
        : decision;
  }

  /** Decides for any other pod. A zone that it has is kept, as its containers may have read it. */
  static LabelDecision afterBinding(
      ZonePod pod, @Nullable Map<String, String> labels, AllowedLabels allowed) {
    if (!pod.isBound()) {
      return new NoChange();
    }
    Resolution resolution = Zones.resolve(Zones.keys(pod.keys()), pod.node(), labels, allowed);
    if (resolution instanceof Zone zone) {
      if (pod.zone().isEmpty()) {
        return new Annotate(zone.name());
      }
      return pod.ended() || zone.name().equals(pod.zone())
          ? new NoChange()
          : new Mismatch(
              "the pod is in zone %s, but the labels of node %s now say %s; a bound pod keeps its zone, so restore the labels or delete the pod"
                  .formatted(pod.zone(), pod.node(), zone.name()));
    }
    return pod.zone().isEmpty() && !pod.ended()
        ? new NoZone((Unresolved) resolution)
        : new NoChange();
  }
}
