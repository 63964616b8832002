package io.zonestack.guard.downscale.tracker;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.UnknownStateException;
import java.io.IOException;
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
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * Keeps the time of each zone's last downscale, by the same rules on every store. Threads and
 * operator replicas can share it. When the store is unreachable or corrupt, a call throws an {@link
 * UnknownStateException} that names it.
 */
public final class ZoneTracker {
  /** The URL of the default store: a ConfigMap in each namespace. */
  public static final String DEFAULT_URL = "configmap";

  private static final String ROLLOUT_OPERATOR_CONFIG_MAP = "rollout-operator-zone-tracker";

  /** The deadline of one read or write. It leaves most of the downscale webhook's 20 s. */
  private static final Duration TIMEOUT = Duration.ofSeconds(4);

  private static final int MOST_CALLS = 32;
  private static final int MOST_ATTEMPTS = 50;
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private record Outage(UnknownStateException cause, Instant until) {}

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
      Threads.pool("zone-tracker", MOST_CALLS, new SynchronousQueue<>());

  /** Times in {@code inherited} count, but only {@code store} is written. */
  ZoneTracker(TrackerStore store, TrackerStore inherited, Duration timeout, InstantSource clock) {
    this.clock = clock;
    this.store = store;
    this.inherited = inherited;
    this.timeout = timeout;
  }

  /**
   * Checks the URL and prepares its client, without a network call.
   *
   * @throws IllegalArgumentException with a message for the user, when the URL is bad
   */
  public static ZoneTracker open(String url, KubernetesClient client) {
    return on(store(url, client), client, TIMEOUT);
  }

  /** Throws as {@link #open} does if the URL is bad, but makes no client. */
  public static void check(String url) {
    TrackerUrl parsed = TrackerUrl.parse(url);
    if (parsed.scheme() == TrackerUrl.Scheme.S3) {
      S3Bucket.region(parsed, System.getenv());
    }
  }

  /** A cloud SDK's classes load only if the URL chooses it. */
  static TrackerStore store(String url, KubernetesClient client) {
    TrackerUrl parsed = TrackerUrl.parse(url);
    return switch (parsed.scheme()) {
      case CONFIG_MAP -> new ConfigMapStore(client, parsed.name());
      case S3 -> new BucketStore(parsed, S3Bucket.open(parsed, System.getenv(), TIMEOUT));
      case GCS -> new BucketStore(parsed, GcsBucket.open(parsed, System.getenv(), TIMEOUT));
      case AZURE -> new BucketStore(parsed, AzureBucket.open(parsed, System.getenv(), TIMEOUT));
    };
  }

  static ZoneTracker on(TrackerStore store, KubernetesClient client, Duration timeout) {
    TrackerStore inherited = new ConfigMapStore(client, ROLLOUT_OPERATOR_CONFIG_MAP);
    return new ZoneTracker(store, inherited, timeout, InstantSource.system());
  }

  /**
   * The last downscale of each wanted key that has had one. A corrupt entry under another key does
   * not fail it.
   *
   * <p>After the store was unreachable, the same failure is repeated for a few seconds without a
   * call. Reads happen under the group's lock, so a row of hanging reads would block its evictions
   * and rollouts.
   */
  public Map<String, Instant> read(String namespace, Predicate<String> wanted) {
    outages.values().removeIf(outage -> !clock.instant().isBefore(outage.until()));
    Outage recent = outages.get(namespace);
    if (recent != null) {
      throw recent.cause();
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    Map<String, Instant> times = new TreeMap<>();
    for (TrackerStore source : List.of(store, inherited)) {
      String where = source.where(namespace);
      try {
        for (var entry : inTime(deadline, () -> source.load(namespace)).entries().entrySet()) {
          if (wanted.test(entry.getKey())) {
            Instant time = EntryFormat.time(where, entry.getKey(), entry.getValue());
            times.merge(entry.getKey(), time, (a, b) -> a.isAfter(b) ? a : b);
          }
        }
      } catch (IOException e) {
        var outage = new Outage(unreachable(where, e), clock.instant().plus(PAUSE));
        outages.put(namespace, outage);
        throw outage.cause();
      }
    }
    return times;
  }

  /**
   * Stores the time of a downscale, rounded up to a whole second. It creates a missing ConfigMap or
   * object, keeps every other entry, and never moves a time back.
   */
  public void record(String namespace, String key, Instant time) {
    Instant rounded = time.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      if (!inTime(deadline, () -> advance(namespace, key, rounded))) {
        throw new IOException("other writers won " + MOST_ATTEMPTS + " times in a row");
      }
    } catch (IOException e) {
      throw unreachable(store.where(namespace), e);
    }
  }

  private boolean advance(String namespace, String key, Instant time) throws IOException {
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

  /** Runs a call on the store. An {@link IOException} says why the store is unreachable. */
  private <T> T inTime(long deadline, Callable<T> call) throws IOException {
    var answer = new FutureTask<>(call);
    try {
      calls.execute(answer);
      return answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      throw new IOException(MOST_CALLS + " calls are waiting on it", e);
    } catch (TimeoutException e) {
      throw new IOException("no answer within " + timeout.toSeconds() + "s", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the call was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownStateException corrupt) {
        throw corrupt;
      }
      throw new IOException(describe(requireNonNullElse(e.getCause(), e)), e);
    } finally {
      answer.cancel(true);
    }
  }

  private static String describe(Throwable failure) {
    String message = requireNonNullElse(failure.getMessage(), "");
    return failure instanceof KubernetesClientException refusal
        ? Rest.messageOf(refusal)
        : message.lines().findFirst().orElse(failure.getClass().getSimpleName());
  }

  private static UnknownStateException unreachable(String where, IOException why) {
    return new UnknownStateException(
        "the zone tracker " + where + " is unreachable: " + why.getMessage(), why);
  }
}
