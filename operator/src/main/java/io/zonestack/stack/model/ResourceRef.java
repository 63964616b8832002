package io.zonestack.stack.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import java.util.List;

/** The kind and name of one of a stack's objects, in the stack's namespace. */
public record ResourceRef(Kind kind, String name) {
  /** Every kind that a stack renders. Its Secrets are kept apart, since they are never listed. */
  public static final List<Kind> KINDS =
      List.of(
          Kind.SERVICE_ACCOUNT,
          Kind.CONFIG_MAP,
          Kind.SERVICE,
          Kind.STATEFUL_SET,
          Kind.DEPLOYMENT,
          Kind.PDB,
          Kind.HPA,
          Kind.ZONE_AUTOSCALER,
          Kind.INGRESS,
          Kind.ROUTE,
          Kind.NETWORK_POLICY,
          Kind.POD_MONITOR,
          Kind.PROMETHEUS_RULE);

  public static ResourceRef of(ObjectNode object) {
    String kind = object.path("kind").asText();
    return new ResourceRef(
        KINDS.stream().filter(known -> known.kind().equals(kind)).findFirst().orElseThrow(),
        Key.of(object).name());
  }

  public boolean isWorkload() {
    return kind.equals(Kind.STATEFUL_SET) || kind.equals(Kind.DEPLOYMENT);
  }

  public boolean isAutoscaler() {
    return kind.equals(Kind.HPA) || kind.equals(Kind.ZONE_AUTOSCALER);
  }

  public Key in(String namespace) {
    return new Key(namespace, name);
  }

  @Override
  public String toString() {
    return kind.kind() + " " + name;
  }
}
