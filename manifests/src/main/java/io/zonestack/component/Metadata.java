package io.zonestack.component;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.zonestack.api.Keys;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import java.util.Map;

/** Builds the metadata and the label selectors of a stack's objects. */
final class Metadata {
  private Metadata() {}

  static ObjectMeta of(Plan plan, String name, Map<String, String> labels) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(plan.namespace())
        .withLabels(labels)
        .build();
  }

  /** The metadata of an object that is named after its component. */
  static ObjectMeta of(Plan plan, Component component) {
    return of(plan, plan.nameOf(component), plan.labels(component));
  }

  static LabelSelector selector(Map<String, String> labels) {
    return new LabelSelectorBuilder().withMatchLabels(labels).build();
  }

  /** The labels that select one workload's pods. */
  static Map<String, String> labels(Plan plan, Plan.Workload workload) {
    Map<String, String> labels = plan.labels(workload.of().component());
    if (workload.pinnedTo() != null) {
      labels.put(Keys.PINNED_TO, workload.pinnedTo());
    }
    return labels;
  }
}
