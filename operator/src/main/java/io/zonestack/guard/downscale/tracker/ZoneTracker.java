package io.zonestack.guard.downscale.tracker;

import io.zonestack.kube.Threads;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * Keeps the time of each zone's last downscale, by the same rules on every store. Threads and
 * operator replicas can share it.
 */
public final class ZoneTracker {
  private static final int MOST_CALLS = 32;
  private static final int MOST_ATTEMPTS = 50;

  private static final Duration PAUSE = Duration.ofSeconds(5);

  private record Outage(ZoneTrackerException cause, Instant until) {}

  private final Map<String, Outage> outages = new ConcurrentHashMap<>();
  private final InstantSource clock;
  private final TrackerStore store;
  private final TrackerStore inherited;
  private final Duration timeout;

  /**
   * Runs the store's calls, so that one deadline also covers retries and the search for
   * credentials, which the SDKs' own timeouts leave out.
   */
  private final ExecutorService calls =
      new ThreadPoolExecutor(
          0,
          MOST_CALLS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Threads.named("zone-tracker"));

  /** Times in {@code inherited} count, but only {@code store} is written. */
  ZoneTracker(TrackerStore store, TrackerStore inherited, Duration timeout, InstantSource clock) {
    this.clock = clock;
    this.store = store;
    this.inherited = inherited;
    this.timeout = timeout;
  }

  /**
   * The last downscale of each wanted key that has had one. A corrupt entry under another key does
   * not fail it.
   *
   * <p>After the store was unreachable, the same failure is repeated for a few seconds without a
   * call. Reads happen under the group's lock, so a row of hanging reads would block its evictions
   * and rollouts.
   */
  public Map<String, Instant> read(String namespace, Predicate<String> wanted)
      throws ZoneTrackerException {
    outages.values().removeIf(outage -> !clock.instant().isBefore(outage.until()));
    Outage recent = outages.get(namespace);
    if (recent != null) {
      throw recent.cause();
    }
    try {
      return inTime(namespace, () -> latest(namespace, wanted));
    } catch (ZoneTrackerException e) {
      if (e.fault() == ZoneTrackerException.Fault.UNREACHABLE) {
        outages.put(namespace, new Outage(e, clock.instant().plus(PAUSE)));
      }
      throw e;
    }
  }

  /**
   * Stores the time of a downscale, rounded up to a whole second. It creates a missing ConfigMap or
   * object, keeps every other entry, and never moves a time back.
   */
  public void record(String namespace, String key, Instant time) throws ZoneTrackerException {
    Instant rounded = time.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
    if (!inTime(namespace, () -> advance(namespace, key, rounded))) {
      throw ZoneTrackerException.unreachable(
          store.where(namespace), "other writers won " + MOST_ATTEMPTS + " times in a row", null);
    }
  }

  private Map<String, Instant> latest(String namespace, Predicate<String> wanted)
      throws ZoneTrackerException {
    Map<String, Instant> times = new TreeMap<>();
    for (TrackerStore source : List.of(store, inherited)) {
      for (Map.Entry<String, String> entry : source.load(namespace).entries().entrySet()) {
        if (wanted.test(entry.getKey())) {
          Instant time =
              EntryFormat.time(source.where(namespace), entry.getKey(), entry.getValue());
          times.merge(entry.getKey(), time, (a, b) -> a.isAfter(b) ? a : b);
        }
      }
    }
    return times;
  }

  private boolean advance(String namespace, String key, Instant time) throws ZoneTrackerException {
    String where = store.where(namespace);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      TrackerStore.Page page = store.load(namespace);
      String before = page.entries().get(key);
      if ((before != null && !EntryFormat.time(where, key, before).isBefore(time))
          || page.writer().put(key, EntryFormat.withTime(where, key, before, time))) {
        return true;
      }
    }
    return false;
  }

  private <T> T inTime(String namespace, Callable<T> call) throws ZoneTrackerException {
    String where = store.where(namespace);
    Future<T> answer;
    try {
      answer = calls.submit(call);
    } catch (RejectedExecutionException e) {
      throw ZoneTrackerException.unreachable(where, MOST_CALLS + " calls are waiting on it", e);
    }
    try {
      return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw ZoneTrackerException.unreachable(
          where, "no answer within " + timeout.toSeconds() + "s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ZoneTrackerException.unreachable(where, "the call was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof ZoneTrackerException known) {
        throw known;
      }
      throw ZoneTrackerException.unreachable(where, e.getCause() == null ? e : e.getCause());
    } finally {
      answer.cancel(true);
    }
  }
}
