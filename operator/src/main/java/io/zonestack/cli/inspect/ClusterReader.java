package io.zonestack.cli.inspect;

import static java.util.function.Predicate.not;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.guard.Guard;
import io.zonestack.health.ClaimVerdicts;
import io.zonestack.health.Findings;
import io.zonestack.health.PodReadiness;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.NodeStatus;
import io.zonestack.kube.Rest;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Component;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The commands' reads of the cluster. Objects that only add detail, such as nodes, are read only
 * for unhealthy pods, and a user who may not read them gets a note instead of an error.
 */
final class ClusterReader {
  private final KubernetesClient client;
  private final Set<String> forbidden = new TreeSet<>();

  ClusterReader(KubernetesClient client) {
    this.client = client;
  }

  /** Reads an object of any kind. Throws {@link BadInputException} if it does not fit the type. */
  <T> Optional<T> get(Target target, Class<T> type) {
    try {
      return new Rest(client).get(target.kind(), target.key()).map(found -> Json.as(found, type));
    } catch (IllegalArgumentException e) {
      throw new BadInputException(target + " cannot be read: " + e.getMessage());
    }
  }

  /** Lists by label in a namespace, or in all of them if its name is empty. */
  <T extends HasMetadata> List<T> list(Class<T> type, String namespace, String selector) {
    var all = client.resources(type);
    var options = new ListOptionsBuilder().withLabelSelector(selector).build();
    return (namespace.isEmpty() ? all.inAnyNamespace() : all.inNamespace(namespace))
        .list(options)
        .getItems();
  }

  /** The labels of every node by name. Empty if the user may not list nodes. */
  Optional<Map<String, Map<String, String>>> nodeLabels() {
    return ifAllowed(Node.class, () -> labelsByName(client.nodes().list().getItems()));
  }

  /** The labels of a namespace, or none if the user may not read it. */
  Map<String, String> namespaceLabels(String name) {
    return ifAllowed(Namespace.class, client.namespaces().withName(name)::get)
        .map(namespace -> namespace.getMetadata().getLabels())
        .orElse(Map.of());
  }

  /** The Warning Events of a namespace, or none if the user may not list them. */
  List<Event> warnings(String namespace) {
    var events = client.v1().events().inNamespace(namespace).withField("type", "Warning");
    return ifAllowed(Event.class, () -> events.list().getItems()).orElse(List.of());
  }

  /** Where the guards last saw each of a stack's ingesters, if the user may read their ledger. */
  Map<String, String> lastZones(Key stack) {
    return ifAllowed(ConfigMap.class, () -> Guard.readLedger(new Rest(client), stack).zones())
        .orElse(Map.of());
  }

  /** What the user may not read, for the end of a report. */
  List<String> notes() {
    return forbidden.isEmpty()
        ? List.of()
        : List.of("you may not read " + String.join(", ", forbidden) + ", so details are left out");
  }

  /** Adds the claims of the pods that are not ready, and then what explains those. */
  RelatedObjects explain(List<Pod> pods) {
    Stream<Key> keys = claimKeys(pods, not(PodReadiness::isServing)).stream();
    return explain(pods, getAll(PersistentVolumeClaim.class, keys).orElse(List.of()));
  }

  /**
   * Adds the nodes, volumes and storage classes that explain the pods that are not ready, and the
   * nodes that tell the gateway's zones.
   */
  RelatedObjects explain(List<Pod> pods, List<PersistentVolumeClaim> claims) {
    Set<Key> inService = claimKeys(pods, PodReadiness::isServing);
    Set<Key> unscheduled = claimKeys(pods, pod -> pod.getSpec().getNodeName() == null);
    var idle = claims.stream().filter(claim -> !inService.contains(Key.of(claim))).toList();
    Stream<String> nodes =
        Stream.concat(
            pods.stream()
                .filter(
                    pod ->
                        !PodReadiness.isServing(pod)
                            || !Component.runsLoki(StackHealth.componentOf(pod)))
                .map(pod -> pod.getSpec().getNodeName()),
            idle.stream().map(ClaimVerdicts::firstNode));
    Stream<String> volumes =
        claims.stream()
            .filter(claim -> unscheduled.contains(Key.of(claim)))
            .map(claim -> claim.getSpec().getVolumeName());
    List<StorageClass> classes =
        idle.stream().anyMatch(claim -> claim.getSpec().getVolumeName() == null)
            ? ifAllowed(StorageClass.class, () -> list(StorageClass.class, "", "")).orElse(null)
            : null;
    Optional<List<Node>> found = getAll(Node.class, keys(nodes));
    Set<String> lost =
        found.orElse(List.of()).stream()
            .filter(node -> NodeStatus.isLost(Json.tree(node)))
            .map(node -> node.getMetadata().getName())
            .collect(Collectors.toSet());
    return RelatedObjects.of(pods, claims, found.map(ClusterReader::labelsByName).orElse(null))
        .withFindings(Findings.ofNodes(lost))
        .with(getAll(PersistentVolume.class, keys(volumes)).orElse(List.of()))
        .withStorageClasses(classes);
  }

  private static Map<String, Map<String, String>> labelsByName(List<Node> nodes) {
    return nodes.stream()
        .map(Node::getMetadata)
        .collect(Collectors.toMap(ObjectMeta::getName, ObjectMeta::getLabels));
  }

  /** Those of the named objects that exist. Empty if the user may not read them. */
  private <T extends HasMetadata> Optional<List<T>> getAll(Class<T> type, Stream<Key> keys) {
    Function<Key, T> get =
        key -> client.resources(type).inNamespace(key.namespace()).withName(key.name()).get();
    return ifAllowed(type, () -> keys.map(get).filter(Objects::nonNull).toList());
  }

  private <T> Optional<T> ifAllowed(Class<? extends HasMetadata> type, Supplier<T> read) {
    try {
      return Optional.ofNullable(read.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403) {
        throw e;
      }
      forbidden.add(HasMetadata.getPlural(type));
      return Optional.empty();
    }
  }

  private static Stream<Key> keys(Stream<String> names) {
    return names.filter(Objects::nonNull).distinct().map(name -> new Key("", name));
  }

  private static Set<Key> claimKeys(List<Pod> pods, Predicate<Pod> which) {
    return pods.stream()
        .filter(which)
        .flatMap(
            pod ->
                ClaimVerdicts.claimNames(pod).map(name -> new Key(Key.of(pod).namespace(), name)))
        .collect(Collectors.toSet());
  }
}
