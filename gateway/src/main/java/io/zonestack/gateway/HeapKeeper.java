package io.zonestack.gateway;

/**
 * Asks for a full collection whenever the heap has grown. Java 25's serial collector would rather
 * grow it to its limit, with pushes that are long gone.
 */
final class HeapKeeper {
  private static final long SLACK = 2L << 20;

  private long size = Runtime.getRuntime().totalMemory();

  void check() {
    if (Runtime.getRuntime().totalMemory() > size + size / 16 + SLACK) {
      System.gc();
      size = Runtime.getRuntime().totalMemory();
    }
    size = Math.min(size, Runtime.getRuntime().totalMemory());
  }
}
