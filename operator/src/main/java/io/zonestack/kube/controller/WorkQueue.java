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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a handler for keys, one run per key at a time, while a gate is open. A key added during its
 * run runs again; a run that throws is retried with backoff. Keys wait while the gate is closed.
 */
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
  private static final long MAX_BACKOFF_MILLIS = 10_000;

  private final String name;
  private final int workers;
  private final Consumer<K> handler;
  private final BooleanSupplier gate;
  private final Runnable onError;
  private final ExecutorService pool;
  private final Set<K> waiting = new LinkedHashSet<>();
  private final Set<K> running = new HashSet<>();
  private final Map<K, Integer> failures = new HashMap<>();
  private final Map<K, ScheduledFuture<?>> timers = new HashMap<>();
  private boolean closed;

  WorkQueue(String name, int workers, Consumer<K> handler, BooleanSupplier gate, Runnable onError) {
    this.name = name;
    this.workers = workers;
    this.handler = handler;
    this.gate = gate;
    this.onError = onError;
    this.pool = Threads.pool(name, workers, new LinkedBlockingQueue<>());
  }

  public synchronized void add(K key) {
    waiting.add(key);
    dispatch();
  }

  /** Adds the key after a delay, unless it is due sooner already. */
  public synchronized void addAfter(K key, Duration delay) {
    ScheduledFuture<?> earlier = timers.get(key);
    if (earlier != null) {
      if (earlier.getDelay(TimeUnit.NANOSECONDS) <= delay.toNanos()) {
        return;
      }
      earlier.cancel(false);
    }
    timers.put(key, Threads.after(delay, () -> due(key)));
  }

  /** Drops a key that needs no more work, so that a standby does not collect them. */
  public synchronized void forget(K key) {
    waiting.remove(key);
    failures.remove(key);
    ScheduledFuture<?> timer = timers.remove(key);
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** Starts what may run. Call it when the gate may have opened. */
  synchronized void dispatch() {
    Iterator<K> keys = waiting.iterator();
    while (!closed && running.size() < workers && keys.hasNext() && gate.getAsBoolean()) {
      K key = keys.next();
      if (running.add(key)) {
        keys.remove();
        pool.execute(() -> run(key));
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    pool.shutdownNow();
  }

  private synchronized void due(K key) {
    timers.remove(key);
    add(key);
  }

  private void run(K key) {
    boolean failed = true;
    try {
      handler.accept(key);
      failed = false;
    } catch (RuntimeException e) {
      report(key, e);
    } finally {
      finished(key, failed);
    }
  }

  private void report(K key, RuntimeException failure) {
    if (failure instanceof KubernetesClientException refusal) {
      // A conflict is how a precondition says "look again", and a deposed leader is not at fault.
      if (refusal.getCode() == 409 || !gate.getAsBoolean() || pool.isShutdown()) {
        return;
      }
      LOG.warn("{} will retry {}: {}", name, key, Rest.messageOf(refusal));
    } else if (failure instanceof UnknownStateException) {
      LOG.warn("{} will retry {}: {}", name, key, failure.getMessage());
    } else {
      LOG.error("{} will retry {}", name, key, failure);
    }
    onError.run();
  }

  private synchronized void finished(K key, boolean failed) {
    running.remove(key);
    if (failed) {
      int count = Math.min(failures.merge(key, 1, Integer::sum), 12);
      addAfter(key, Duration.ofMillis(Math.min(MAX_BACKOFF_MILLIS, 10L << count)));
    } else {
      failures.remove(key);
    }
    dispatch();
  }
}
