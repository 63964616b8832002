package io.zonestack.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Stands in for the webhooks' Service: gives each connection to the next replica that takes it. */
public final class Balancer implements AutoCloseable {
  public final List<Integer> ports = new CopyOnWriteArrayList<>();

  private final ServerSocket server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> callers = ConcurrentHashMap.newKeySet();
  private int next;

  public Balancer() throws IOException {
    threads.execute(this::accept);
  }

  public String url() {
    return "https://127.0.0.1:" + server.getLocalPort();
  }

  /** Replaces the replicas' ports, and drops the open connections so that callers reconnect. */
  public synchronized void routeTo(List<Integer> replicas) {
    ports.clear();
    ports.addAll(replicas);
    try {
      for (Socket caller : callers) {
        caller.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept() {
    while (!server.isClosed()) {
      try {
        Socket caller = server.accept();
        callers.add(caller);
        Socket replica = connect();
        if (replica == null) {
          callers.remove(caller);
          caller.close();
        } else {
          threads.execute(() -> pipe(caller, replica));
          threads.execute(() -> pipe(replica, caller));
        }
      } catch (IOException closed) {
        return;
      }
    }
  }

  private synchronized @Nullable Socket connect() {
    for (int tries = 0; tries < ports.size(); tries++) {
      try {
        return new Socket(InetAddress.getLoopbackAddress(), ports.get(next++ % ports.size()));
      } catch (IOException down) {
        // The next replica may be up.
      }
    }
    return null;
  }

  private void pipe(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException ended) {
      // Either side may hang up.
    }
    callers.remove(from);
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }
}
