package io.zonestack.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

/** Waits for assertions to hold, for as long as a loaded machine may need. */
public final class Eventually {
  private Eventually() {}

  /** Long waits ask less often, and so leave the processor to the work that they wait for. */
  private static Duration pause(int polls, Duration previous) {
    return Duration.ofMillis(Math.min(100 + 25L * polls, 600));
  }

  public static void eventually(ThrowingRunnable assertions) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Eventually::pause)
        .atMost(Duration.ofSeconds(Long.getLong("zonestack.test.wait", 120)))
        .ignoreExceptions()
        .untilAsserted(assertions);
  }
}
