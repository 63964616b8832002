package io.zonestack.bench;

import io.zonestack.devcluster.DevCluster;
import io.zonestack.testing.Balancer;
import io.zonestack.testing.FaultyProxy;
import io.zonestack.testing.OperatorProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Two operator replicas behind one webhook address, each with a proxy of its own. */
final class OperatorReplicas implements AutoCloseable {
  /**
   * One replica. Its proxy stays while its process is restarted, as a pod outlives its containers.
   */
  final class Replica {
    final FaultyProxy proxy;
    private final int index = all.size();
    private final Path kubeconfig;
    private OperatorProcess process;

    private Replica(DevCluster cluster) throws IOException {
      proxy = new FaultyProxy(cluster);
      kubeconfig = proxy.kubeconfig();
      balancer.ports.add(0);
      start();
    }

    void start() {
      String flags = "--lease-duration 3s --watch-timeout 3s --webhook-url " + balancer.url();
      process = OperatorProcess.launch(kubeconfig, Map.of(), flags.split(" "));
      balancer.ports.set(index, process.webhookPort());
    }

    void kill() {
      process.kill();
    }

    boolean leads() {
      return answers(OperatorProcess::isLeader);
    }

    boolean isHealthy() {
      return answers(it -> it.get("/readyz").statusCode() == 200)
          && answers(it -> it.get("/healthz").statusCode() == 200);
    }

    private boolean answers(Predicate<OperatorProcess> question) {
      try {
        return question.test(process);
      } catch (UncheckedIOException down) {
        return false;
      }
    }
  }

  final List<Replica> all = new ArrayList<>();

  /** The last log line of each process that exited without being killed. */
  final List<String> exits = new ArrayList<>();

  private final Balancer balancer = new Balancer();

  OperatorReplicas(DevCluster cluster) throws IOException {
    all.add(new Replica(cluster));
    all.add(new Replica(cluster));
  }

  Optional<Replica> leader() {
    return all.stream().filter(Replica::leads).findFirst();
  }

  /** Restarts each process that has exited, as a kubelet would. One that hangs is left alone. */
  void supervise() {
    for (Replica replica : all) {
      if (!replica.process.process().isAlive()) {
        exits.add(replica.process.log().lines().reduce("no output", (earlier, later) -> later));
        replica.start();
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Replica replica : all) {
      replica.kill();
      replica.proxy.close();
    }
    balancer.close();
  }
}
