package io.zonestack.autoscale.split;

/** Bounds on replicas: a whole range, or a member's part of it. */
public record Share(int min, int max) {
  /** The share of a member that has none. */
  public static final Share NONE = new Share(0, 0);

  public Share {
    if ((min != 0 || max != 0) && (min < 1 || min > max)) {
      throw new IllegalArgumentException("not a share: " + min + "-" + max);
    }
  }

  /** Returns the valid share nearest to these bounds. A minimum above the maximum is lowered. */
  public static Share within(long min, long max) {
    int top = (int) Math.min(max, Integer.MAX_VALUE);
    return max < 1 ? NONE : new Share((int) Math.max(1, Math.min(min, top)), top);
  }

  public boolean exists() {
    return max > 0;
  }

  @Override
  public String toString() {
    return exists() ? min + "-" + max : "none";
  }
}
