package io.zonestack.bench;

import io.zonestack.devcluster.Child;
import io.zonestack.testing.OperatorBuild;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** nginx or the gateway, on a loopback port, with its configuration and logs in a folder. */
final class MeasuredServer implements AutoCloseable {
  final int port;

  private final Child child;
  private final ProcessHandle process;

  static MeasuredServer nginx(Path folder, int port, String config) throws IOException {
    List<String> arguments = List.of("-p", folder.toString(), "-e", "stderr", "-c");
    return new MeasuredServer(Child.onPath("nginx"), arguments, folder, port, config);
  }

  /** The gateway as a user runs it, through its launcher. */
  static MeasuredServer gateway(Path folder, int port, String config) throws IOException {
    Path launcher = OperatorBuild.CURRENT.root().resolve("hack/zonestack");
    return new MeasuredServer(launcher, List.of("gateway", "--config"), folder, port, config);
  }

  private MeasuredServer(Path program, List<String> flags, Path folder, int port, String config)
      throws IOException {
    this.port = port;
    String file =
        Files.writeString(Files.createDirectories(folder).resolve("config"), config).toString();
    String options = System.getenv().getOrDefault("ZONESTACK_JAVA_OPTS", "");
    child =
        new Child(
            program,
            Stream.concat(flags.stream(), Stream.of(file)).toList(),
            folder,
            Map.of("ZONESTACK_JAVA_OPTS", options));
    child.await("port " + port + " is open", this::listens);
    // The shells that tie the server to this JVM have the same arguments.
    process =
        ProcessHandle.current()
            .descendants()
            .filter(it -> it.info().commandLine().orElse("").endsWith(file))
            .filter(it -> it.info().command().orElse("").matches(".*/(java|nginx)"))
            .findAny()
            .orElseThrow();
  }

  /** The processor time of all its threads so far, the kernel's share included. */
  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  long peakMib() {
    return MeasuredOperator.peakMib(process.pid());
  }

  private boolean listens() {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() {
    child.close();
  }
}
