package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One ordinal of a StatefulSet, with or without a pod.
 *
 * @param reservations the reservations that make it count as down now
 */
public record OrdinalState(
    GuardedSet set,
    PodName id,
    String zone,
    @Nullable PodSnapshot pod,
    List<Reservation> reservations) {

  public String name() {
    return id.toString();
  }

  /** Whether the set's spec has this ordinal. */
  public boolean wanted() {
    return set.ordinals().contains(id.ordinal());
  }

  /** Whether the ordinal is wanted and its pod is ready, reserved or not. */
  public boolean serving() {
    return wanted() && pod != null && pod.serving();
  }

  /** Whether the pod is missing, unready, terminating, scaled away or reserved. */
  public boolean down() {
    return !serving() || !reservations.isEmpty();
  }

  /** Whether a rollout has yet to replace the pod here. */
  public boolean outdated() {
    return wanted()
        && pod != null
        && set.updateRevision() != null
        && !set.updateRevision().equals(pod.revision());
  }

  public boolean updated() {
    return wanted() && pod != null && !outdated();
  }

  /** Says why this ordinal is down. */
  public String whyDown() {
    if (!wanted()) {
      return name() + (pod == null ? " is not yet out of the ring" : " is leaving");
    }
    if (pod == null) {
      return name() + " is missing";
    }
    if (pod.terminating()) {
      return name() + " is terminating";
    }
    return !pod.ready() || reservations.isEmpty()
        ? name() + " is not ready"
        : name() + " is reserved for " + reservations.get(0).purpose().action();
  }
}
