package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStack;
import io.zonestack.guard.Guard;
import io.zonestack.guard.model.GroupId;
import io.zonestack.health.PodZones;
import io.zonestack.health.RelatedObjects;
import io.zonestack.kube.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code zones} says.
 *
 * @param namespace empty for all of them
 * @param zones the cluster's zones; left out for a single stack
 */
public record ZonesReport(
    String namespace,
    List<NodeZone> zones,
    List<Disruptions> groups,
    List<Placement> pods,
    List<String> notes,
    List<String> errors)
    implements Report {
  private static final String ZONE_LABEL = "topology.kubernetes.io/zone";

  /** The nodes with one value of the standard zone label, and the listed pods on them. */
  record NodeZone(String name, int nodes, int pods) {}

  /** Where one pod is, and what is wrong with its zone if anything is. */
  record Placement(
      String namespace,
      String name,
      @Nullable String node,
      @Nullable String zone,
      @Nullable String problem) {}

  /** One stack: its ingesters' zones, and all of its pods. */
  public static ZonesReport ofStack(KubernetesClient client, Target stack, Instant now) {
    ClusterReader reader = new ClusterReader(client);
    if (reader.get(stack, ZoneStack.class).isEmpty()) {
      throw stack.notFound();
    }
    String namespace = stack.key().namespace();
    String selector = Observer.selector(stack.key().name());
    var groups = groups(reader, namespace, selector);
    return read(client, reader, namespace, selector, groups, false, now);
  }

  /** The cluster's zones, and the groups and zone-aware pods of a namespace, or of all if empty. */
  public static ZonesReport ofNamespace(KubernetesClient client, String namespace, Instant now) {
    ClusterReader reader = new ClusterReader(client);
    return read(
        client, reader, namespace, Keys.ZONE_AWARE, groups(reader, namespace, ""), true, now);
  }

  private static ZonesReport read(
      KubernetesClient client,
      ClusterReader reader,
      String namespace,
      String podSelector,
      List<GroupId> ids,
      boolean withNodes,
      Instant now) {
    List<Pod> pods = reader.list(Pod.class, namespace, podSelector);
    var nodes = reader.nodeLabels();
    RelatedObjects related = RelatedObjects.of(pods, List.of(), nodes.orElse(null));
    List<Placement> placements =
        pods.stream()
            .map(
                pod ->
                    new Placement(
                        pod.getMetadata().getNamespace(),
                        pod.getMetadata().getName(),
                        pod.getSpec().getNodeName(),
                        PodZones.annotated(pod).orElse(null),
                        PodZones.problem(pod, related).orElse(null)))
            .toList();
    List<String> errors = new ArrayList<>();
    List<Disruptions> groups = new ArrayList<>();
    ids.forEach(id -> Disruptions.read(client, id, now, errors).ifPresent(groups::add));
    List<NodeZone> zones = withNodes ? nodeZones(nodes.orElse(Map.of()), placements) : List.of();
    return new ZonesReport(namespace, zones, groups, placements, reader.notes(), errors);
  }

  private static List<GroupId> groups(ClusterReader reader, String namespace, String selector) {
    Map<String, Boolean> guarded = new HashMap<>();
    return reader.list(StatefulSet.class, namespace, selector).stream()
        .flatMap(set -> Guard.groupOf(Key.of(set), set.getMetadata().getLabels()).stream())
        .filter(id -> id.type() != GroupId.Type.LONE_SET)
        .filter(
            id ->
                id.type() == GroupId.Type.STACK
                    || guarded.computeIfAbsent(id.namespace(), name -> isGuarded(reader, name)))
        .distinct()
        .toList();
  }

  private static boolean isGuarded(ClusterReader reader, String namespace) {
    return reader
        .getAll(Namespace.class, Stream.of(new Key("", namespace)))
        .orElse(List.of())
        .stream()
        .anyMatch(
            ns -> Keys.ENABLED.equals(ns.getMetadata().getLabels().get(Keys.NAMESPACE_GUARD)));
  }

  private static List<NodeZone> nodeZones(
      Map<String, Map<String, String>> nodes, List<Placement> pods) {
    Map<String, Integer> podsByNode = new HashMap<>();
    pods.forEach(pod -> podsByNode.merge(requireNonNullElse(pod.node(), ""), 1, Integer::sum));
    Map<String, NodeZone> zones = new TreeMap<>();
    nodes.forEach(
        (node, labels) -> {
          String zone = labels.getOrDefault(ZONE_LABEL, "");
          zones.merge(
              zone,
              new NodeZone(zone, 1, podsByNode.getOrDefault(node, 0)),
              (a, b) -> new NodeZone(zone, a.nodes() + b.nodes(), a.pods() + b.pods()));
        });
    return List.copyOf(zones.values());
  }

  @Override
  public boolean isFine() {
    return pods.stream().allMatch(pod -> pod.problem() == null);
  }

  @Override
  public String text() {
    TerminalText text = new TerminalText();
    if (!zones.isEmpty()) {
      text.row("ZONE", "NODES", "ZONE-AWARE-PODS");
      zones.forEach(
          zone ->
              text.row(zone.name().isEmpty() ? "<none>" : zone.name(), zone.nodes(), zone.pods()));
      text.gap();
    }
    for (Disruptions group : groups) {
      if (!zones.isEmpty() || groups.size() > 1) {
        text.row(group.group() + " in namespace " + group.namespace()).gap();
      }
      group.table(text);
    }
    if (pods.isEmpty()) {
      text.row(
          "No zone-aware pods in "
              + (namespace.isEmpty() ? "any namespace." : "namespace " + namespace + "."));
    } else {
      text.row("NAME", "NODE", "AVAILABILITY-ZONE");
      pods.forEach(pod -> text.row(name(pod), pod.node(), pod.zone()));
    }
    text.gap();
    pods.stream()
        .filter(pod -> pod.problem() != null)
        .forEach(pod -> text.field("Problem", name(pod) + ": " + pod.problem()));
    notes.forEach(note -> text.field("Note", note));
    errors.forEach(error -> text.field("Error", error));
    return text.finish();
  }

  private String name(Placement pod) {
    return namespace.isEmpty() ? pod.namespace() + "/" + pod.name() : pod.name();
  }
}
