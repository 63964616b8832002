package io.zonestack.devcluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Hands out loopback ports and addresses. Counters start at random, so JVMs rarely collide. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  /** Whether all of 127/8 is local, which gives each pod an address of its own. */
  public static final boolean HAS_MANY_ADDRESSES = "Linux".equals(System.getProperty("os.name"));

  // These ports are below the ephemeral range, so no outgoing connection can take the port of a
  // server while it restarts.
  private static final int FIRST_PORT = 12_000;
  private static final int PORTS = 18_000;
  private static final int OCTETS = 254;

  private static final AtomicInteger NEXT_PORT = randomCounter(PORTS);
  private static final AtomicInteger NEXT_ADDRESS = randomCounter(OCTETS * OCTETS * OCTETS);

  private Loopback() {}

  /** A port that is free now, and that this JVM has not handed out lately. */
  public static int freePort() {
    for (int tried = 0; tried < PORTS; tried++) {
      int port = FIRST_PORT + NEXT_PORT.getAndIncrement() % PORTS;
      if (isFree(port)) {
        return port;
      }
    }
    throw new IllegalStateException("no loopback port is free");
  }

  static String nextPodAddress() {
    if (!HAS_MANY_ADDRESSES) {
      return HOST;
    }
    int n = NEXT_ADDRESS.getAndIncrement();
    return "127." + octet(n / OCTETS / OCTETS) + "." + octet(n / OCTETS) + "." + octet(n);
  }

  private static int octet(int n) {
    return 1 + n % OCTETS;
  }

  private static boolean isFree(int port) {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static AtomicInteger randomCounter(int bound) {
    return new AtomicInteger(ThreadLocalRandom.current().nextInt(bound));
  }
}
