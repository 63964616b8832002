package io.zonestack.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.zonestack.health.RelatedObjects;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.watch.Trim;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Live reads. What only sharpens a message, such as nodes, is read only for what is unwell, and a
 * user who may not read it gets a note in place of an error.
 */
final class ClusterReader {
  private static final Kind VOLUME = new Kind("v1", "PersistentVolume", "persistentvolumes", false);
  private static final Kind STORAGE_CLASS =
      new Kind("storage.k8s.io/v1", "StorageClass", "storageclasses", false);

  private final Rest rest;
  private final Set<String> forbidden = new TreeSet<>();

  ClusterReader(Rest rest) {
    this.rest = rest;
  }

  Optional<ObjectNode> get(Target target) {
    return rest.get(target.kind(), target.key());
  }

  <T> List<T> list(Kind kind, String namespace, String selector, Class<T> type) {
    return as(rest.list(ListSelector.of(kind).in(namespace).labelled(selector)), type);
  }

  /** Empty if the user may not list them. */
  Optional<List<ObjectNode>> optionalList(ListSelector source) {
    return ifAllowed(source.kind(), () -> rest.list(source));
  }

  /** Empty if there is none, or the user may not read it. */
  Optional<ObjectNode> optionalGet(Kind kind, Key key) {
    return ifAllowed(kind, () -> rest.get(kind, key)).flatMap(found -> found);
  }

  /** What could not be read, for the end of a report. */
  List<String> notes() {
    return forbidden.isEmpty()
        ? List.of()
        : List.of("you may not read " + String.join(", ", forbidden) + ", so details are left out");
  }

  List<PersistentVolumeClaim> claimsOfUnready(List<Pod> pods) {
    List<Key> keys =
        pods.stream()
            .filter(pod -> !isReady(pod))
            .flatMap(ClusterReader::claimKeys)
            .distinct()
            .toList();
    return as(getAll(Kind.CLAIM, keys).orElse(List.of()), PersistentVolumeClaim.class);
  }

  /** The pods and claims, with the nodes, volumes and classes that explain those not in service. */
  RelatedObjects explain(List<Pod> pods, List<PersistentVolumeClaim> claims) {
    Set<Key> inService =
        pods.stream()
            .filter(ClusterReader::isReady)
            .flatMap(ClusterReader::claimKeys)
            .collect(Collectors.toSet());
    Set<Key> unscheduled =
        pods.stream()
            .filter(pod -> pod.getSpec().getNodeName() == null)
            .flatMap(ClusterReader::claimKeys)
            .collect(Collectors.toSet());
    Set<String> nodes = new HashSet<>();
    Set<String> volumes = new HashSet<>();
    boolean anyUnbound = false;
    pods.stream()
        .filter(pod -> !isReady(pod))
        .forEach(pod -> nodes.add(pod.getSpec().getNodeName()));
    for (PersistentVolumeClaim claim : claims) {
      if (!inService.contains(Key.of(claim))) {
        nodes.add(claim.getMetadata().getAnnotations().get("volume.kubernetes.io/selected-node"));
        anyUnbound |= claim.getSpec().getVolumeName() == null;
      }
      if (unscheduled.contains(Key.of(claim))) {
        volumes.add(claim.getSpec().getVolumeName());
      }
    }
    Optional<List<ObjectNode>> classes =
        anyUnbound ? optionalList(ListSelector.of(STORAGE_CLASS)) : Optional.empty();
    return RelatedObjects.of(
            pods,
            claims,
            getAll(Kind.NODE, keys(nodes)).map(ClusterReader::labelsByName).orElse(null))
        .withVolumes(as(getAll(VOLUME, keys(volumes)).orElse(List.of()), PersistentVolume.class))
        .withStorageClasses(classes.map(all -> as(all, StorageClass.class)).orElse(null));
  }

  static Map<String, Map<String, String>> labelsByName(List<ObjectNode> nodes) {
    Map<String, Map<String, String>> labels = new HashMap<>();
    nodes.forEach(node -> labels.put(Key.of(node).name(), Trim.labels(node)));
    return labels;
  }

  private Optional<List<ObjectNode>> getAll(Kind kind, List<Key> keys) {
    return ifAllowed(
        kind, () -> keys.stream().flatMap(key -> rest.get(kind, key).stream()).toList());
  }

  private <T> Optional<T> ifAllowed(Kind kind, Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403) {
        throw e;
      }
      forbidden.add(kind.plural());
      return Optional.empty();
    }
  }

  private static List<Key> keys(Set<String> names) {
    return names.stream().filter(Objects::nonNull).map(name -> new Key("", name)).toList();
  }

  private static Stream<Key> claimKeys(Pod pod) {
    return pod.getSpec().getVolumes().stream()
        .map(Volume::getPersistentVolumeClaim)
        .filter(Objects::nonNull)
        .map(source -> new Key(pod.getMetadata().getNamespace(), source.getClaimName()));
  }

  private static boolean isReady(Pod pod) {
    return !pod.isMarkedForDeletion() && Readiness.isPodReady(pod);
  }

  private static <T> List<T> as(List<ObjectNode> objects, Class<T> type) {
    return objects.stream().map(object -> Json.as(Trim.metadata(object), type)).toList();
  }
}
