package io.zonestack.runtime;

import io.zonestack.kube.Threads;
import java.time.Duration;

/**
 * Asks for a full collection once garbage passes a quarter of what is live, or a few MiB if that is
 * more. The serial collector would rather grow the old generation, and the process would stay
 * large.
 */
final class HeapKeeper {
  /** A busy operator can leave tens of MiB of garbage in the old generation each second. */
  private static final Duration PERIOD = Duration.ofMillis(100);

  /** This must exceed the young generation of jvm.options, or every check would collect. */
  private static final long SLACK = 7L << 20;

  private HeapKeeper() {}

  static void start() {
    check(0);
  }

  private static void check(long live) {
    boolean due = used() > live + Math.max(live / 4, SLACK);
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
