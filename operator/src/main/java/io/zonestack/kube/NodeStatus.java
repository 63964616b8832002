package io.zonestack.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** Tells whether Kubernetes has lost touch with a node. Its pods may then still show as Ready. */
public final class NodeStatus {
  private static final Set<String> LOST_TAINTS =
      Set.of("node.kubernetes.io/unreachable", "node.kubernetes.io/out-of-service");

  private NodeStatus() {}

  public static boolean isLost(JsonNode node) {
    return node.at("/spec/taints").findValuesAsText("key").stream().anyMatch(LOST_TAINTS::contains)
        || node.at("/status/conditions")
            .valueStream()
            .filter(condition -> condition.path("type").asText().equals("Ready"))
            .anyMatch(ready -> ready.path("status").asText().equals("Unknown"));
  }
}
