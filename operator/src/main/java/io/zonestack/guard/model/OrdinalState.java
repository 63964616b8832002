package io.zonestack.guard.model;

import io.zonestack.topology.PodName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One ordinal of a set: a place for a pod, filled or not.
 *
 * @param claims the reservations that hold it now
 */
public record OrdinalState(
    GuardedSet set, PodName id, String zone, @Nullable PodSnapshot pod, List<Reservation> claims) {

  public String name() {
    return id.toString();
  }

  /** Whether the set's spec has this ordinal. */
  public boolean wanted() {
    return set.ordinals().contains(id.ordinal());
  }

  /** Whether a pod here does its work, whatever is planned for it. */
  public boolean serving() {
    return wanted() && pod != null && pod.serving();
  }

  /** Missing, unready, terminating, leaving or reserved. */
  public boolean down() {
    return !serving() || !claims.isEmpty();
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

  /** Says why this seat is down. */
  public String trouble() {
    if (!wanted()) {
      return name() + (pod == null ? " is not yet out of the ring" : " is leaving");
    }
    if (pod == null) {
      return name() + " is missing";
    }
    if (pod.terminating()) {
      return name() + " is terminating";
    }
    return !pod.ready() || claims.isEmpty()
        ? name() + " is not ready"
        : name() + " is reserved for " + claims.get(0).purpose().action();
  }
}
