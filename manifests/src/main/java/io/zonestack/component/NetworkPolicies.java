package io.zonestack.component;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpecBuilder;
import io.zonestack.api.Keys;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.storage.ObjectStore;
import io.zonestack.validation.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Builds a NetworkPolicy for each component from the declared peers. No rule names the port of
 * Loki's probes, which can remove ring entries: Kubernetes always admits a pod's own kubelet.
 */
public record NetworkPolicies(Plan plan, List<ComponentDefinition> definitions) {
  private static final String NAMESPACE_NAME = "kubernetes.io/metadata.name";

  /** OpenShift's DNS pods listen on 5353, and a policy sees a pod's port and not its Service's. */
  private static final List<NetworkPolicyPort> DNS =
      List.of(port("UDP", 53), port("TCP", 53), port("UDP", 5353), port("TCP", 5353));

  /** Warns of the callers and the store that the policies may shut out. */
  public static void check(Plan plan, Field field) {
    if (plan.networkPolicies() && plan.gateway() == null) {
      field.warning(
          "without spec.tenants, only pods of the stack's namespace may push and query; admit"
              + " others with a NetworkPolicy of your own");
    }
    if (plan.networkPolicies() && ObjectStore.of(plan.storage().type()).endpoint(plan).isEmpty()) {
      field.warning(
          "the store's port is not known here, so the policies admit %s; for another, add a NetworkPolicy of your own"
              .formatted(Destinations.USUAL_STORE_PORTS));
    }
  }

  HasMetadata of(ComponentDefinition definition) {
    var spec =
        new NetworkPolicySpecBuilder()
            .withPodSelector(Metadata.selector(plan.labels(definition.component)))
            .withPolicyTypes("Ingress", "Egress")
            .withIngress(ingress(definition))
            .withEgress(egress(definition));
    return new NetworkPolicyBuilder()
        .withMetadata(Metadata.of(plan, definition.component))
        .withSpec(spec.build())
        .build();
  }

  private List<NetworkPolicyIngressRule> ingress(ComponentDefinition definition) {
    Component component = definition.component;
    List<NetworkPolicyIngressRule> rules = new ArrayList<>();
    for (ComponentDefinition caller : definitions) {
      Port port = caller.traits.peers().get(component);
      if (port != null && plan.runs(caller.component)) {
        rules.add(from(port, pods(plan.labels(caller.component))));
      } else if (port != null && caller.traits.ports().contains(Port.PUBLIC)) {
        // With no gateway, clients call these components themselves.
        rules.add(from(port, pods(Map.of())));
      }
    }
    if (definition.traits.ports().contains(Port.GOSSIP)) {
      rules.add(from(Port.GOSSIP, pods(Services.gossipMembers(plan))));
    }
    if (definition.traits.runsLoki()) {
      var operator =
          new NetworkPolicyPeer(
              null,
              namespace(plan.environment().operatorNamespace()),
              Metadata.selector(Map.of(Keys.NAME, Keys.MANAGER)));
      rules.add(from(Port.HTTP, operator, prometheus()));
    }
    if (definition.traits.ports().contains(Port.PUBLIC)) {
      rules.add(from(Port.PUBLIC));
    }
    if (definition.traits.ports().contains(Port.GATEWAY_METRICS)) {
      rules.add(from(Port.GATEWAY_METRICS, prometheus()));
    }
    return rules;
  }

  private List<NetworkPolicyEgressRule> egress(ComponentDefinition definition) {
    List<NetworkPolicyEgressRule> rules = new ArrayList<>();
    Map<Component, Port> peers = new TreeMap<>(definition.traits.peers());
    peers.keySet().removeIf(peer -> !plan.runs(peer));
    peers.forEach((peer, port) -> rules.add(to(port, pods(plan.labels(peer)))));
    if (definition.traits.ports().contains(Port.GOSSIP)) {
      rules.add(to(Port.GOSSIP, pods(Services.gossipMembers(plan))));
    }
    rules.add(new NetworkPolicyEgressRule(DNS, List.of()));
    Destinations outside = new Destinations(plan, definition);
    if (!outside.ports.isEmpty()) {
      var ports = outside.ports.stream().map(number -> port("TCP", number)).toList();
      rules.add(new NetworkPolicyEgressRule(ports, List.of()));
    }
    for (String name : outside.namespaces) {
      var peer =
          name.isEmpty() ? pods(Map.of()) : new NetworkPolicyPeer(null, namespace(name), null);
      rules.add(new NetworkPolicyEgressRule(List.of(), List.of(peer)));
    }
    return rules;
  }

  /**
   * Loki serves metrics on its API port, and anyone can give a pod of their own Prometheus' label.
   * So it is admitted only from the namespaces that the spec names, by default those of OpenShift
   * and kube-prometheus.
   */
  private NetworkPolicyPeer prometheus() {
    return new NetworkPolicyPeer(
        null,
        oneOf(NAMESPACE_NAME, MonitoringObjects.prometheusNamespaces(plan)),
        oneOf(Keys.NAME, List.of("prometheus", "prometheus-agent")));
  }

  /** A rule with no peers admits everyone. */
  private static NetworkPolicyIngressRule from(Port port, NetworkPolicyPeer... peers) {
    return new NetworkPolicyIngressRule(List.of(peers), List.of(port("TCP", port.number)));
  }

  private static NetworkPolicyEgressRule to(Port port, NetworkPolicyPeer peer) {
    return new NetworkPolicyEgressRule(List.of(port("TCP", port.number)), List.of(peer));
  }

  /** The pods with these labels in the stack's own namespace. */
  private static NetworkPolicyPeer pods(Map<String, String> labels) {
    return new NetworkPolicyPeer(null, null, Metadata.selector(labels));
  }

  private static LabelSelector namespace(String name) {
    return Metadata.selector(Map.of(NAMESPACE_NAME, name));
  }

  private static LabelSelector oneOf(String key, List<String> values) {
    return new LabelSelectorBuilder()
        .withMatchExpressions(new LabelSelectorRequirement(key, "In", values))
        .build();
  }

  private static NetworkPolicyPort port(String protocol, int number) {
    return new NetworkPolicyPort(null, new IntOrString(number), protocol);
  }
}
