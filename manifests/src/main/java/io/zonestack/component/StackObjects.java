package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.zonestack.api.Autoscaling;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.plan.Component;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds all the objects of a stack. */
public final class StackObjects {
  static final String CONFIG_FILE = "config.yaml";
  static final String RUNTIME_FILE = "runtime-config.yaml";

  private StackObjects() {}

  /** The objects in the order to apply them: each one refers only to earlier ones. */
  public static List<HasMetadata> of(Plan plan, List<ComponentDefinition> definitions) {
    ConfigMap shared = mainConfig(plan, plan.name(), plan.labels(), Trees.object());
    List<HasMetadata> objects = new ArrayList<>();
    objects.addAll(ServiceAccounts.of(plan));
    objects.add(shared);
    objects.add(
        configMap(plan, runtimeConfigName(plan), plan.labels(), "runtime")
            .addToData(RUNTIME_FILE, LokiLimits.overrides(plan))
            .build());
    objects.add(Services.gossip(plan));
    List<HasMetadata> budgets = new ArrayList<>();
    List<HasMetadata> workloads = new ArrayList<>();
    List<HasMetadata> autoscalers = new ArrayList<>();
    List<HasMetadata> ingresses = new ArrayList<>();
    for (ComponentDefinition definition : definitions) {
      Component component = definition.component;
      if (!plan.runs(component)) {
        continue;
      }
      ConfigMap config = shared;
      Optional<ObjectNode> own = definition.ownSettings(plan);
      if (own.isPresent()) {
        config = mainConfig(plan, plan.nameOf(component), plan.labels(component), own.get());
        objects.add(config);
      }
      if (plan.networkPolicies()) {
        objects.add(new NetworkPolicies(plan, definitions).of(definition));
      }
      objects.addAll(definition.ownObjects(plan));
      objects.addAll(definition.services(plan));
      definition.ingress(plan).ifPresent(ingresses::add);
      if (definition.traits.placement() != Placement.SINGLE_POD) {
        budgets.add(Workloads.disruptionBudget(plan, definition));
      }

      List<Plan.Workload> all = new ArrayList<>(plan.workloads(component));
      plan.leavingWorkloads().stream()
          .filter(leaving -> leaving.of().component() == component)
          .forEach(all::add);
      for (Plan.Workload workload : all) {
        workloads.add(Workloads.of(plan, definition, workload, config.getMetadata().getName()));
      }
      Autoscaling range = plan.component(component).autoscaling();
      if (range != null) {
        autoscalers.add(definition.autoscaler(plan, range));
      }
    }
    return Stream.of(
            objects, budgets, workloads, autoscalers, ingresses, MonitoringObjects.of(plan))
        .flatMap(List::stream)
        .toList();
  }

  static HasMetadata serviceAccount(ObjectMeta metadata) {
    return new ServiceAccountBuilder()
        .withMetadata(metadata)
        .withAutomountServiceAccountToken(false)
        .build();
  }

  static String runtimeConfigName(Plan plan) {
    return plan.name() + "-runtime-config";
  }

  /** The name ends in a digest of the file, so that a change rolls the pods that mount it. */
  private static ConfigMap mainConfig(
      Plan plan, String prefix, Map<String, String> labels, ObjectNode ownSettings) {
    String file = LokiConfig.of(plan, ownSettings);
    String name = prefix + "-config-" + Digests.of(file).substring(0, 10);
    return configMap(plan, name, labels, Renderer.MAIN_CONFIG)
        .addToData(CONFIG_FILE, file)
        .withImmutable(true)
        .build();
  }

  private static ConfigMapBuilder configMap(
      Plan plan, String name, Map<String, String> labels, String role) {
    labels.put(Renderer.CONFIG_LABEL, role);
    return new ConfigMapBuilder().withMetadata(Metadata.of(plan, name, labels));
  }
}
