package io.zonestack.runtime;

import io.zonestack.kube.Threads;
import java.time.Duration;

/**
 * Asks for a full collection once garbage passes a quarter of what is live, plus a few MiB. The
 * serial collector would rather grow the old generation, and the process would stay large.
 */
final class HeapKeeper {
  private static final Duration PERIOD = Duration.ofSeconds(1);

  /** This must exceed the young generation of jvm.options, or every check would collect. */
  private static final long SLACK = 6L << 20;

  private HeapKeeper() {}

  static void start() {
    check(0);
  }

  private static void check(long live) {
    boolean due = used() > live + live / 4 + SLACK;
    if (due) {
      System.gc();
    }
    long next = due ? used() : live;
    var unused = Threads.after(PERIOD, () -> check(next));
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
