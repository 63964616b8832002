package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A pod that pushes and queries steadily, and never retries. It calls the Services' cluster IPs, as
 * the API server's proxy would pick a pod by itself and hide how Kubernetes routes to one.
 */
final class DirectClient {
  private static final String PUSHED = "push ok";
  private static final String QUERIED = "query ok";

  private final String namespace;
  private final Instant since = Instant.now().minusSeconds(1);

  /** The zone that it shares with MinIO, which no test can drain. */
  final String zone;

  DirectClient(LiveStack stack) {
    namespace = stack.namespace();
    var minio = CLIENT.pods().inNamespace(namespace).withName("minio").require();
    zone = Cluster.zoneOf(minio);
    Cluster.apply(
        namespace,
        Cluster.fixture(
            "client.yaml",
            minio.getSpec().getNodeName(),
            Probe.IMAGE,
            address("distributor"),
            address("query-frontend"),
            Loki.STREAMS - 1));
    Cluster.kubectl("wait pod/client --for condition=Ready --timeout 5m -n " + namespace);
  }

  /** Shows that the client still runs, that no request has failed, and that no line is lost. */
  void assertNoFailure(String when) throws IOException {
    List<String> before = log();
    Cluster.await("more requests " + when)
        .until(
            this::log,
            log ->
                count(log, "push") > count(before, "push") + 5
                    && count(log, "query") > count(before, "query") + 5);
    List<String> log = log();
    System.out.printf(
        "%s, %s: %d of %d pushes and %d of %d queries succeeded%n",
        namespace,
        when,
        count(log, PUSHED),
        count(log, "push"),
        count(log, QUERIED),
        count(log, "query"));
    assertThat(log.stream().filter(line -> !line.equals(PUSHED) && !line.equals(QUERIED)))
        .as("failed requests " + when)
        .isEmpty();
    Set<String> missing = new HashSet<>();
    for (int batch = 1; batch <= count(log, PUSHED); batch++) {
      for (int stream = 0; stream < Loki.STREAMS; stream++) {
        missing.add(Loki.line(batch, stream));
      }
    }
    missing.removeAll(new Loki(namespace).lines("direct", since));
    assertThat(missing.size()).as("lines missing " + when).isZero();
  }

  private List<String> log() {
    return Cluster.kubectl("logs client -n " + namespace).lines().toList();
  }

  private static long count(List<String> log, String prefix) {
    return log.stream().filter(line -> line.startsWith(prefix)).count();
  }

  private String address(String component) {
    var service = CLIENT.services().inNamespace(namespace).withName("logs-" + component + "-http");
    return service.require().getSpec().getClusterIP();
  }
}
