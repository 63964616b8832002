package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A pod that pushes and queries steadily, and never retries. It calls the Services' cluster IPs, as
 * the API server's proxy would pick a pod by itself and hide how Kubernetes routes to one.
 */
final class DirectClient {
  private static final String PUSHED = "push ok ";
  private static final String QUERIED = "query ok ";

  private final String namespace;
  private final Instant since = Instant.now().minusSeconds(1);

  /** The zone that it shares with MinIO, which no test can drain. */
  final String zone;

  /** A client that pushes five times a second, and makes one query at a time. */
  DirectClient(LiveStack stack) {
    this(stack, node -> shellPod(stack, node, "0.2", ";"));
  }

  /** Pushes and queries twice a second. A query that hangs does not hold the next one back. */
  static DirectClient withOverlappingQueries(LiveStack stack) {
    return new DirectClient(stack, node -> shellPod(stack, node, "0.5", "&"));
  }

  /** Runs a {@link Collector}, which calls the gateway's Service. */
  static DirectClient throughGateway(LiveStack stack) throws IOException {
    try (InputStream file = Collector.class.getResourceAsStream("Collector.class")) {
      String code = Base64.getEncoder().encodeToString(file.readAllBytes());
      return new DirectClient(
          stack,
          node ->
              Cluster.fixture(
                  "collector.yaml", node, Cluster.OPERATOR_IMAGE, code, stack.namespace()));
    }
  }

  private DirectClient(LiveStack stack, UnaryOperator<String> podOnNode) {
    namespace = stack.namespace();
    var minio = CLIENT.pods().inNamespace(namespace).withName("minio").require();
    zone = Cluster.zoneOf(minio);
    Cluster.apply(namespace, podOnNode.apply(minio.getSpec().getNodeName()));
    Cluster.kubectl("wait pod/client --for condition=Ready --timeout 5m -n " + namespace);
  }

  private static String shellPod(
      LiveStack stack, String node, String secondsBetweenPushes, String afterQuery) {
    return Cluster.fixture(
        "client.yaml",
        node,
        Probe.IMAGE,
        address(stack, "distributor"),
        address(stack, "query-frontend"),
        Loki.STREAMS - 1,
        secondsBetweenPushes,
        afterQuery);
  }

  /** Shows that the client still runs, that no request has failed, and that no line is lost. */
  void assertNoFailure(String when) throws IOException {
    assertNoFailure(when, new Loki(namespace).reader());
  }

  void assertNoFailure(String when, Loki.Reader reader) throws IOException {
    assertThat(failures(when)).as("failed requests " + when).isEmpty();
    assertThat(readBack(reader).missing()).as("lines missing " + when).isZero();
  }

  /** Waits for some more requests, prints the counts, and returns all that have failed so far. */
  List<String> failures(String when) {
    List<String> before = log();
    Cluster.await("more requests " + when)
        .until(
            this::log,
            log ->
                count(log, "push") > count(before, "push") + 5
                    && count(log, "query") > count(before, "query") + 5);
    List<String> log = log();
    System.out.printf(
        "%s, %s: %d of %d pushes and %d of %d queries succeeded, the slowest in %d and %d s%n",
        namespace,
        when,
        count(log, PUSHED),
        count(log, "push"),
        count(log, QUERIED),
        count(log, "query"),
        slowest(log, PUSHED),
        slowest(log, QUERIED));
    List<String> failures =
        log.stream().filter(line -> !line.startsWith(PUSHED) && !line.startsWith(QUERIED)).toList();
    failures.forEach(System.out::println);
    return failures;
  }

  /** How many lines Loki had acknowledged before a read-back, and how many of those it left out. */
  record ReadBack(int acknowledged, int missing) {}

  ReadBack readBack(Loki.Reader reader) throws IOException {
    List<String> pushes = log().stream().filter(line -> line.startsWith("push")).toList();
    Set<String> lines = new HashSet<>();
    for (int batch = 1; batch <= pushes.size(); batch++) {
      if (pushes.get(batch - 1).startsWith(PUSHED)) {
        for (int stream = 0; stream < Loki.STREAMS; stream++) {
          lines.add(Loki.line(batch, stream));
        }
      }
    }
    int acknowledged = lines.size();
    lines.removeAll(reader.lines("{job=\"direct\"}", since));
    return new ReadBack(acknowledged, lines.size());
  }

  private List<String> log() {
    return CLIENT.pods().inNamespace(namespace).withName("client").getLog().lines().toList();
  }

  private static long count(List<String> log, String prefix) {
    return log.stream().filter(line -> line.startsWith(prefix)).count();
  }

  private static int slowest(List<String> log, String prefix) {
    return log.stream()
        .filter(line -> line.startsWith(prefix))
        .mapToInt(line -> Integer.parseInt(line.substring(prefix.length())))
        .max()
        .orElse(0);
  }

  private static String address(LiveStack stack, String component) {
    var service =
        CLIENT.services().inNamespace(stack.namespace()).withName("logs-" + component + "-http");
    return service.require().getSpec().getClusterIP();
  }
}
