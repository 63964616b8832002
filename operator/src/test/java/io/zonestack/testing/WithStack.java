package io.zonestack.testing;

import io.zonestack.devcluster.DevCluster;
import io.zonestack.devcluster.SimulatedIngesters;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a namespace with a storage Secret, in which ingesters answer as Loki's do. */
public abstract class WithStack extends WithOperator {
  protected final DevCluster cluster = TestCluster.get();
  protected final SimulatedIngesters loki = new SimulatedIngesters(cluster.kubelets());
  protected final TestStack stack = TestStack.of(TestStack.SECRET);

  /** Adds the zone eu-1d, with one node that goes when the test ends. */
  protected void addFourthZone() {
    cluster.nodes().addZones(TestCluster.REGION, List.of("eu-1d"), 1);
  }

  @AfterEach
  protected void removeStack() {
    stack.delete();
    loki.close();
    cluster.kubectl("delete", "node", "node-eu-1d-1", "--ignore-not-found").orThrow();
  }
}
