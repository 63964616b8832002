package io.zonestack.guard.model;

/** The ordinals that a set wants: {@code replicas} of them, from {@code start}. */
public record OrdinalRange(int start, int replicas) {
  public boolean contains(int ordinal) {
    return ordinal >= start && ordinal - start < replicas;
  }

  public OrdinalRange withReplicas(int count) {
    return new OrdinalRange(start, count);
  }

  /** Whether a change to {@code target} removes a pod. */
  public boolean losesAnyTo(OrdinalRange target) {
    return replicas > 0
        && (target.start > start
            || (long) target.start + target.replicas < (long) start + replicas);
  }
}
