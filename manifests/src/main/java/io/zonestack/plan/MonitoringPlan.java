package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Keys;
import io.zonestack.api.Monitoring;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.component.MonitoringObjects;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stack's scrape and alerts.
 *
 * @param labels the spec's labels for the PodMonitor and the PrometheusRule
 * @param zoneFromNode whether Prometheus reads the labels of each pod's node
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record MonitoringPlan(
    Map<String, String> labels, List<String> prometheusNamespaces, boolean zoneFromNode) {
  /** Where kube-prometheus and OpenShift run Prometheus. */
  public static final List<String> USUAL_NAMESPACES =
      List.of("monitoring", "openshift-monitoring", "openshift-user-workload-monitoring");

  private static final Set<String> RESERVED_LABELS =
      Set.of(Keys.NAME, Keys.INSTANCE, Keys.COMPONENT, Keys.MANAGED_BY);

  /** Copies the collections, so that the caller cannot change a plan through them. */
  public MonitoringPlan {
    labels = Map.copyOf(labels);
    prometheusNamespaces = List.copyOf(prometheusNamespaces);
  }

  /** Returns null for a stack whose monitoring is not enabled. */
  static @Nullable MonitoringPlan of(ZoneStackSpec spec, Environment environment, Field field) {
    Monitoring settings = Binder.orEmpty(spec.monitoring(), Monitoring.class);
    Field monitoring = field.get("monitoring");
    Map<String, String> labels = requireNonNullElse(settings.labels(), Map.of());
    labels.forEach((key, value) -> checkLabel(key, value, monitoring.get("labels").get(key)));
    List<String> namespaces = requireNonNullElse(settings.prometheusNamespaces(), USUAL_NAMESPACES);
    Field listed = monitoring.get("prometheusNamespaces");
    if (namespaces.isEmpty() && listed.isSound()) {
      listed.problem("is empty, so no Prometheus could scrape; name its namespace");
    }
    for (int i = 0; i < namespaces.size(); i++) {
      Syntax.DNS_LABEL.check(namespaces.get(i), listed.get(i));
    }
    if (!Boolean.TRUE.equals(settings.enabled())) {
      return null;
    }
    if (!environment.monitoringKinds()) {
      field.warnings().add(MonitoringObjects.NO_KINDS);
    }
    return new MonitoringPlan(labels, namespaces, Boolean.TRUE.equals(settings.zoneFromNode()));
  }

  private static void checkLabel(String key, String value, Field field) {
    if (RESERVED_LABELS.contains(key) || key.startsWith("zonestack.io/")) {
      field.problem("is a label that zonestack finds its objects by; remove it");
    }
    Syntax.LABEL_KEY.check(key, field);
    Syntax.LABEL_VALUE.check(value, field);
  }
}
