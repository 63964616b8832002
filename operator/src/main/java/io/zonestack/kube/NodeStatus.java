package io.zonestack.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** Tells whether Kubernetes has lost touch with a node. Its pods may then still show as Ready. */
public final class NodeStatus {
  private static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";
  private static final Set<String> LOST_TAINTS =
      Set.of("node.kubernetes.io/unreachable", OUT_OF_SERVICE);

  private NodeStatus() {}

  public static boolean isLost(JsonNode node) {
    return node.at("/spec/taints").findValuesAsText("key").stream().anyMatch(LOST_TAINTS::contains)
        || node.at("/status/conditions")
            .valueStream()
            .filter(condition -> condition.path("type").asText().equals("Ready"))
            .anyMatch(ready -> ready.path("status").asText().equals("Unknown"));
  }

  /** Whether someone has declared, by a taint, that the node is shut down. */
  public static boolean isOutOfService(JsonNode node) {
    return node.at("/spec/taints").findValuesAsText("key").contains(OUT_OF_SERVICE);
  }
}
