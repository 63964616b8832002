package io.zonestack.guard.model;

/** The ordinals that a set wants: {@code replicas} of them, from {@code start}. */
public record Ordinals(int start, int replicas) {
  public boolean contains(int ordinal) {
    return ordinal >= start && ordinal - start < replicas;
  }

  public Ordinals withReplicas(int count) {
    return new Ordinals(start, count);
  }

  /** Whether a change to {@code target} removes a pod. */
  public boolean losesAnyTo(Ordinals target) {
    return replicas > 0
        && (target.start > start
            || (long) target.start + target.replicas < (long) start + replicas);
  }
}
