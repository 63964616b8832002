package io.zonestack.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides on connections as Kubernetes does, by the NetworkPolicies among a stack's objects. */
record Network(List<ObjectNode> objects) {
  /** A pod, or with an empty namespace an address outside the pod network. */
  record Host(String namespace, JsonNode labels) {
    static final Host OUTSIDE = new Host("", Trees.object());

    static Host named(String namespace, String name) {
      return new Host(namespace, Trees.of(Map.of(Keys.NAME, name)));
    }

    String component() {
      return labels.path(Keys.COMPONENT).asText();
    }
  }

  Network(Plan plan) {
    this(Renderer.trees(plan));
  }

  /** A pod of each workload. */
  List<Host> pods() {
    return objects.stream()
        .filter(object -> object.at("/spec/template").isObject())
        .map(set -> new Host(namespaceOf(set), set.at("/spec/template/metadata/labels")))
        .toList();
  }

  List<Host> pods(String component) {
    return pods().stream().filter(pod -> pod.component().equals(component)).toList();
  }

  /** The pods that the Service of this name selects. */
  List<Host> behind(String service) {
    JsonNode selector =
        ofKind("Service")
            .filter(object -> object.at("/metadata/name").asText().equals(service))
            .findFirst()
            .orElseThrow()
            .at("/spec/selector");
    return pods().stream().filter(pod -> hasAll(pod.labels(), selector)).toList();
  }

  Stream<ObjectNode> ofKind(String kind) {
    return objects.stream().filter(object -> object.get("kind").asText().equals(kind));
  }

  boolean admits(Host from, Host to, int port) {
    return admits(from, to, "TCP", port);
  }

  boolean admits(Host from, Host to, String protocol, int port) {
    Predicate<JsonNode> isPort =
        entry ->
            entry.get("protocol").asText().equals(protocol) && entry.get("port").asInt() == port;
    return allows(from, "Egress", to, isPort) && allows(to, "Ingress", from, isPort);
  }

  /** A pod that no policy selects is open. Otherwise one rule of one policy must match. */
  private boolean allows(Host pod, String type, Host other, Predicate<JsonNode> isPort) {
    boolean ingress = type.equals("Ingress");
    List<JsonNode> policies =
        ofKind("NetworkPolicy")
            .filter(policy -> namespaceOf(policy).equals(pod.namespace()))
            .map(policy -> policy.get("spec"))
            .filter(spec -> selects(spec.get("podSelector"), pod.labels()))
            .filter(spec -> contains(spec.get("policyTypes"), type))
            .toList();
    return policies.isEmpty()
        || policies.stream()
            .flatMap(spec -> spec.path(ingress ? "ingress" : "egress").valueStream())
            .filter(rule -> emptyOrAny(rule.path("ports"), isPort))
            .map(rule -> rule.path(ingress ? "from" : "to"))
            .anyMatch(peers -> emptyOrAny(peers, peer -> isPeer(peer, pod.namespace(), other)));
  }

  private static boolean isPeer(JsonNode peer, String ownNamespace, Host host) {
    JsonNode namespace = Trees.of(Map.of("kubernetes.io/metadata.name", host.namespace()));
    return !host.namespace().isEmpty()
        && selects(peer.path("podSelector"), host.labels())
        && (peer.has("namespaceSelector")
            ? selects(peer.get("namespaceSelector"), namespace)
            : host.namespace().equals(ownNamespace));
  }

  private static boolean selects(JsonNode selector, JsonNode labels) {
    return hasAll(labels, selector.path("matchLabels"))
        && selector
            .path("matchExpressions")
            .valueStream()
            .allMatch(
                in ->
                    in.get("operator").asText().equals("In")
                        && contains(
                            in.get("values"), labels.path(in.get("key").asText()).asText()));
  }

  private static boolean hasAll(JsonNode labels, JsonNode wanted) {
    return wanted
        .propertyStream()
        .allMatch(label -> label.getValue().equals(labels.get(label.getKey())));
  }

  private static boolean emptyOrAny(JsonNode list, Predicate<JsonNode> test) {
    return list.isEmpty() || list.valueStream().anyMatch(test);
  }

  private static boolean contains(JsonNode list, String text) {
    return list.valueStream().anyMatch(item -> item.asText().equals(text));
  }

  private static String namespaceOf(JsonNode object) {
    return object.at("/metadata/namespace").asText();
  }
}
