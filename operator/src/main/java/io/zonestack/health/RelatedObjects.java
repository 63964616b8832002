package io.zonestack.health;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that help to judge another. Pods, claims and node labels are enough for a sound
 * verdict; the rest makes messages more precise. The lists may also hold unrelated objects.
 *
 * @param nodeLabels labels by node name, or null if nodes could not be read
 * @param others objects of other kinds: PersistentVolumes, ReplicaSets and StatefulSets
 * @param storageClasses all classes of the cluster, or null if they are not known
 * @param lastZones where each of a stack's ingesters last ran, by pod name, from the guard
 */
public record RelatedObjects(
    List<Pod> pods,
    List<PersistentVolumeClaim> claims,
    @Nullable Map<String, Map<String, String>> nodeLabels,
    List<HasMetadata> others,
    @Nullable List<StorageClass> storageClasses,
    Map<String, String> lastZones,
    Findings findings) {

  /** Enough for kinds that are judged by their own status, such as autoscalers. */
  public static final RelatedObjects NONE = of(List.of(), List.of(), null);

  public static RelatedObjects of(
      List<Pod> pods,
      List<PersistentVolumeClaim> claims,
      @Nullable Map<String, Map<String, String>> nodeLabels) {
    return new RelatedObjects(pods, claims, nodeLabels, List.of(), null, Map.of(), Findings.NONE);
  }

  public RelatedObjects with(List<? extends HasMetadata> more) {
    List<HasMetadata> all = Stream.concat(others.stream(), more.stream()).toList();
    return new RelatedObjects(pods, claims, nodeLabels, all, storageClasses, lastZones, findings);
  }

  public RelatedObjects withStorageClasses(@Nullable List<StorageClass> all) {
    return new RelatedObjects(pods, claims, nodeLabels, others, all, lastZones, findings);
  }

  public RelatedObjects withLastZones(Map<String, String> known) {
    return new RelatedObjects(pods, claims, nodeLabels, others, storageClasses, known, findings);
  }

  public RelatedObjects withFindings(Findings found) {
    return new RelatedObjects(pods, claims, nodeLabels, others, storageClasses, lastZones, found);
  }

  <T extends HasMetadata> Stream<T> all(Class<T> type) {
    return others.stream().filter(type::isInstance).map(type::cast);
  }

  /** The pods in the owner's namespace that the selector matches, by name. */
  List<Pod> podsOf(HasMetadata owner, @Nullable LabelSelector selector) {
    return pods.stream()
        .filter(pod -> inSameNamespace(pod, owner))
        .filter(
            pod ->
                selector != null && LabelSelectors.matches(selector, pod.getMetadata().getLabels()))
        .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
        .toList();
  }

  /** The replica count of each workload whose pods the Service would select. */
  List<Integer> replicasBehind(Service service) {
    var selector = new LabelSelector(List.of(), service.getSpec().getSelector());
    BiPredicate<HasMetadata, PodTemplateSpec> selected =
        (set, pod) ->
            inSameNamespace(set, service)
                && LabelSelectors.matches(selector, pod.getMetadata().getLabels());
    return Stream.concat(
            all(ReplicaSet.class)
                .filter(set -> selected.test(set, set.getSpec().getTemplate()))
                .map(set -> WorkloadVerdicts.replicas(set.getSpec().getReplicas())),
            all(StatefulSet.class)
                .filter(set -> selected.test(set, set.getSpec().getTemplate()))
                .map(set -> WorkloadVerdicts.replicas(set.getSpec().getReplicas())))
        .toList();
  }

  Optional<PersistentVolumeClaim> claim(HasMetadata neighbour, String name) {
    return claims.stream()
        .filter(c -> name.equals(c.getMetadata().getName()) && inSameNamespace(c, neighbour))
        .findFirst();
  }

  Optional<Map<String, String>> labelsOf(@Nullable String node) {
    return Optional.ofNullable(node == null || nodeLabels == null ? null : nodeLabels.get(node));
  }

  private static boolean inSameNamespace(HasMetadata a, HasMetadata b) {
    return Objects.equals(a.getMetadata().getNamespace(), b.getMetadata().getNamespace());
  }
}
