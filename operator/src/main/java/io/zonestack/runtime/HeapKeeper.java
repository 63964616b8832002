package io.zonestack.runtime;

import io.zonestack.kube.Threads;
import java.time.Duration;

/**
 * Keeps the heap near what is live. The serial collector grows the old generation to its limit
 * before it collects it, so a burst of work would leave the process large for good.
 */
final class HeapKeeper {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final long SLACK = 32L << 20;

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
