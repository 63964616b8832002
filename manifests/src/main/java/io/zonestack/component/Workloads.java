package io.zonestack.component;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSetUpdateStrategyBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerSpecBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetSpecBuilder;
import io.zonestack.api.Autoscaling;
import io.zonestack.api.Keys;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;

/** Builds a component's Deployment or StatefulSets, its disruption budget and its autoscaler. */
final class Workloads {
  private Workloads() {}

  static HasMetadata of(
      Plan plan, ComponentDefinition definition, Plan.Workload workload, String configName) {
    ObjectMeta metadata = Metadata.of(plan, workload.name(), Metadata.labels(plan, workload));
    metadata.getAnnotations().putAll(definition.annotations(plan, workload));
    if (workload.of().keepsReplicas()) {
      metadata.getAnnotations().put(Keys.AUTOSCALED, "true");
    }
    LabelSelector selector = Metadata.selector(metadata.getLabels());
    PodTemplateSpec template = new PodTemplates(plan, definition, workload).build(configName);
    if (!definition.stateful()) {
      var spec =
          new DeploymentSpecBuilder()
              .withReplicas(workload.replicas())
              .withSelector(selector)
              .withTemplate(template);
      if (definition.surgesFirst()) {
        spec.withNewStrategy()
            .withType("RollingUpdate")
            .withNewRollingUpdate()
            .withNewMaxUnavailable(0)
            .endRollingUpdate()
            .endStrategy();
      }
      return new DeploymentBuilder().withMetadata(metadata).withSpec(spec.build()).build();
    }
    // With OnDelete, Kubernetes leaves it to the rollout guard to replace pods a zone at a time.
    boolean guarded = definition.traits.placement() == Placement.COPY_PER_ZONE;
    String strategy = guarded ? "OnDelete" : "RollingUpdate";
    var updates = new StatefulSetUpdateStrategyBuilder().withType(strategy);
    if (strategy.equals("RollingUpdate") && plan.templateRevision().atLeast(TemplateRevision.V2)) {
      // Without a partition, Kubernetes may make a deleted pod again on its old revision.
      updates.withNewRollingUpdate().withPartition(0).endRollingUpdate();
    }
    var spec =
        new StatefulSetSpecBuilder()
            .withReplicas(workload.replicas())
            .withSelector(selector)
            .withServiceName(Services.name(plan, definition.component, Port.GRPC))
            .withPodManagementPolicy("Parallel")
            .withUpdateStrategy(updates.build())
            .withNewPersistentVolumeClaimRetentionPolicy("Retain", "Retain")
            .withVolumeClaimTemplates(volumeClaim(plan, workload.of()))
            .withTemplate(template);
    if (guarded && plan.rollout().minReadySeconds() > 0) {
      spec.withMinReadySeconds(plan.rollout().minReadySeconds());
    }
    return new StatefulSetBuilder().withMetadata(metadata).withSpec(spec.build()).build();
  }

  private static PersistentVolumeClaim volumeClaim(Plan plan, ComponentPlan component) {
    var resources =
        new VolumeResourceRequirementsBuilder()
            .addToRequests("storage", new Quantity(component.storageSize()));
    var spec =
        new PersistentVolumeClaimSpecBuilder()
            .withVolumeMode("Filesystem")
            .withAccessModes("ReadWriteOnce")
            .withStorageClassName(plan.storage().className())
            .withResources(resources.build());
    return new PersistentVolumeClaimBuilder()
        .withMetadata(new ObjectMetaBuilder().withName(Keys.DATA_VOLUME).build())
        .withSpec(spec.build())
        .build();
  }

  static HasMetadata disruptionBudget(Plan plan, ComponentDefinition definition) {
    var spec =
        new PodDisruptionBudgetSpecBuilder()
            .withNewMaxUnavailable(definition.maxUnavailable(plan))
            .withUnhealthyPodEvictionPolicy("AlwaysAllow")
            .withSelector(Metadata.selector(plan.labels(definition.component)));
    return new PodDisruptionBudgetBuilder()
        .withMetadata(Metadata.of(plan, definition.component))
        .withSpec(spec.build())
        .build();
  }

  static HasMetadata horizontalPodAutoscaler(
      Plan plan, ComponentDefinition definition, Autoscaling range) {
    String kind = definition.stateful() ? "StatefulSet" : "Deployment";
    var spec =
        new HorizontalPodAutoscalerSpecBuilder()
            .withMinReplicas(range.minReplicas())
            .withMaxReplicas(range.maxReplicas())
            .withNewScaleTargetRef("apps/v1", kind, plan.nameOf(definition.component));
    if (range.metrics() != null) {
      spec.addToAdditionalProperties("metrics", range.metrics());
    }
    if (range.behavior() != null) {
      spec.addToAdditionalProperties("behavior", range.behavior());
    }
    return new HorizontalPodAutoscalerBuilder()
        .withMetadata(Metadata.of(plan, definition.component))
        .withSpec(spec.build())
        .build();
  }
}
