package io.zonestack.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.kube.Kind;
import io.zonestack.plan.NetworkPlan;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads OpenShift's cluster-wide proxy, for the stacks that inherit it. */
final class ClusterProxy {
  private static final ResourceRef PROXY = new ResourceRef(Kind.CLUSTER_PROXY, "cluster");

  private ClusterProxy() {}

  /**
   * Returns null if the stack does not inherit a proxy, or the cluster has none. A read that fails
   * stops the reconcile: taking it for "no proxy" would restart every pod without one.
   *
   * @param polled reads the object, and has the stack reconciled again when that changes
   */
  static ZoneStackSpec.@Nullable Proxy of(
      StackDocument stack, Function<ResourceRef, Optional<ObjectNode>> polled)
      throws StackRefusedException {
    if (!NetworkPlan.inheritsProxy(stack.tree().path("spec"))) {
      return null;
    }
    try {
      return polled.apply(PROXY).map(proxy -> settings(proxy.path("status"))).orElse(null);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403) {
        throw StackRefusedException.rightsMissing(e);
      }
      throw e;
    }
  }

  /** Only the status has the cluster's own networks in noProxy. */
  private static ZoneStackSpec.Proxy settings(JsonNode status) {
    return new ZoneStackSpec.Proxy(
        status.path("httpProxy").asText(""),
        status.path("httpsProxy").asText(""),
        status.path("noProxy").asText(""));
  }
}
