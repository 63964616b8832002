package io.zonestack.kube;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Moves only when it is told to, and overflows when it first does. It records sleeps. */
public final class ManualClock implements MonotonicClock {
  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);
  private final List<Long> sleeps = new CopyOnWriteArrayList<>();

  public void advance(Duration duration) {
    nanos.addAndGet(duration.toNanos());
  }

  public List<Long> sleeps() {
    return sleeps;
  }

  @Override
  public long nanoTime() {
    return nanos.get();
  }

  @Override
  public void sleep(long millis) {
    sleeps.add(millis);
  }
}
