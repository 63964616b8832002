package io.zonestack.guard.downscale;

import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.downscale.tracker.ZoneTrackerException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Repeats a failure to reach the store for a moment, without asking it. A group's times are read
 * during its turn, so reads that hang one after another would shut out its evictions and rollouts.
 */
final class FailFastTracker implements ZoneTracker {
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private record Failure(ZoneTrackerException cause, Instant until) {}

  private final ZoneTracker tracker;
  private final InstantSource clock;
  private final Map<String, Failure> failures = new ConcurrentHashMap<>();

  FailFastTracker(ZoneTracker tracker, InstantSource clock) {
    this.tracker = tracker;
    this.clock = clock;
  }

  @Override
  public Map<String, Instant> read(String namespace) throws ZoneTrackerException {
    return tracker.read(namespace);
  }

  @Override
  public Map<String, Instant> read(String namespace, Set<String> keys) throws ZoneTrackerException {
    failures.values().removeIf(failure -> !clock.instant().isBefore(failure.until()));
    Failure recent = failures.get(namespace);
    if (recent != null) {
      throw recent.cause();
    }
    try {
      return tracker.read(namespace, keys);
    } catch (ZoneTrackerException e) {
      if (e.kind() == ZoneTrackerException.Kind.UNREACHABLE) {
        failures.put(namespace, new Failure(e, clock.instant().plus(PAUSE)));
      }
      throw e;
    }
  }

  @Override
  public void record(String namespace, String key, Instant time) throws ZoneTrackerException {
    tracker.record(namespace, key, time);
  }
}
