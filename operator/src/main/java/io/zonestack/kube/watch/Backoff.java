package io.zonestack.kube.watch;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Chooses the milliseconds that a {@link Reflector} pauses between two attempts. Pauses double with
 * each failure, and vary so that the watches do not all come back at the same moment.
 */
final class Backoff {
  private static final long FIRST_MILLIS = 200;

  /** Low, so that the caches are current within seconds of an API server's restart. */
  private static final long CEILING_MILLIS = 3000;

  private static final long OVERLOAD_CEILING_MILLIS = 30_000;
  private static final Duration BRIEF = Duration.ofSeconds(1);
  private static final Duration STEADY = Duration.ofSeconds(10);

  private final long overloadCeiling;
  private long last;
  private boolean wasBrief;

  /** Liveness fails after a few silent periods, so a short period lowers the higher ceiling. */
  Backoff(Duration period) {
    overloadCeiling =
        Math.max(CEILING_MILLIS, Math.min(OVERLOAD_CEILING_MILLIS, period.toMillis()));
  }

  /** No pause follows a routine end, unless attempts keep ending at once and so would spin. */
  long afterEnd(Duration lasted) {
    boolean brief = lasted.compareTo(BRIEF) < 0;
    boolean spinning = brief && wasBrief;
    wasBrief = brief;
    if (!brief) {
      last = 0;
    }
    return spinning ? next(CEILING_MILLIS) : 0;
  }

  /** A pause follows every failure. Pauses start small again if a watch had been open for long. */
  long afterFailure(Duration watched, boolean overloaded) {
    wasBrief = false;
    if (watched.compareTo(STEADY) >= 0) {
      last = 0;
    }
    return next(overloaded ? overloadCeiling : CEILING_MILLIS);
  }

  private long next(long ceiling) {
    last = Math.min(ceiling, Math.max(FIRST_MILLIS, 2 * last));
    return ThreadLocalRandom.current().nextLong(last / 2, last + 1);
  }
}
