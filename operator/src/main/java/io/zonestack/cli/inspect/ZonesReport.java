package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNullElse;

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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
      @Nullable String problem) {
    static Placement of(Pod pod, RelatedObjects related) {
      Key key = Key.of(pod);
      String zone = PodZones.annotated(pod).orElse(null);
      String problem = PodZones.problem(pod, related).orElse(null);
      return new Placement(key.namespace(), key.name(), pod.getSpec().getNodeName(), zone, problem);
    }
  }

  /**
   * Reads one stack's ingester zones and all of its pods. With no stack, it reads the cluster's
   * zones, and the groups and zone-aware pods of the namespace, or of all if that is empty.
   */
  public static ZonesReport read(
      KubernetesClient client, String namespace, @Nullable Target stack) {
    ClusterReader reader = new ClusterReader(client);
    if (stack != null && reader.get(stack, ZoneStack.class).isEmpty()) {
      throw stack.notFound();
    }
    String selector = stack == null ? "" : Observer.selector(stack.key().name());
    List<String> errors = new ArrayList<>();
    List<Disruptions> groups =
        reader.list(StatefulSet.class, namespace, selector).stream()
            .flatMap(set -> Guard.groupOf(Key.of(set), set.getMetadata().getLabels()).stream())
            .distinct()
            .filter(id -> isGuarded(reader, id))
            .flatMap(id -> Disruptions.read(client, id, errors).stream())
            .toList();
    List<Pod> pods = reader.list(Pod.class, namespace, stack == null ? Keys.ZONE_AWARE : selector);
    var nodes = reader.nodeLabels();
    RelatedObjects related = RelatedObjects.of(pods, List.of(), nodes.orElse(null));
    List<Placement> placements = pods.stream().map(pod -> Placement.of(pod, related)).toList();
    List<NodeZone> zones =
        stack == null ? nodeZones(nodes.orElse(Map.of()), placements) : List.of();
    return new ZonesReport(namespace, zones, groups, placements, reader.notes(), errors);
  }

  private static boolean isGuarded(ClusterReader reader, GroupId group) {
    return switch (group.type()) {
      case STACK -> true;
      case LONE_SET -> false;
      case ROLLOUT_GROUP ->
          Keys.ENABLED.equals(reader.namespaceLabels(group.namespace()).get(Keys.NAMESPACE_GUARD));
    };
  }

  private static List<NodeZone> nodeZones(
      Map<String, Map<String, String>> nodes, List<Placement> pods) {
    Map<String, Integer> podsByNode = new HashMap<>();
    pods.forEach(pod -> podsByNode.merge(requireNonNullElse(pod.node(), ""), 1, Integer::sum));
    Map<String, NodeZone> zones = new TreeMap<>();
    for (var node : nodes.entrySet()) {
      String zone = node.getValue().getOrDefault(ZONE_LABEL, "");
      NodeZone sum = zones.getOrDefault(zone, new NodeZone(zone, 0, 0));
      int hosted = podsByNode.getOrDefault(node.getKey(), 0);
      zones.put(zone, new NodeZone(zone, sum.nodes() + 1, sum.pods() + hosted));
    }
    return List.copyOf(zones.values());
  }

  @Override
  public boolean needsAttention() {
    return pods.stream().anyMatch(pod -> pod.problem() != null);
  }

  @Override
  public String text() {
    TerminalText text = new TerminalText();
    if (!zones.isEmpty()) {
      text.row("ZONE", "NODES", "ZONE-AWARE-PODS");
      zones.forEach(z -> text.row(z.name().isEmpty() ? "<none>" : z.name(), z.nodes(), z.pods()));
      text.gap();
    }
    for (Disruptions group : groups) {
      if (!zones.isEmpty() || groups.size() > 1) {
        text.row(group.group() + " in namespace " + group.namespace()).gap();
      }
      group.table(text);
    }
    if (pods.isEmpty()) {
      String where = namespace.isEmpty() ? "any namespace" : "namespace " + namespace;
      text.row("No zone-aware pods in " + where + ".");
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
