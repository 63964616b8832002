package io.zonestack.kube;

/** A clock that never jumps, for timeouts and terms of leadership. Tests pass their own. */
public interface MonotonicClock {
  MonotonicClock SYSTEM = System::nanoTime;

  /** Only differences between two readings have a meaning, as with {@link System#nanoTime}. */
  long nanoTime();

  default void sleep(long millis) throws InterruptedException {
    Thread.sleep(millis);
  }
}
