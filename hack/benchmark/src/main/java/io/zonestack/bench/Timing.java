package io.zonestack.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Pauses, bounded waits and elapsed times. */
final class Timing {
  private Timing() {}

  static void pause(Duration time) {
    try {
      Thread.sleep(Math.max(0, time.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  /** Whether the condition came to hold within the limit. */
  static boolean within(Duration limit, BooleanSupplier condition) {
    long began = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (since(began).compareTo(limit) > 0) {
        return false;
      }
      // A long wait polls less often, to leave the processor to the work that it waits for.
      pause(Duration.ofMillis(Math.min(1000, 100 + since(began).toMillis() / 20)));
    }
    return true;
  }

  static void until(String what, BooleanSupplier condition) {
    if (!within(Duration.ofMinutes(10), condition)) {
      throw new IllegalStateException("gave up waiting for " + what);
    }
  }

  static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  static Duration median(List<Duration> times) {
    return times.stream().sorted().toList().get(times.size() / 2);
  }

  static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
