package io.zonestack.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

/** Waits for assertions to hold, for as long as a loaded machine may need. */
public final class Eventually {
  private Eventually() {}

  public static void eventually(ThrowingRunnable assertions) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(150))
        .atMost(Duration.ofSeconds(Long.getLong("zonestack.test.wait", 120)))
        .ignoreExceptions()
        .untilAsserted(assertions);
  }
}
