package io.zonestack.health;

import static io.zonestack.health.OrdinalStatus.template;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus.Fault;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.health.StackHealth.ZoneHealth;
import io.zonestack.plan.Component;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * What the loss of any one zone would do to a stack now.
 *
 * @param serving whether it can take writes and answer queries as it is
 * @param survivable whether it still could without any one zone
 * @param reason why, or why not
 * @param next what would make the loss survivable; empty when it is
 */
public record ZoneLoss(boolean serving, boolean survivable, String reason, String next) {
  private static final String RECOVER = "take nothing else down until those pods are ready";

  /**
   * Loki writes one copy to as many zones as the replication factor, and needs a majority of them.
   * One ingester that is down fails its whole zone. So with factor 3 in three zones, one zone is
   * spare while every ingester is ready.
   *
   * @param sets the ingesters' StatefulSets
   * @param requestPath the ready pods of each other component that writes or queries need
   */
  static ZoneLoss of(
      List<StatefulSet> sets,
      List<OrdinalStatus> ingesters,
      List<ZoneHealth> zones,
      Map<String, List<Pod>> requestPath,
      RelatedObjects related) {
    Findings findings = related.findings();
    if (sets.isEmpty()) {
      return new ZoneLoss(false, false, "it has no ingesters", "");
    }
    int factor = factor(sets);
    List<ZoneHealth> lacking =
        zones.stream().filter(zone -> zone.ready() < zone.desired()).toList();
    long unplaced = count(ingesters, false);
    long zoneless = count(ingesters, true);
    // Loki may put a copy on any ingester without a zone, so each counts as a zone of its own.
    long copies = Math.min(factor, zones.size() + zoneless + unplaced);
    // Loki still sends copies to a ring entry that has no pod, so that fails its zone too.
    long staleZones =
        findings.staleEntries().stream()
            .map(Fault::zone)
            .distinct()
            .filter(zone -> lacking.stream().noneMatch(known -> known.name().equals(zone)))
            .count();
    long spare = copies - (factor / 2 + 1) - lacking.size() - unplaced - staleZones;
    Optional<String> absent =
        requestPath.keySet().stream()
            .filter(c -> requestPath.getOrDefault(c, List.of()).isEmpty())
            .findFirst();
    boolean serving = spare >= 0 && absent.isEmpty();
    BiFunction<String, String, ZoneLoss> unsafe =
        (why, fix) -> new ZoneLoss(serving, false, why, fix);
    Optional<Transition> atRisk = findings.linesAtRisk();
    if (atRisk.isPresent()) {
      return unsafe.apply(atRisk.get().message(), atRisk.get().next());
    }
    if (!sets.stream().allMatch(set -> template(set).getLabels().containsKey(Keys.ZONE_AWARE))) {
      return unsafe.apply(
          "it has no zones, so all copies of a line can be in one",
          "create the stack with spec.replication.zones");
    }
    if (factor < 3) {
      return unsafe.apply(
          "with replication factor " + factor + ", every copy is needed for a write",
          "set spec.replication.factor to 3");
    }
    if (zoneless > 0) {
      return unsafe.apply(
          ingesters(zoneless) + " running without a zone",
          "replace those pods one at a time while the operator runs");
    }
    if (spare < 1 && (unplaced > 0 || !lacking.isEmpty())) {
      return unsafe.apply(shortfall(lacking, unplaced), RECOVER);
    }
    if (spare < 1 && staleZones > 0) {
      return unsafe.apply(
          findings.staleEntries().get(0).message(),
          "bring that ingester back, or forget it on Loki's /ring page");
    }
    if (spare < 1) {
      return unsafe.apply(
          "its ingesters are in %s of the %s zones that its replication factor needs"
              .formatted(zones.size(), factor),
          "add nodes and ingesters in another zone");
    }
    if (absent.isPresent()) {
      return unsafe.apply("no " + absent.get() + " is ready", RECOVER);
    }

    return notYetInTheStore(findings)
        .or(
            () ->
                requestPath.entrySet().stream()
                    .flatMap(
                        entry ->
                            confined(entry.getKey(), entry.getValue(), sets.get(0), related)
                                .stream())
                    .findFirst())
        .orElse(
            safe(zones.size(), copies, requestPath.containsKey(Component.GATEWAY.id()), related));
  }

  /** Says why the loss is survivable, and what could not be checked. */
  private static ZoneLoss safe(int zones, long copies, boolean hasGateway, RelatedObjects related) {
    String why =
        "without any one of its %s zones, a majority of each line's %s copies is left"
            .formatted(zones, copies);
    if (!Boolean.TRUE.equals(related.findings().ringRead())) {
      why += "; Loki's ring is not read, so this rests on readiness alone";
    }
    if (hasGateway && related.nodeLabels() == null) {
      why += "; the nodes are not read, so the gateway's zones are not checked";
    }
    return new ZoneLoss(true, true, why, "");
  }

  private static Optional<ZoneLoss> notYetInTheStore(Findings findings) {
    if (findings.storeError() != null) {
      return Optional.of(
          new ZoneLoss(
              true,
              false,
              "the object store refuses writes, so new lines are only in the ingesters",
              "mend the bucket or its credentials"));
    }
    return Optional.ofNullable(findings.unsynced())
        .map(why -> new ZoneLoss(true, false, why, "wait; no line is lost"));
  }

  static int factor(List<StatefulSet> sets) {
    return sets.stream()
        .mapToInt(set -> WorkloadVerdicts.number(set, Keys.REPLICATION_FACTOR, 1))
        .max()
        .orElse(1);
  }

  /** Only Loki's pods have a zone annotation, so any other counts in the zone of its node. */
  private static Optional<ZoneLoss> confined(
      String component, List<Pod> ready, StatefulSet ingesters, RelatedObjects related) {
    boolean byNode = !Component.runsLoki(component);
    if (byNode && related.nodeLabels() == null && ready.size() > 1) {
      return Optional.empty();
    }
    List<String> zones =
        ready.stream()
            .flatMap(
                pod ->
                    (byNode
                            ? PodZones.ofNode(
                                template(ingesters), pod.getSpec().getNodeName(), related)
                            : PodZones.annotated(pod))
                        .stream())
            .distinct()
            .toList();
    if (zones.size() > 1) {
      return Optional.empty();
    }
    String reason =
        zones.isEmpty()
            ? "no ready " + component + " has a known zone"
            : "every ready " + component + " is in " + zones.get(0);
    return Optional.of(
        new ZoneLoss(true, false, reason, "run " + component + " replicas in at least two zones"));
  }

  private static String shortfall(List<ZoneHealth> lacking, long unplaced) {
    String known =
        lacking.stream()
            .map(z -> z.name() + " has " + z.ready() + " of " + z.desired() + " ingesters ready")
            .collect(Collectors.joining(", "));
    String unknown = unplaced == 0 ? "" : ingesters(unplaced) + " down and in no zone yet";
    return known.isEmpty() || unknown.isEmpty() ? known + unknown : known + ", and " + unknown;
  }

  private static long count(List<OrdinalStatus> ingesters, boolean ready) {
    return ingesters.stream()
        .filter(i -> i.zone() == null && i.ready() == ready)
        .mapToLong(OrdinalStatus::count)
        .sum();
  }

  private static String ingesters(long count) {
    return count == 1 ? "1 ingester is" : count + " ingesters are";
  }
}
