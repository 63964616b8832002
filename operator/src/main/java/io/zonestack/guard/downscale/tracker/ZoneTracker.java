package io.zonestack.guard.downscale.tracker;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** Keeps each zone's last downscale. Safe to share among threads and operator replicas. */
public interface ZoneTracker {
  /**
   * The last downscale of each zone in a namespace, by key: a StatefulSet's name. A zone that was
   * never scaled down has no entry. Times in rollout-operator's ConfigMap count too. Writes
   * nothing.
   *
   * @throws ZoneTrackerException when the store is unreachable or corrupt
   */
  Map<String, Instant> read(String namespace) throws ZoneTrackerException;

  /**
   * As {@link #read(String)}, for one group's zones: a corrupt entry of another group's does not
   * fail it.
   */
  Map<String, Instant> read(String namespace, Set<String> keys) throws ZoneTrackerException;

  /**
   * Notes a downscale, rounded up to a whole second. Creates the store when it is missing, keeps
   * every other entry, and never moves a time back.
   *
   * @throws ZoneTrackerException when the store is unreachable or corrupt; it is left as it was
   */
  void record(String namespace, String key, Instant time) throws ZoneTrackerException;
}
