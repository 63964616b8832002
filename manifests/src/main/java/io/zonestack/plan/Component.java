package io.zonestack.plan;

import io.zonestack.api.Keys;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.Port;
import java.util.Arrays;
import java.util.Optional;

/** The parts that a stack can run: Loki's, and the gateway in front of them. */
public enum Component {
  DISTRIBUTOR("distributor", "distributor"),
  INGESTER(Keys.INGESTER, "ingester"),
  QUERIER("querier", "querier"),
  QUERY_FRONTEND("query-frontend", "queryFrontend"),
  INDEX_GATEWAY("index-gateway", "indexGateway"),
  COMPACTOR("compactor", "compactor"),
  GATEWAY("gateway", "gateway"),
  RULER("ruler", "ruler");

  private final String id;

  /** The component's key in {@code spec.template}. */
  final String field;

  Component(String id, String field) {
    this.id = id;
    this.field = field;
  }

  /** The component with this {@link #id}, if this release has one. */
  public static Optional<Component> byId(String id) {
    return Arrays.stream(values()).filter(component -> component.id.equals(id)).findFirst();
  }

  /** The name in its objects' names and labels. For a part of Loki it is also the target. */
  public String id() {
    return id;
  }

  /** The path of the component's settings in a stack, such as {@code spec.template.querier}. */
  public String path() {
    return "spec.template." + field;
  }

  /** Whether a spec can switch it off. {@link Plan#runs} tells whether a given spec does. */
  public boolean optional() {
    return ComponentDefinition.of(this).optional();
  }

  /** Whether its pods run Loki, with the stack's image and configuration. */
  public boolean runsLoki() {
    return ComponentDefinition.of(this).traits.runsLoki();
  }

  /** Whether the component with this {@link #id} runs Loki. An unknown one is taken to. */
  public static boolean runsLoki(String id) {
    return byId(id).map(component -> component.runsLoki()).orElse(true);
  }

  /** Whether it sends requests to the other component, apart from gossip. */
  public boolean calls(Component other) {
    return ComponentDefinition.of(this).traits.peers().containsKey(other);
  }

  /** Whether pushes or queries fail while it has no ready pod. */
  public boolean onRequestPath() {
    return ComponentDefinition.of(this).traits.onRequestPath();
  }

  /** Whether it has volumes, and so runs as a StatefulSet. */
  public boolean stateful() {
    return ComponentDefinition.of(this).stateful();
  }

  /** Whether it is a member of the gossip ring. */
  public boolean gossips() {
    return ComponentDefinition.of(this).traits.ports().contains(Port.GOSSIP);
  }

  /** Whether it opens the object store, and so needs the store's credentials. */
  public boolean usesStore() {
    return ComponentDefinition.of(this).traits.usesStore();
  }
}
