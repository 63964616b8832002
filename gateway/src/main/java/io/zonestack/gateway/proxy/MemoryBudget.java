package io.zonestack.gateway.proxy;

/** Bounds the bytes that all requests together keep in memory. */
public final class MemoryBudget {
  private final long size;
  private long free;

  public MemoryBudget(long bytes) {
    size = bytes;
    free = bytes;
  }

  /** Takes the bytes if they are free, and says whether they were. */
  boolean take(int bytes) {
    if (bytes > free) {
      return false;
    }
    free -= bytes;
    return true;
  }

  boolean isLow() {
    return free < size / 3;
  }

  void giveBack(long bytes) {
    free += bytes;
  }
}
