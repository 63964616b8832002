package io.zonestack.component;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.ServiceSpecBuilder;
import io.zonestack.api.Keys;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a stack's Services, and gives their addresses. */
final class Services {
  private Services() {}

  static Service of(Plan plan, Component component, Port port) {
    Map<String, String> labels = plan.labels(component);
    return service(Metadata.of(plan, name(plan, component, port), labels), labels, port);
  }

  /** An HTTP Service that Loki's clients call. */
  static Service forClients(Plan plan, Component component) {
    Service service = of(plan, component, Port.HTTP);
    service.getSpec().setTrafficDistribution(trafficDistribution(plan));
    return service;
  }

  /**
   * PreferSameZone is a newer name for PreferClose, which Kubernetes refuses by default before
   * 1.34.
   */
  static @Nullable String trafficDistribution(Plan plan) {
    GatewayPlan gateway = plan.gateway();
    boolean inZone = gateway == null ? plan.zones().keepTrafficInZone() : gateway.prefersOwnZone();
    return inZone ? "PreferClose" : null;
  }

  static ServicePort port(Port port) {
    return new ServicePortBuilder()
        .withName(port.id)
        .withPort(port.number)
        .withProtocol("TCP")
        .withNewTargetPort(port.number)
        .build();
  }

  /** The Service through which members find the gossip ring, before they are ready. */
  static Service gossip(Plan plan) {
    Service service =
        service(
            Metadata.of(plan, gossipName(plan), plan.labels()), gossipMembers(plan), Port.GOSSIP);
    service.getSpec().setPublishNotReadyAddresses(true);
    return service;
  }

  /** The labels of the pods that gossip. */
  static Map<String, String> gossipMembers(Plan plan) {
    Map<String, String> members = plan.labels();
    members.put(Keys.GOSSIP, "true");
    return members;
  }

  static String name(Plan plan, Component component, Port port) {
    return plan.nameOf(component) + (port == Port.HTTP ? "-http" : "-grpc");
  }

  /** A component's host and port, for Loki's configuration. */
  static String address(Plan plan, Component component, Port port) {
    return address(plan, name(plan, component, port), port);
  }

  private static String address(Plan plan, String service, Port port) {
    String domain = LokiConfig.namespace(plan) + ".svc." + plan.clusterDomain();
    return service + "." + domain + ":" + port.number;
  }

  static String gossipAddress(Plan plan) {
    return address(plan, gossipName(plan), Port.GOSSIP);
  }

  static String gossipName(Plan plan) {
    return plan.name() + "-gossip-ring";
  }

  /** Only HTTP is load-balanced. The others are headless, as their clients dial each pod. */
  private static Service service(ObjectMeta metadata, Map<String, String> selector, Port port) {

    var spec =
        new ServiceSpecBuilder()
            .withClusterIP(port == Port.HTTP ? null : "None")
            .withSelector(selector)
            .withPorts(port(port));
    return new ServiceBuilder().withMetadata(metadata).withSpec(spec.build()).build();
  }
}
