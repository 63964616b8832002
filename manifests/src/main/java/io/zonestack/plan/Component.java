package io.zonestack.plan;

import io.zonestack.api.ComponentTemplate;
import io.zonestack.api.Templates;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parts of Loki that a stack runs. */
public enum Component {
  DISTRIBUTOR("distributor", "distributor"),
  INGESTER("ingester", "ingester"),
  QUERIER("querier", "querier"),
  QUERY_FRONTEND("query-frontend", "queryFrontend"),
  INDEX_GATEWAY("index-gateway", "indexGateway"),
  COMPACTOR("compactor", "compactor");

  private final String id;
  private final String field;

  Component(String id, String field) {
    this.id = id;
    this.field = field;
  }

  /** Loki's target, which also names and labels the component's objects. */
  public String id() {
    return id;
  }

  /** The component with this {@link #id}, if this release has one. */
  public static Optional<Component> byId(String id) {
    return Arrays.stream(values()).filter(component -> component.id.equals(id)).findFirst();
  }

  /** Whether pushes or queries fail while it has no ready pod. */
  public boolean onRequestPath() {
    return switch (this) {
      case DISTRIBUTOR, INGESTER, QUERIER, QUERY_FRONTEND, INDEX_GATEWAY -> true;
      case COMPACTOR -> false;
    };
  }

  /** Whether a spec can switch it off. {@link Plan#runs} tells whether one has. */
  public boolean optional() {
    return switch (this) {
      case DISTRIBUTOR, INGESTER, QUERIER, QUERY_FRONTEND, INDEX_GATEWAY, COMPACTOR -> false;
    };
  }

  /** Where the component's settings are in a stack. */
  public String path() {
    return "spec.template." + field;
  }

  /** Whether it has volumes, and so runs as a StatefulSet. */
  public boolean stateful() {
    return this == INGESTER || this == INDEX_GATEWAY || this == COMPACTOR;
  }

  /** Whether it is a member of the gossip ring. */
  public boolean gossips() {
    return this != QUERY_FRONTEND && this != INDEX_GATEWAY;
  }

  /** Whether it opens the object store, and so needs its credentials. */
  public boolean usesStore() {
    return this != DISTRIBUTOR && this != QUERY_FRONTEND;
  }

  @Nullable ComponentTemplate templateIn(Templates templates) {
    return switch (this) {
      case DISTRIBUTOR -> templates.distributor();
      case INGESTER -> templates.ingester();
      case QUERIER -> templates.querier();
      case QUERY_FRONTEND -> templates.queryFrontend();
      case INDEX_GATEWAY -> templates.indexGateway();
      case COMPACTOR -> templates.compactor();
    };
  }
}
