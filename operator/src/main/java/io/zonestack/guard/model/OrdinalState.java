package io.zonestack.guard.model;

import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.topology.PodName;
import io.zonestack.validation.Durations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One ordinal of a StatefulSet, with or without a pod.
 *
 * @param reservations the reservations that make it count as down now
 * @param fault why its node or Loki's ring makes its pod count as down
 * @param warming whether its pod has been ready for less than the set's minReadySeconds
 */
public record OrdinalState(
    GuardedSet set,
    PodName id,
    String zone,
    @Nullable PodSnapshot pod,
    List<Reservation> reservations,
    @Nullable Fault fault,
    boolean warming) {

  public String name() {
    return id.toString();
  }

  /** Whether the set's spec has this ordinal. */
  public boolean wanted() {
    return set.ordinals().contains(id.ordinal());
  }

  /** Whether the ordinal is wanted, and Kubernetes takes its pod for ready. */
  public boolean looksReady() {
    return wanted() && pod != null && pod.serving();
  }

  /** Whether it looks ready and has no fault, reserved or not. */
  public boolean serving() {
    return looksReady() && fault == null;
  }

  /** Whether the pod is not serving, has only just begun to, or is reserved. */
  public boolean down() {
    return !serving() || warming || !reservations.isEmpty();
  }

  public boolean hasFault(String reason) {
    return fault != null && fault.reason().equals(reason);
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
    if (fault != null) {
      return fault.message();
    }
    if (pod.terminating()) {
      return name() + " is terminating";
    }
    if (warming) {
      return name() + " has been ready for less than " + Durations.format(set.minReady());
    }
    return !pod.ready() || reservations.isEmpty()
        ? name() + " is not ready"
        : name() + " is reserved for " + reservations.get(0).purpose().action();
  }
}
