package io.zonestack.component;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.plan.Plan;
import java.util.List;

/** Builds the ServiceAccount of Loki's pods. */
final class ServiceAccounts {
  private ServiceAccounts() {}

  static List<HasMetadata> of(Plan plan) {
    return List.of(
        StackObjects.serviceAccount(Metadata.of(plan, plan.account().name(), plan.labels())));
  }
}
