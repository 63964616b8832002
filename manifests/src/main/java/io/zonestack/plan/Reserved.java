package io.zonestack.plan;

import io.zonestack.api.Keys;

/**
 * A label that a stack's author may not set.
 *
 * @deprecated This class was public only for the renderer. Use {@link Keys#GOSSIP}.
 */
@Deprecated
public final class Reserved {
  public static final String GOSSIP = Keys.GOSSIP;

  private Reserved() {}
}
