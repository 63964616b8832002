package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.plan.MonitoringPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Problem;
import java.util.List;
import java.util.Map;

/** Builds a stack's objects for the Prometheus Operator. */
public final class MonitoringObjects {
  /** The warning of a stack that asks for them in a cluster that cannot hold them. */
  public static final Problem NO_KINDS =
      new Problem(
          "spec.monitoring",
          "the cluster has no PodMonitor or no PrometheusRule kind, so neither is made; install the"
              + " Prometheus Operator, and they follow");

  private MonitoringObjects() {}

  static List<HasMetadata> of(Plan plan) {
    MonitoringPlan monitoring = plan.monitoring();
    if (monitoring == null || !plan.environment().monitoringKinds()) {
      return List.of();
    }
    return List.of(
        object(plan, monitoring, "PodMonitor", new MonitoringScrape(plan, monitoring).spec()),
        object(plan, monitoring, "PrometheusRule", MonitoringAlerts.spec(plan)));
  }

  /** The namespaces from which the NetworkPolicies admit Prometheus. */
  static List<String> prometheusNamespaces(Plan plan) {
    MonitoringPlan monitoring = plan.monitoring();
    return monitoring == null ? MonitoringPlan.USUAL_NAMESPACES : monitoring.prometheusNamespaces();
  }

  /** The suffix keeps a stack named "zonestack" from taking the name of the operator's objects. */
  private static HasMetadata object(
      Plan plan, MonitoringPlan monitoring, String kind, ObjectNode spec) {
    Map<String, String> labels = plan.labels();
    labels.putAll(monitoring.labels());
    return new GenericKubernetesResourceBuilder()
        .withApiVersion("monitoring.coreos.com/v1")
        .withKind(kind)
        .withMetadata(Metadata.of(plan, plan.name() + "-loki", labels))
        .addToAdditionalProperties("spec", spec)
        .build();
  }
}
