package io.zonestack.guard.downscale.tracker;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** A tracker whose every call fails, with a message that counts the calls. */
public final class UnreachableTracker implements ZoneTracker {
  private int calls;

  @Override
  public Map<String, Instant> read(String namespace) throws ZoneTrackerException {
    throw failure();
  }

  @Override
  public Map<String, Instant> read(String namespace, Set<String> keys) throws ZoneTrackerException {
    throw failure();
  }

  @Override
  public void record(String namespace, String key, Instant time) throws ZoneTrackerException {
    throw failure();
  }

  private ZoneTrackerException failure() {
    calls++;
    return ZoneTrackerException.unreachable("store", "call " + calls, null);
  }
}
