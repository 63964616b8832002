package io.zonestack.plan;

/**
 * How a stack's ingesters are put into zones.
 *
 * @deprecated This is an internal part of a {@link Plan}. Use {@link Plan#applied}.
 */
@Deprecated
public enum Layout {
  /** One StatefulSet, spread by the scheduler. */
  SPREAD("Spread"),
  /** A StatefulSet for each listed zone. */
  PINNED("Pinned");

  private final String id;

  Layout(String id) {
    this.id = id;
  }

  /** The name in a stack's status. */
  public String id() {
    return id;
  }
}
