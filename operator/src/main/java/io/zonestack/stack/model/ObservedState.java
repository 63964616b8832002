package io.zonestack.stack.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMapVolumeSource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.watch.Trim;
import io.zonestack.plan.Component;
import io.zonestack.topology.PodName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects that carry a stack's labels, from the caches or read live. */
public record ObservedState(
    Map<ResourceRef, ResourceFingerprint> objects,
    List<StatefulSet> sets,
    List<Deployment> deployments,
    List<Pod> pods,
    List<PersistentVolumeClaim> claims) {

  public static ObservedState read(Rest rest, Key stack) {
    Map<ResourceRef, ResourceFingerprint> objects = new HashMap<>();
    List<StatefulSet> sets = new ArrayList<>();
    List<Deployment> deployments = new ArrayList<>();
    for (Kind kind : ResourceRef.KINDS) {
      for (ObjectNode object : list(rest, kind, stack)) {
        objects.put(new ResourceRef(kind, Key.of(object).name()), ResourceFingerprint.of(object));
        if (kind.equals(Kind.STATEFUL_SET)) {
          sets.add(Trim.workload(object, StatefulSet.class));
        } else if (kind.equals(Kind.DEPLOYMENT)) {
          deployments.add(Trim.workload(object, Deployment.class));
        }
      }
    }
    return new ObservedState(
        objects,
        sets,
        deployments,
        rest.list(selector(Kind.POD, stack)).stream().map(Trim::pod).toList(),
        rest.list(selector(Kind.PVC, stack)).stream()
            .map(claim -> Json.as(Trim.metadata(claim), PersistentVolumeClaim.class))
            .toList());
  }

  private static List<ObjectNode> list(Rest rest, Kind kind, Key stack) {
    try {
      return rest.list(selector(kind, stack));
    } catch (KubernetesClientException e) {
      if (kind.isOptional() && List.of(403, 404, 503).contains(e.getCode())) {
        return List.of();
      }
      throw e;
    }
  }

  private static ListSelector selector(Kind kind, Key stack) {
    return ListSelector.of(kind)
        .in(stack.namespace())
        .labelled(Keys.MANAGED_BY + "=" + Keys.MANAGER + "," + Keys.INSTANCE + "=" + stack.name());
  }

  public static boolean isIngester(HasMetadata object) {
    return isOf(Keys.INGESTER, object);
  }

  public static boolean isOf(String component, HasMetadata object) {
    return component.equals(object.getMetadata().getLabels().get(Keys.COMPONENT));
  }

  public List<HasMetadata> workloads() {
    return Stream.<HasMetadata>concat(sets.stream(), deployments.stream()).toList();
  }

  public static PodTemplateSpec templateOf(HasMetadata workload) {
    return workload instanceof StatefulSet set
        ? set.getSpec().getTemplate()
        : ((Deployment) workload).getSpec().getTemplate();
  }

  /** Whether a Loki pod, or a template of such pods, has internal TLS. */
  public static boolean hasTls(ObjectMeta pod) {
    return pod.getAnnotations().containsKey(Keys.INTERNAL_CA_DIGEST);
  }

  /** Whether any workload's next pod would have internal TLS. */
  public boolean templatesHaveTls() {
    return workloads().stream().anyMatch(workload -> hasTls(templateOf(workload).getMetadata()));
  }

  /** Whether any pod has internal TLS, or is about to. */
  public boolean usesTls() {
    return templatesHaveTls() || unfinishedPods().anyMatch(pod -> hasTls(pod.getMetadata()));
  }

  /** The pods that run or will. A finished one can stay for ever, and never starts again. */
  public Stream<Pod> unfinishedPods() {
    return pods.stream()
        .filter(
            pod ->
                pod.getStatus() == null
                    || Stream.of("Failed", "Succeeded")
                        .noneMatch(phase -> phase.equals(pod.getStatus().getPhase())));
  }

  /** The pods of a workload that are not being deleted. */
  public List<Pod> podsOf(HasMetadata workload) {
    LabelSelector selector =
        workload instanceof StatefulSet set
            ? set.getSpec().getSelector()
            : ((Deployment) workload).getSpec().getSelector();
    return pods.stream()
        .filter(
            pod ->
                !pod.isMarkedForDeletion()
                    && (workload instanceof Deployment || isNamedAfter(workload, pod))
                    && pod.getMetadata()
                        .getLabels()
                        .entrySet()
                        .containsAll(selector.getMatchLabels().entrySet()))
        .toList();
  }

  /** The replicas of the largest workload of each component that an autoscaler last scaled. */
  public Map<Component, Integer> autoscaled() {
    Map<Component, Integer> largest = new EnumMap<>(Component.class);
    for (Component component : Component.values()) {
      workloads().stream()
          .filter(workload -> isOf(component.id(), workload))
          .filter(workload -> workload.getMetadata().getAnnotations().containsKey(Keys.AUTOSCALED))
          .forEach(workload -> largest.merge(component, replicasOf(workload), Math::max));
    }
    return largest;
  }

  private static int replicasOf(HasMetadata workload) {
    return workload instanceof StatefulSet set
        ? set.getSpec().getReplicas()
        : ((Deployment) workload).getSpec().getReplicas();
  }

  /** The replicas of a StatefulSet, or none if there is no such set. */
  public int replicasOf(String set) {
    return sets.stream()
        .filter(each -> each.getMetadata().getName().equals(set))
        .mapToInt(each -> each.getSpec().getReplicas())
        .sum();
  }

  /** The specs of the pods that have not finished, and of those that the workloads may create. */
  public Stream<PodSpec> podSpecsInUse() {
    return Stream.concat(
        unfinishedPods().map(Pod::getSpec),
        workloads().stream().map(each -> templateOf(each).getSpec()));
  }

  /** Whether a StatefulSet's replicas include the pod of this name. */
  public boolean isWanted(String pod) {
    return PodName.parse(pod).filter(name -> name.ordinal() < replicasOf(name.set())).isPresent();
  }

  public List<StatefulSet> ingesterSets() {
    return sets.stream()
        .filter(ObservedState::isIngester)
        .sorted(Comparator.comparing(set -> set.getMetadata().getName()))
        .toList();
  }

  public List<Key> ingesterSetKeys() {
    return ingesterSets().stream().map(Key::of).toList();
  }

  /** The ingester StatefulSets that may hold data, by {@link #hasRun}. */
  public List<StatefulSet> ingesterSetsThatRan() {
    return ingesterSets().stream().filter(set -> hasRun(set.getMetadata().getName())).toList();
  }

  /** Whether the spec no longer has this ingester set, and the guard was told to empty it. */
  public static boolean isLeaving(StatefulSet set) {
    return set.getMetadata().getAnnotations().containsKey(Keys.REPLACED_BY);
  }

  /** Whether a leaving set has neither replicas nor pods left. */
  public boolean isEmptied(StatefulSet set) {
    return isLeaving(set)
        && set.getSpec().getReplicas() == 0
        && pods.stream().noneMatch(pod -> isNamedAfter(set, pod));
  }

  /** The selector of a spread set also matches the pods of the pinned sets that replace it. */
  private static boolean isNamedAfter(HasMetadata set, Pod pod) {
    return PodName.parse(pod.getMetadata().getName())
        .filter(name -> name.set().equals(set.getMetadata().getName()))
        .isPresent();
  }

  /** One more than the highest ordinal among a set's pods that are not being deleted. */
  public int ordinalsInUse(String set) {
    return pods.stream()
        .filter(pod -> !pod.isMarkedForDeletion())
        .flatMap(pod -> PodName.parse(pod.getMetadata().getName()).stream())
        .filter(name -> name.set().equals(set))
        .mapToInt(name -> name.ordinal() + 1)
        .max()
        .orElse(0);
  }

  /** Whether a pod of a StatefulSet has a node, or one of its PersistentVolumeClaims is bound. */
  public boolean hasRun(String set) {
    Predicate<String> ofSet =
        Pattern.compile("([a-z]+-)?" + Pattern.quote(set) + "-[0-9]+").asMatchPredicate();
    return Stream.concat(
            pods.stream().filter(pod -> pod.getSpec().getNodeName() != null),
            claims.stream().filter(claim -> claim.getSpec().getVolumeName() != null))
        .anyMatch(object -> ofSet.test(object.getMetadata().getName()));
  }

  /** The ConfigMaps that a pod mounts, or that a workload's next pod would. */
  public Set<String> mountedConfigMaps() {
    return Stream.concat(
            pods.stream().map(Pod::getSpec).flatMap(ObservedState::configMaps),
            templateConfigMaps(workload -> true))
        .collect(Collectors.toSet());
  }

  /** The ConfigMaps that the pod templates of the chosen workloads mount. */
  public Stream<String> templateConfigMaps(Predicate<HasMetadata> chosen) {
    return Stream.concat(
            sets.stream().filter(chosen).map(set -> set.getSpec().getTemplate()),
            deployments.stream().filter(chosen).map(each -> each.getSpec().getTemplate()))
        .flatMap(template -> configMaps(template.getSpec()));
  }

  public static Stream<String> configMaps(PodSpec spec) {
    return spec.getVolumes().stream()
        .map(Volume::getConfigMap)
        .filter(Objects::nonNull)
        .map(ConfigMapVolumeSource::getName);
  }

  /** Whether a Deployment may still make a pod from an earlier template. */
  public boolean isDeploymentRolling() {
    return deployments.stream().anyMatch(ObservedState::isRolling);
  }

  private static boolean isRolling(Deployment deployment) {
    DeploymentStatus status = deployment.getStatus();
    return status == null
        || !Objects.equals(status.getObservedGeneration(), deployment.getMetadata().getGeneration())
        || !Objects.equals(status.getReplicas(), status.getUpdatedReplicas())
        || requireNonNullElse(status.getUpdatedReplicas(), 0) < deployment.getSpec().getReplicas();
  }
}
