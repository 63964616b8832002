package io.zonestack.component;

import io.zonestack.api.Tenants;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * The OTLP attributes that become stream labels in the mode openshift-logging, where the gateway
 * grants access by the namespace's label. They are limits of its tenants, so they restart no pod.
 */
final class OpenShiftLabels {
  static final List<String> TENANTS = List.of("application", "audit", "infrastructure");

  private static final List<String> ALWAYS =
      List.of(
          "k8s.namespace.name",
          "kubernetes.namespace_name",
          "log_source",
          "log_type",
          "openshift.cluster.uid",
          "openshift.log.source",
          "openshift.log.type");

  private static final List<String> FOR_CONSOLE =
      List.of(
          "k8s.container.name",
          "k8s.cronjob.name",
          "k8s.daemonset.name",
          "k8s.deployment.name",
          "k8s.job.name",
          "k8s.node.name",
          "k8s.pod.name",
          "k8s.statefulset.name",
          "kubernetes.container_name",
          "kubernetes.host",
          "kubernetes.pod_name",
          "service.name");

  private OpenShiftLabels() {}

  static void check(Plan plan, Field spec) {
    if (isLogging(plan) && OtlpRules.isConfigured(plan)) {
      spec.get("config")
          .get("limits_config")
          .get("otlp_config")
          .warning(
              "replaces the stream labels of the mode openshift-logging; keep k8s.namespace.name"
                  + " and kubernetes.namespace_name among them, or access by namespace finds no line");
    }
  }

  /** The attributes that the plan's mode makes stream labels; none in the other modes. */
  static List<String> of(Plan plan) {
    if (!isLogging(plan)) {
      return List.of();
    }
    var openShift = Binder.orEmpty(Gateway.in(plan).tenants().openshift(), Tenants.OpenShift.class);
    Boolean console = Binder.orEmpty(openShift.otlp(), Tenants.Otlp.class).enableConsoleLabels();
    return Boolean.TRUE.equals(console)
        ? Stream.concat(ALWAYS.stream(), FOR_CONSOLE.stream()).toList()
        : ALWAYS;
  }

  static boolean isLogging(Plan plan) {
    GatewayPlan gateway = plan.gateway();
    return gateway != null && gateway.mode() == Tenants.Mode.OPENSHIFT_LOGGING;
  }
}
