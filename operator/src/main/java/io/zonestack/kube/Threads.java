package io.zonestack.kube;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Named daemon threads, and the timer and the workers that the whole process shares. */
public final class Threads {
  /**
   * Runs each task at once, on an idle thread or else a new one, so a task may block. Each thread
   * costs over 100 KiB, and one pool for all needs far fewer of them than a pool for each user.
   */
  public static final Executor WORKERS =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 2, TimeUnit.SECONDS, new SynchronousQueue<>(), named("worker"));

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, named("timer"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private Threads() {}

  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Returns a pool of up to {@code size} threads, which end when they are idle. */
  public static ThreadPoolExecutor pool(String name, int size, BlockingQueue<Runnable> waiting) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(size, size, 30, TimeUnit.SECONDS, waiting, named(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Runs a task after a delay. All such tasks share one thread, so none may block. */
  public static ScheduledFuture<?> after(Duration delay, Runnable task) {
    return TIMER.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Sleeps. An interrupt ends it early, and is left for the caller's next blocking call. */
  public static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
