package io.zonestack.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Has wrk push through nginx and through the gateway in turn, to the same back end. */
final class GatewayRun {
  private static final Path FOLDER = Path.of("target", "gateway").toAbsolutePath();
  private static final String NEW_CERTIFICATE =
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
          + " -addext subjectAltName=DNS:localhost -keyout tls.key -out tls.crt";

  /** The JVM needs this many rounds' time to compile what is hot. */
  private static final int WARM_UP_ROUNDS = 3;

  private record Round(double perSecond, double cpuMicros, double p99Millis, long failures) {}

  private final ResultTable table;
  private final int rounds;
  private final int seconds;
  private final boolean tls;
  private final String scheme;

  /** With {@code tls}, callers use TLS, and the proxies use mutual TLS to the back end. */
  GatewayRun(ResultTable table, int rounds, int seconds, boolean tls) {
    this.table = table;
    this.rounds = rounds;
    this.seconds = seconds;
    this.tls = tls;
    scheme = tls ? "https" : "http";
  }

  void run() throws GeneralSecurityException, IOException {
    Files.createDirectories(FOLDER);
    execute(NEW_CERTIFICATE);
    try (Issuer issuer = new Issuer();
        MeasuredServer backEnd = nginx("back-end", 0);
        MeasuredServer nginx = nginx("proxy", backEnd.port);
        MeasuredServer gateway = gateway(issuer, backEnd.port)) {
      Files.writeString(FOLDER.resolve("push.lua"), template("push.lua", issuer.token()));
      push(nginx, 1);
      long failuresWhileCold = push(gateway, WARM_UP_ROUNDS * seconds).failures();
      List<Round> ofNginx = new ArrayList<>();
      List<Round> ofGateway = new ArrayList<>();
      for (int round = 0; round < rounds; round++) {
        ofNginx.add(push(nginx, seconds));
        ofGateway.add(push(gateway, seconds));
      }
      report("nginx", nginx, ofNginx);
      report("gateway", gateway, ofGateway);
      table.add(scheme, "gateway: failures while warming up", failuresWhileCold);
      double ratio = median(ofGateway, Round::perSecond) / median(ofNginx, Round::perSecond);
      table.add(scheme, "gateway's share of nginx's rate", "%.2f", ratio);
      double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
      table.add(scheme, "load average at the end", "%.1f", load);
    }
  }

  private void report(String name, MeasuredServer proxy, List<Round> all) {
    var rates = all.stream().mapToDouble(Round::perSecond).summaryStatistics();
    table.add(
        scheme,
        name + ": pushes a second",
        "%.0f (%.0f to %.0f)",
        median(all, Round::perSecond),
        rates.getMin(),
        rates.getMax());
    table.add(scheme, name + ": processor time a push", "%.0f us", median(all, Round::cpuMicros));
    table.add(scheme, name + ": latency, p99", "%.0f ms", median(all, Round::p99Millis));
    table.add(scheme, name + ": failures", all.stream().mapToLong(Round::failures).sum());
    table.add(scheme, name + ": peak resident memory", "%d MiB", proxy.peakMib());
  }

  private static double median(List<Round> all, ToDoubleFunction<Round> figure) {
    return all.stream().mapToDouble(figure).sorted().toArray()[all.size() / 2];
  }

  private Round push(MeasuredServer proxy, int duration) throws IOException {
    String wrk =
        "wrk -t1 -c32 -d%s --timeout 10 -s push.lua %s://%s:%s/api/logs/v1/bench/loki/api/v1/push";
    Duration before = proxy.cpuTime();
    String output = execute(wrk.formatted(duration, scheme, Loopback.HOST, proxy.port));
    Duration used = proxy.cpuTime().minus(before);
    String[] result = output.substring(output.lastIndexOf("result")).strip().split("\t", -1);
    double requests = Double.parseDouble(result[1]);
    return new Round(
        requests * 1e6 / Double.parseDouble(result[3]),
        Timing.seconds(used) * 1e6 / requests,
        Double.parseDouble(result[4]) / 1000,
        Long.parseLong(result[2]));
  }

  private MeasuredServer nginx(String role, int backEnd) throws IOException {
    int port = Loopback.freePort();
    String server = template(role + ".conf", port, tls ? "ssl" : "", backEnd, scheme);
    return MeasuredServer.nginx(folder(role), port, template("nginx.conf", server));
  }

  private MeasuredServer gateway(Issuer issuer, int backEnd) throws IOException {
    int port = Loopback.freePort();
    String identity = "tls: {certFile: '%1$s/tls.crt', keyFile: '%1$s/tls.key'";
    String config =
        template(
            "gateway.yaml",
            port,
            Loopback.freePort(),
            backEnd,
            issuer.url,
            tls ? (identity + "}").formatted(FOLDER) : "",
            tls ? (identity + ", caFile: '%1$s/tls.crt'}").formatted(FOLDER) : "",
            Files.writeString(FOLDER.resolve("client-id"), Issuer.NAME));
    return MeasuredServer.gateway(folder("gateway"), port, config);
  }

  private Path folder(String role) {
    return FOLDER.resolve(role + "-" + scheme);
  }

  private static String template(String name, Object... values) throws IOException {
    try (InputStream in = GatewayRun.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8).formatted(values);
    }
  }

  /** Runs a command, which is split at spaces, and returns its output. */
  private static String execute(String command) throws IOException {
    Process process =
        new ProcessBuilder(command.split(" ", -1))
            .directory(FOLDER.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IllegalStateException(command + " failed: " + output);
    }
    return output;
  }
}
