package io.zonestack.autoscale.split;

/**
 * What one member has and needs, which is the input of a {@link Split}.
 *
 * @param share the share that it has now
 * @param used the replicas that it runs or is about to run; if some pods are unschedulable, only
 *     those that have a node
 * @param settled whether it has gone {@code rebalanceAfter} without scaling, so that room may move
 */
public record Demand(Eligibility eligibility, Share share, int used, Load load, boolean settled) {
  /** What may happen to a member's share. */
  public enum Eligibility {
    /** It may be given a share, and its share may change. */
    ADJUSTABLE,
    /** Its cluster cannot be reached, so it keeps the share that it has. */
    FROZEN,
    /** It gets no share, because it is being removed or its target is unusable. */
    EXCLUDED
  }

  /** Whether a member's share is enough for it, and whether it can use it. */
  public enum Load {
    WITHIN_SHARE,
    /** Its metrics ask for more than its maximum. */
    LIMITED,
    /** It has pods that cannot be scheduled. */
    UNSCHEDULABLE
  }

  public static Demand frozen(Share share) {
    return new Demand(Eligibility.FROZEN, share, 0, Load.WITHIN_SHARE, false);
  }

  public static Demand excluded() {
    return new Demand(Eligibility.EXCLUDED, Share.NONE, 0, Load.WITHIN_SHARE, false);
  }

  /** A member with no share yet, which runs {@code used} replicas. */
  public static Demand newcomer(int used) {
    return new Demand(Eligibility.ADJUSTABLE, Share.NONE, used, Load.WITHIN_SHARE, false);
  }
}
