package io.zonestack.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy that joins every CONNECT to one port on loopback, whatever host it asks for. */
final class Tunnel implements AutoCloseable {
  /** The request lines and headers that it has read. */
  final List<String> lines = new CopyOnWriteArrayList<>();

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Tunnel(int port) throws IOException {
    threads.submit(
        () -> {
          while (true) {
            Socket client = server.accept();
            threads.submit(() -> join(client, port));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + server.getLocalPort();
  }

  private long join(Socket client, int port) throws IOException {
    try (client;
        Socket target = new Socket(InetAddress.getLoopbackAddress(), port)) {
      new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII))
          .lines()
          .takeWhile(line -> !line.isEmpty())
          .forEach(lines::add);
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
      threads.submit(() -> target.getInputStream().transferTo(client.getOutputStream()));
      return client.getInputStream().transferTo(target.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }
}
