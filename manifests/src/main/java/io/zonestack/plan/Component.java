package io.zonestack.plan;

import io.zonestack.api.Keys;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.Port;
import java.util.Arrays;
import java.util.Optional;

/** The parts of Loki that a stack can run. */
public enum Component {
  DISTRIBUTOR("distributor", "distributor"),
  INGESTER(Keys.INGESTER, "ingester"),
  QUERIER("querier", "querier"),
  QUERY_FRONTEND("query-frontend", "queryFrontend"),
  INDEX_GATEWAY("index-gateway", "indexGateway"),
  COMPACTOR("compactor", "compactor");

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

  /** Loki's target, which also names and labels the component's objects. */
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
