package io.zonestack.health;

import static io.zonestack.health.WorkloadVerdicts.count;
import static io.zonestack.health.WorkloadVerdicts.replicas;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.plan.Component;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The health of a stack, as both its conditions and the commands report it.
 *
 * @param verdict the worst of its components', naming the object
 * @param components ingesters first, then by name
 * @param zones the ingesters of each known zone, by name
 */
public record StackHealth(
    Verdict verdict, List<ComponentHealth> components, List<ZoneHealth> zones, ZoneLoss zoneLoss) {
  private static final Verdict SUSPENDED =
      Verdict.succeeded("Suspended", "suspended: no compaction and no retention");

  /** The pods of one component, and the worst verdict on its objects. */
  public record ComponentHealth(
      String name, int desired, int ready, int updated, Verdict verdict) {}

  /** The ingesters of one zone. A missing pod counts in the zone that its ordinal belongs to. */
  public record ZoneHealth(String name, int desired, int ready, int updated) {}

  /**
   * Judges one stack.
   *
   * @param objects its Deployments and StatefulSets, and anything else of it that should count
   *     towards a component's verdict, such as autoscalers
   */
  public static StackHealth of(List<? extends HasMetadata> objects, RelatedObjects related) {
    Comparator<String> ingestersFirst = Comparator.comparing(name -> !name.equals(Keys.INGESTER));
    var byComponent = new TreeMap<String, List<HasMetadata>>(ingestersFirst.thenComparing(n -> n));
    objects.stream()
        .sorted(Comparator.comparing(StackHealth::describe))
        .forEach(o -> byComponent.computeIfAbsent(componentOf(o), k -> new ArrayList<>()).add(o));

    List<ComponentHealth> components = new ArrayList<>();
    Map<String, List<Pod>> requestPath = new LinkedHashMap<>();
    byComponent.forEach(
        (name, members) -> {
          components.add(component(name, members, related));
          boolean needed = Component.byId(name).filter(Component::onRequestPath).isPresent();
          if (needed && !name.equals(Keys.INGESTER)) {
            requestPath.put(name, members.stream().flatMap(m -> readyPods(m, related)).toList());
          }
        });

    List<StatefulSet> sets =
        byComponent.getOrDefault(Keys.INGESTER, List.of()).stream()
            .filter(StatefulSet.class::isInstance)
            .map(StatefulSet.class::cast)
            .toList();
    List<OrdinalStatus> ingesters =
        sets.stream().flatMap(s -> OrdinalStatus.of(s, related).stream()).toList();
    List<ZoneHealth> zones = zones(ingesters);
    ZoneLoss zoneLoss = ZoneLoss.of(sets, ingesters, zones, requestPath, related);
    Verdict verdict = overall(components);
    if (verdict.hasSucceeded()) {
      verdict = despiteReadyPods(sets, ingesters, zoneLoss, related.findings()).orElse(verdict);
    }
    return new StackHealth(verdict, List.copyOf(components), zones, zoneLoss);
  }

  /** What keeps a stack from being Ready although all of its workloads are. */
  private static Optional<Verdict> despiteReadyPods(
      List<StatefulSet> sets, List<OrdinalStatus> ingesters, ZoneLoss loss, Findings findings) {
    if (findings.storeError() != null) {
      return Optional.of(Verdict.failed(Findings.STORE_FAILING, findings.storeError()));
    }
    // Loki takes each ingester without a zone for a zone of its own.
    List<String> named =
        ingesters.stream().map(OrdinalStatus::zone).filter(Objects::nonNull).toList();
    int covered = Set.copyOf(named).size() + ingesters.size() - named.size();
    if (!named.isEmpty() && covered < ZoneLoss.factor(sets)) {
      String why = "its ingesters are in %d of the %d zones that its replication factor needs";
      return Optional.of(
          Verdict.failed("TooFewZones", why.formatted(covered, ZoneLoss.factor(sets))));
    }
    return findings
        .linesAtRisk()
        .map(risk -> Verdict.waiting(risk.phase(), TransitionText.of(risk)))
        .or(
            () ->
                findings.faults().stream()
                    .findFirst()
                    .map(fault -> Verdict.waiting(fault.reason(), fault.message())))
        .or(
            () ->
                loss.serving()
                    ? Optional.empty()
                    : Optional.of(Verdict.waiting("NotServing", loss.reason())));
  }

  /**
   * The zones in which ingesters have run, and in which every node is now unreachable or deleted.
   */
  public List<String> lostZones(List<StatefulSet> ingesterSets, RelatedObjects related) {
    Map<String, Map<String, String>> nodes = requireNonNullElse(related.nodeLabels(), Map.of());
    Stream<String> living =
        nodes.keySet().stream()
            .filter(node -> !related.findings().lostNodes().contains(node))
            .flatMap(
                node ->
                    ingesterSets.stream()
                        .limit(1)
                        .flatMap(
                            set ->
                                PodZones.ofNode(OrdinalStatus.template(set), node, related)
                                    .stream()));
    List<String> lost =
        new ArrayList<>(
            zones.stream().filter(zone -> zone.ready() == 0).map(ZoneHealth::name).toList());
    lost.retainAll(related.lastZones().values());
    living.takeWhile(zone -> !lost.isEmpty()).forEach(lost::remove);
    return lost;
  }

  private static Verdict overall(List<ComponentHealth> components) {
    Verdict worst =
        Verdict.worst(components.stream().map(ComponentHealth::verdict).toList())
            .orElse(Verdict.waiting("Pending", "it has no workloads yet"));
    String but =
        components.stream().anyMatch(each -> each.verdict().equals(SUSPENDED))
            ? ", but the compactor is suspended"
            : "";
    return worst.hasSucceeded()
        ? Verdict.succeeded("Ready", "all components are ready and up to date" + but)
        : worst;
  }

  private static ComponentHealth component(
      String name, List<HasMetadata> members, RelatedObjects related) {
    long desired = 0;
    int ready = 0;
    int updated = 0;
    for (HasMetadata member : members) {
      if (member instanceof Deployment deployment) {
        var status = deployment.getStatus();
        desired += replicas(deployment.getSpec().getReplicas());
        ready += status == null ? 0 : count(status.getReadyReplicas());
        updated += status == null ? 0 : count(status.getUpdatedReplicas());
      } else if (member instanceof StatefulSet set) {
        desired += replicas(set.getSpec().getReplicas());
        for (OrdinalStatus pod : OrdinalStatus.of(set, related)) {
          ready += pod.ready() ? 1 : 0;
          updated += pod.updated() ? 1 : 0;
        }
      }
    }
    var verdicts = members.stream().map(m -> Verdicts.of(m, related).about(describe(m))).toList();
    int total = (int) Math.min(desired, Integer.MAX_VALUE);
    Verdict fine =
        total == 0 && name.equals(Component.COMPACTOR.id())
            ? SUSPENDED
            : Verdict.succeeded("Ready", WorkloadVerdicts.counts(ready, updated, total));
    Verdict verdict = Verdict.worst(verdicts).filter(worst -> !worst.hasSucceeded()).orElse(fine);
    return new ComponentHealth(name, total, ready, updated, verdict);
  }

  private static List<ZoneHealth> zones(List<OrdinalStatus> ingesters) {
    Map<String, ZoneHealth> zones = new TreeMap<>();
    for (OrdinalStatus ingester : ingesters) {
      String name = ingester.zone();
      if (name != null) {
        ZoneHealth sum = zones.getOrDefault(name, new ZoneHealth(name, 0, 0, 0));
        int ready = sum.ready + (ingester.ready() ? 1 : 0);
        int updated = sum.updated + (ingester.updated() ? 1 : 0);
        zones.put(name, new ZoneHealth(name, sum.desired + ingester.count(), ready, updated));
      }
    }
    return List.copyOf(zones.values());
  }

  private static Stream<Pod> readyPods(HasMetadata workload, RelatedObjects related) {
    List<Pod> pods = List.of();
    if (workload instanceof Deployment deployment) {
      pods = related.podsOf(deployment, deployment.getSpec().getSelector());
    } else if (workload instanceof StatefulSet set) {
      pods = WorkloadVerdicts.podsOf(set, related);
    }
    return pods.stream().filter(related.findings()::isServing);
  }

  /** The component that an object belongs to, or else its own name. */
  public static String componentOf(HasMetadata object) {
    var metadata = object.getMetadata();
    return metadata.getLabels().getOrDefault(Keys.COMPONENT, metadata.getName());
  }

  private static String describe(HasMetadata object) {
    return object.getKind() + " " + object.getMetadata().getName();
  }
}
