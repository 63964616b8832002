package io.zonestack.stack.recovery;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.guard.Guard;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.health.PodZones;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.NodeStatus;
import io.zonestack.kube.Rest;
import io.zonestack.kube.watch.Trim;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.topology.PodName;
import io.zonestack.topology.Zones;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What {@link RecoveryPlan} decides on.
 *
 * @param stillRunning the ingesters that Loki's ring shows as alive without a living node
 */
record RecoverySnapshot(
    List<Replica> replicas,
    List<NodeState> nodes,
    Guard.Ingesters ingesters,
    List<String> stillRunning,
    boolean ringRead,
    Instant now) {

  static RecoverySnapshot read(Rest rest, StackDocument stack, Instant now) {
    Key key = stack.key();
    Guard.Ingesters ingesters = Guard.readIngesters(rest, key, now);
    ObservedState observed = ObservedState.read(rest, key);
    Map<String, Replica> replicas = new TreeMap<>();
    var reader = new ReplicaReader(rest, key, observed, ingesters);
    Stream.of(
            observed.sets().stream()
                .flatMap(
                    set ->
                        IntStream.range(0, set.getSpec().getReplicas())
                            .mapToObj(i -> Key.of(set).name() + "-" + i)),
            ingesters.ordinals().stream().map(OrdinalState::name),
            ingesters.group().faults().stream()
                .filter(fault -> fault.zone() != null)
                .map(Fault::name))
        .flatMap(names -> names)
        .distinct()
        .forEach(name -> reader.read(name).ifPresent(replica -> replicas.put(name, replica)));
    List<NodeState> nodes =
        rest.list(ListSelector.of(Kind.NODE)).stream()
            .filter(node -> !NodeStatus.isOutOfService(node))
            .map(
                node ->
                    new NodeState(Key.of(node).name(), Trim.labels(node), NodeStatus.isLost(node)))
            .toList();
    return new RecoverySnapshot(
        List.copyOf(replicas.values()),
        nodes,
        ingesters,
        requireNonNullElse(stack.status().stillRunning(), List.of()),
        Boolean.TRUE.equals(stack.status().ringRead()),
        now);
  }

  private record ReplicaReader(
      Rest rest, Key stack, ObservedState observed, Guard.Ingesters ingesters) {
    private static Map<String, String> pin(StatefulSet set) {
      PodTemplateSpec template = set.getSpec().getTemplate();
      String value = set.getMetadata().getAnnotations().get(Keys.PINNED_TO);
      List<String> keys = Zones.keys(template.getMetadata().getAnnotations().get(Keys.ZONE_LABELS));
      Map<String, String> selector = new HashMap<>(template.getSpec().getNodeSelector());
      selector
          .entrySet()
          .removeIf(label -> !keys.contains(label.getKey()) || !label.getValue().equals(value));
      return selector;
    }

    /** Empty for a ring entry of an ingester that is not this stack's. */
    Optional<Replica> read(String name) {
      String setName = PodName.parse(name).map(PodName::set).orElse("");
      Optional<StatefulSet> set =
          observed.sets().stream().filter(each -> Key.of(each).name().equals(setName)).findFirst();
      if (set.isEmpty() && !name.startsWith(stack.name() + "-" + Keys.INGESTER + "-")) {
        return Optional.empty();
      }
      Optional<Pod> pod =
          observed.pods().stream().filter(each -> Key.of(each).name().equals(name)).findFirst();
      Optional<PersistentVolumeClaim> claim =
          Optional.ofNullable(
              rest.client()
                  .persistentVolumeClaims()
                  .inNamespace(stack.namespace())
                  .withName(Keys.DATA_VOLUME + "-" + name)
                  .get());
      Optional<PersistentVolume> volume =
          claim
              .map(found -> found.getSpec().getVolumeName())
              .map(volumeName -> rest.client().persistentVolumes().withName(volumeName).get());
      Optional<String> zoneInRing =
          ingesters.group().faults().stream()
              .filter(fault -> fault.name().equals(name))
              .findFirst()
              .map(Fault::zone);
      Optional<String> zone =
          ingesters.ordinals().stream()
              .filter(own -> own.name().equals(name))
              .findFirst()
              .map(OrdinalState::zone)
              .or(() -> zoneInRing)
              .or(() -> pod.flatMap(PodZones::annotated));
      return Optional.of(
          new Replica(
              name,
              set.map(StackHealth::componentOf).orElse(Keys.INGESTER),
              set.map(ReplicaReader::pin).orElse(Map.of()),
              zone.orElse(null),
              ingesters.ledger().ran().getOrDefault(name, zoneInRing.isPresent()),
              pod.orElse(null),
              claim.orElse(null),
              volume.orElse(null)));
    }
  }
}
