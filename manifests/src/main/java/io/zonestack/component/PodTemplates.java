package io.zonestack.component;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodAntiAffinityBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.zonestack.api.Keys;
import io.zonestack.api.ServiceAccountSettings;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.PodPlan;
import io.zonestack.plan.TemplateRevision;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds the pod template of one workload. Any change to it restarts pods, so a change that no spec
 * asks for belongs behind a newer {@link Plan#templateRevision}.
 */
record PodTemplates(Plan plan, ComponentDefinition definition, Plan.Workload workload) {
  /** The user id of Loki's image. */
  private static final long USER = 10001;

  private static final String HOSTNAME = "kubernetes.io/hostname";

  /** cluster-autoscaler never removes a node while a pod on it has an emptyDir not listed here. */
  private static final String DISPOSABLE_VOLUMES =
      "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";

  PodTemplateSpec build(String configName) {
    PodPlan settings = workload.of().pod();
    ComponentPod pod = definition.pod(plan, configName);
    pod.spec
        .withEnableServiceLinks(false)
        .withPriorityClassName(settings.priorityClassName())
        .withSecurityContext(securityContext())
        .withNodeSelector(nodeSelector())
        .withAffinity(affinity(settings.antiAffinity()));
    for (JsonNode toleration : settings.tolerations()) {
      pod.spec.addToTolerations(
          new TolerationBuilder()
              .withAdditionalProperties(ComponentPod.verbatim(toleration))
              .build());
    }
    if (definition.traits.placement() != Placement.SINGLE_POD) {
      plan.zones()
          .maxSkews()
          .forEach((key, maxSkew) -> pod.spec.addToTopologySpreadConstraints(spread(key, maxSkew)));
    }
    if (!definition.component.runsLoki()) {
      pod.spec.addToTopologySpreadConstraints(
          spread(HOSTNAME, 1).edit().withWhenUnsatisfiable("ScheduleAnyway").build());
    }
    plan.account().pullSecrets().forEach(pod.spec::addNewImagePullSecret);
    PodSpec spec = new PodExtras(plan, definition).addTo(pod.build());
    return new PodTemplateSpecBuilder()
        .withMetadata(
            new ObjectMetaBuilder().withLabels(labels()).withAnnotations(annotations(spec)).build())
        .withSpec(spec)
        .build();
  }

  private Map<String, String> nodeSelector() {
    Map<String, String> selector = new TreeMap<>(workload.of().pod().nodeSelector());
    if (workload.pinnedTo() != null) {
      selector.put(requireNonNull(plan.zones().pinnedKey()), workload.pinnedTo());
    }
    return selector;
  }

  private Map<String, String> labels() {
    Map<String, String> labels = new TreeMap<>(workload.of().pod().labels());
    labels.putAll(Metadata.labels(plan, workload));
    if (definition.traits.ports().contains(Port.GOSSIP)) {
      labels.put(Keys.GOSSIP, "true");
    }
    if (definition.zoneAware(plan)) {
      labels.put(Keys.ZONE_AWARE, Keys.ENABLED);
    }
    return labels;
  }

  private Map<String, String> annotations(PodSpec spec) {
    Map<String, String> annotations = new TreeMap<>(workload.of().pod().annotations());
    new Shutdown(plan, definition)
        .restartSeconds(spec)
        .ifPresent(seconds -> annotations.put(Keys.RESTART_GRACE, seconds.toString()));
    if (plan.templateRevision().atLeast(TemplateRevision.V2) || definition.optional()) {
      String scratch =
          spec.getVolumes().stream()
              .filter(volume -> volume.getEmptyDir() != null)
              .map(Volume::getName)
              .collect(Collectors.joining(","));
      annotations.merge(DISPOSABLE_VOLUMES, scratch, (given, ours) -> given + "," + ours);
    }
    if (definition.zoneAware(plan)) {
      annotations.put(Keys.ZONE_LABELS, String.join(",", plan.topologyKeys()));
    }
    // If the nodeSelector fixes every topology key, the zone is known before the pod is scheduled,
    // and the pod can start without the operator.
    Map<String, String> selector = nodeSelector();
    List<String> values =
        plan.topologyKeys().stream().map(key -> selector.getOrDefault(key, "")).toList();
    if (workload.pinnedTo() != null && !values.contains("")) {
      annotations.put(Keys.ZONE, Keys.zoneName(values));
    }
    Environment environment = plan.environment();
    if (plan.internalTls() && definition.component.runsLoki()) {
      annotations.put(
          Keys.INTERNAL_CA_DIGEST, requireNonNullElse(environment.internalCaDigest(), "unknown"));
    }
    if (definition.traits.usesStore()) {
      ServiceAccounts.identityDigest(plan)
          .ifPresent(digest -> annotations.put(ServiceAccountSettings.IDENTITY_DIGEST, digest));
      if (environment.storage() != null) {
        annotations.put(Keys.SECRET_DIGEST, environment.storage().digest());
      }
      if (plan.storage().caName() != null && environment.caDigest() != null) {
        annotations.put(Keys.CA_DIGEST, environment.caDigest());
      }
    }
    return annotations;
  }

  private PodSecurityContext securityContext() {
    var context =
        new PodSecurityContextBuilder()
            .withRunAsNonRoot(true)
            .withFsGroupChangePolicy("OnRootMismatch")
            .withNewSeccompProfile(null, "RuntimeDefault");
    if (!plan.environment().assignsUserIds()) {
      context.withRunAsUser(USER).withRunAsGroup(USER).withFsGroup(USER);
    }
    return context.build();
  }

  /** By default a component's pods prefer different nodes. An empty podAntiAffinity ends that. */
  private @Nullable Affinity affinity(@Nullable JsonNode given) {
    if (given != null) {
      return given.isEmpty()
          ? null
          : new AffinityBuilder().addToAdditionalProperties("podAntiAffinity", given).build();
    }
    var term =
        new PodAffinityTermBuilder()
            .withTopologyKey(HOSTNAME)
            .withLabelSelector(Metadata.selector(plan.labels(definition.component)));
    var antiAffinity =
        new PodAntiAffinityBuilder()
            .withPreferredDuringSchedulingIgnoredDuringExecution(
                new WeightedPodAffinityTerm(term.build(), 100));
    return new AffinityBuilder().withPodAntiAffinity(antiAffinity.build()).build();
  }

  /**
   * "Honor" leaves a lost zone's tainted nodes out of the skew, so that they do not stall a
   * rollout. Pods that hold a zone's copy wait for their zone instead: one that started elsewhere
   * would bind its volume there, and unbalance the zones for good.
   */
  private TopologySpreadConstraint spread(String topologyKey, int maxSkew) {
    boolean waitsForZone = definition.traits.placement() == Placement.COPY_PER_ZONE;
    return new TopologySpreadConstraintBuilder()
        .withTopologyKey(topologyKey)
        .withMaxSkew(maxSkew)
        .withWhenUnsatisfiable("DoNotSchedule")
        .withNodeTaintsPolicy(waitsForZone ? "Ignore" : "Honor")
        .withMatchLabelKeys(definition.stateful() ? List.of() : List.of("pod-template-hash"))
        .withLabelSelector(Metadata.selector(Metadata.labels(plan, workload)))
        .build();
  }
}
