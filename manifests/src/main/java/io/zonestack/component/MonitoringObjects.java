package io.zonestack.component;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.plan.Plan;
import java.util.List;

/** Builds a stack's objects for the Prometheus Operator. */
final class MonitoringObjects {
  private MonitoringObjects() {}

  static List<HasMetadata> of(Plan plan) {
    return List.of();
  }
}
