package io.zonestack.kube.controller;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.UnknownStateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a handler for each key that is added, as client-go's work queue does. It serves keys that
 * are no custom resources, such as pods and groups of StatefulSets.
 *
 * <p>A key never has two runs at once; one that is added during its run runs again afterwards. A
 * run that throws is retried with backoff. Keys wait while {@code mayRun} is false, as it is on a
 * standby.
 */
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
  private static final long MAX_BACKOFF_MILLIS = 10_000;

  private final String name;
  private final int workers;
  private final Consumer<K> handler;
  private final BooleanSupplier mayRun;
  private final Runnable onError;
  private final BiFunction<Duration, Runnable, ScheduledFuture<?>> timer;
  private final Set<K> waiting = new LinkedHashSet<>();
  private final Set<K> running = new HashSet<>();
  private final Set<Thread> threads = new HashSet<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private final Map<K, ScheduledFuture<?>> scheduled = new HashMap<>();
  private volatile boolean closed;

  WorkQueue(
      String name,
      int workers,
      Consumer<K> handler,
      BooleanSupplier mayRun,
      Runnable onError,
      BiFunction<Duration, Runnable, ScheduledFuture<?>> timer) {
    this.name = name;
    this.workers = workers;
    this.handler = handler;
    this.mayRun = mayRun;
    this.onError = onError;
    this.timer = timer;
  }

  public synchronized void add(K key) {
    waiting.add(key);
    dispatch();
  }

  /** Adds the key after a delay, unless it is due sooner already. */
  public synchronized void addAfter(K key, Duration delay) {
    ScheduledFuture<?> earlier = scheduled.get(key);
    if (earlier != null) {
      if (earlier.getDelay(TimeUnit.NANOSECONDS) <= delay.toNanos()) {
        return;
      }
      earlier.cancel(false);
    }
    scheduled.put(key, timer.apply(delay, () -> due(key)));
  }

  /** Drops a key that needs no more work, so that such keys do not pile up on a standby. */
  public synchronized void forget(K key) {
    waiting.remove(key);
    failures.remove(key);
    ScheduledFuture<?> pending = scheduled.remove(key);
    if (pending != null) {
      pending.cancel(false);
    }
  }

  /** Hands waiting keys to free workers. Call it when {@code mayRun} may have turned true. */
  synchronized void dispatch() {
    Iterator<K> keys = waiting.iterator();
    while (!closed && running.size() < workers && keys.hasNext() && mayRun.getAsBoolean()) {
      K key = keys.next();
      if (running.add(key)) {
        keys.remove();
        Threads.WORKERS.execute(() -> run(key));
      }
    }
  }

  /** Starts no more runs, and interrupts those under way. */
  @Override
  public synchronized void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }

  private synchronized void due(K key) {
    scheduled.remove(key);
    add(key);
  }

  private void run(K key) {
    synchronized (this) {
      if (closed) {
        return;
      }
      threads.add(Thread.currentThread());
    }
    boolean failed = true;
    try {
      handler.accept(key);
      failed = false;
    } catch (RuntimeException e) {
      if (logRetry(name, key, e, mayRun.getAsBoolean() && !closed)) {
        onError.run();
      }
    } finally {
      finished(key, failed);
    }
  }

  /**
   * Logs a failure that will be retried, and returns whether it is an error. A conflict is not: the
   * handler only has to read again. Nor is a former leader's write, which is refused on purpose.
   */
  static boolean logRetry(String name, Object key, Throwable failure, boolean mayWrite) {
    if (failure instanceof KubernetesClientException refusal) {
      if (refusal.getCode() == 409 || !mayWrite) {
        return false;
      }
      LOG.warn("{} will retry {}: {}", name, key, Rest.messageOf(refusal));
    } else if (failure instanceof UnknownStateException) {
      LOG.warn("{} will retry {}: {}", name, key, failure.getMessage());
    } else {
      LOG.error("{} will retry {}", name, key, failure);
    }
    return true;
  }

  private synchronized void finished(K key, boolean failed) {
    running.remove(key);
    threads.remove(Thread.currentThread());
    if (failed) {
      int count = Math.min(failures.merge(key, 1, Integer::sum), 12);
      addAfter(key, Duration.ofMillis(Math.min(MAX_BACKOFF_MILLIS, 10L << count)));
    } else {
      failures.remove(key);
    }
    dispatch();
  }
}
