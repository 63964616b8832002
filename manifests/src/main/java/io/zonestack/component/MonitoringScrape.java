package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Component;
import io.zonestack.plan.MonitoringPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import java.util.Collections;
import java.util.List;

/** The spec of a stack's PodMonitor. It labels each series with its stack, component and zone. */
record MonitoringScrape(Plan plan, MonitoringPlan monitoring) {
  ObjectNode spec() {
    ObjectNode spec = Trees.object();
    plan.labels().forEach(Trees.at(spec, "selector.matchLabels")::put);
    if (monitoring.zoneFromNode()) {
      spec.putObject("attachMetadata").put("node", true);
    }
    // Each component has an endpoint of its own, because each certificate has another name.
    ArrayNode endpoints = spec.putArray("podMetricsEndpoints");
    plan.components().forEach(each -> endpoints.add(endpoint(each.component())));
    return spec;
  }

  private ObjectNode endpoint(Component component) {
    boolean loki = component.runsLoki();
    ObjectNode endpoint = Trees.object().put("port", (loki ? Port.HTTP : Port.GATEWAY_METRICS).id);
    if (loki && plan.internalTls()) {
      endpoint.put("scheme", "https").set("tlsConfig", tls(component));
    }
    ArrayNode steps = endpoint.putArray("relabelings");
    // The container's name leaves out a sidecar that has a port of the same name.
    addStep(
            steps,
            "keep",
            List.of(meta("pod_label", Keys.COMPONENT), meta("pod_container", "name")))
        .put("regex", component.id() + ";" + (loki ? Keys.LOKI_CONTAINER : component.id()));
    addCopy(steps, "stack", "pod_label", List.of(Keys.INSTANCE));
    addCopy(steps, "component", "pod_label", List.of(Keys.COMPONENT));
    if (monitoring.zoneFromNode() && !plan.topologyKeys().isEmpty()) {
      addCopy(steps, "zone", "node_label", plan.topologyKeys());
    }
    addCopy(steps, "zone", "pod_annotation", List.of(Keys.ZONE));
    return endpoint;
  }

  private ObjectNode tls(Component component) {
    String secret = Certificate.secretName(plan.name(), Certificate.PROMETHEUS);
    ObjectNode tls = Trees.object().put("serverName", plan.serverName(component));
    Trees.at(tls, "ca.secret").put("name", secret).put("key", "ca.crt");
    Trees.at(tls, "cert.secret").put("name", secret).put("key", "tls.crt");
    Trees.at(tls, "keySecret").put("name", secret).put("key", "tls.key");
    return tls;
  }

  /** Sets a label to these values, joined as in a zone's name, unless one of them is missing. */
  private static void addCopy(ArrayNode steps, String label, String source, List<String> keys) {
    String whole = Keys.zoneName(Collections.nCopies(keys.size(), ".+"));
    addStep(steps, "replace", keys.stream().map(key -> meta(source, key)).toList())
        .put("separator", "_")
        .put("regex", "(" + whole + ")")
        .put("targetLabel", label);
  }

  private static ObjectNode addStep(ArrayNode steps, String action, List<String> sourceLabels) {
    ObjectNode step = steps.addObject().put("action", action);
    sourceLabels.forEach(step.putArray("sourceLabels")::add);
    return step;
  }

  /** The name under which Prometheus' service discovery offers a label or an annotation. */
  private static String meta(String source, String key) {
    return "__meta_kubernetes_" + source + "_" + key.replaceAll("\\W", "_");
  }
}
