package io.zonestack.guard.downscale.tracker;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** The tracker's rules, the same on every store. */
final class StoredTracker implements ZoneTracker {
  private static final int MOST_CALLS = 32;
  private static final int MOST_ATTEMPTS = 50;

  private final Store store;
  private final Store inherited;
  private final Duration timeout;

  /**
   * Calls run here so that one deadline covers retries and the search for credentials, which the
   * SDKs' own timeouts leave out.
   */
  private final ExecutorService calls =
      new ThreadPoolExecutor(
          0,
          MOST_CALLS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> {
            Thread thread = new Thread(task, "zone-tracker");
            thread.setDaemon(true);
            return thread;
          });

  /** Times in {@code inherited} count, but only {@code store} is written. */
  StoredTracker(Store store, Store inherited, Duration timeout) {
    this.store = store;
    this.inherited = inherited;
    this.timeout = timeout;
  }

  @Override
  public Map<String, Instant> read(String namespace) throws ZoneTrackerException {
    return inTime(namespace, () -> latest(namespace, key -> true));
  }

  @Override
  public Map<String, Instant> read(String namespace, Set<String> keys) throws ZoneTrackerException {
    return inTime(namespace, () -> latest(namespace, keys::contains));
  }

  @Override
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
    for (Store source : List.of(store, inherited)) {
      for (Map.Entry<String, String> entry : source.load(namespace).entries().entrySet()) {
        if (wanted.test(entry.getKey())) {
          Instant time = Entries.time(source.where(namespace), entry.getKey(), entry.getValue());
          times.merge(entry.getKey(), time, (a, b) -> a.isAfter(b) ? a : b);
        }
      }
    }
    return times;
  }

  private boolean advance(String namespace, String key, Instant time) throws ZoneTrackerException {
    String where = store.where(namespace);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      Store.Page page = store.load(namespace);
      String before = page.entries().get(key);
      if ((before != null && !Entries.time(where, key, before).isBefore(time))
          || page.put(key, Entries.withTime(where, key, before, time))) {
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
