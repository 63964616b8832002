package io.zonestack.stack.recovery;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import io.zonestack.component.FlushTimes;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Component;
import io.zonestack.plan.Text;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code recover} would remove, and at what cost.
 *
 * @param refusals why it must not begin now
 * @param risks what may be lost, and what is left to do
 * @param writesDown whether so many zones are gone that a wait would only prolong an outage
 * @param delay how long it would take from now until queries find every line
 */
public record RecoveryPlan(
    List<Removal> removals,
    List<String> refusals,
    List<String> risks,
    boolean writesDown,
    Duration delay) {

  /**
   * One pod that goes, with its claim if the volume is gone.
   *
   * @param podUid null if there is no pod
   * @param force whether no kubelet is left to confirm the pod's end
   * @param claimUid null if the claim stays, and empty if it is gone already
   */
  public record Removal(
      String pod,
      String component,
      String zone,
      String why,
      @Nullable String podUid,
      boolean force,
      @Nullable String claimUid) {
    /** Whether an ingester's lines and its ring entry go with it. */
    public boolean losesLines() {
      return claimUid != null && component.equals(Keys.INGESTER);
    }

    public String claim() {
      return Keys.DATA_VOLUME + "-" + pod;
    }
  }

  /**
   * Plans for one zone, or with null for all.
   *
   * @throws BadInputException if the stack has nothing in such a zone
   */
  static RecoveryPlan of(RecoverySnapshot seen, @Nullable String zone) {
    List<Replica.Finding> findings =
        seen.replicas().stream()
            .map(
                replica ->
                    replica.judge(seen.nodes(), seen.stillRunning().contains(replica.name())))
            .filter(finding -> finding.fate() != Replica.Fate.LIVES)
            .toList();
    Set<String> zones =
        seen.replicas().stream()
            .map(replica -> zoneOf(replica, seen))
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toCollection(TreeSet::new));
    seen.ingesters().ledger().losses().forEach(loss -> zones.add(loss.zone()));
    if (zone != null && zones.stream().noneMatch(name -> isIn(name, zone))) {
      throw new BadInputException(
          "--zone: the stack has nothing in %s; its zones are %s"
              .formatted(Text.quote(zone), String.join(", ", zones)));
    }
    List<Removal> gone = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Replica.Finding finding : findings) {
      if (finding.fate() != Replica.Fate.UNDECIDED) {
        gone.add(removal(finding, seen));
      } else if (isIn(zoneOf(finding.replica(), seen), zone)) {
        refusals.add(finding.replica().name() + ": " + finding.why());
      }
    }
    List<Removal> chosen = gone.stream().filter(removal -> isIn(removal.zone(), zone)).toList();
    refusals.addAll(shortZones(seen, gone, chosen));
    List<String> risks = risks(seen, gone, chosen);
    gone.stream()
        .filter(removal -> !chosen.contains(removal))
        .forEach(
            removal ->
                risks.add(removal.pod() + " is gone too, and is left as it is because of --zone"));
    long serving =
        seen.ingesters().ordinals().stream()
            .filter(OrdinalState::serving)
            .map(OrdinalState::zone)
            .distinct()
            .count();
    boolean writesDown =
        zonesOf(gone).size() > (factor(seen) - 1) / 2 || serving <= factor(seen) / 2;
    FlushTimes times = seen.ingesters().group().flushTimes();
    Instant flushed = seen.ringRead() ? seen.now() : seen.now().plus(times.unflushedFor());
    return new RecoveryPlan(
        chosen,
        refusals,
        risks,
        writesDown,
        Duration.between(seen.now(), times.queryableAt(flushed)));
  }

  /** With several topology keys, any part of a zone's name selects it. */
  private static boolean isIn(String name, @Nullable String zone) {
    return zone == null || name.equals(zone) || List.of(name.split("_")).contains(zone);
  }

  /**
   * A pod that has no zone of its own is where an ingester has been, or else where its volume is.
   */
  private static String zoneOf(Replica replica, RecoverySnapshot seen) {
    Set<String> places = replica.places();
    return Stream.concat(
            Stream.of(replica),
            seen.replicas().stream()
                .filter(
                    other -> other.isIngester() && !Collections.disjoint(other.places(), places)))
        .map(Replica::lastZone)
        .filter(Objects::nonNull)
        .findFirst()
        .or(() -> replica.volumeLabels("zone").findFirst())
        .orElse("");
  }

  private static Removal removal(Replica.Finding finding, RecoverySnapshot seen) {
    Replica replica = finding.replica();
    Pod pod = replica.pod();
    return new Removal(
        replica.name(),
        replica.component(),
        zoneOf(replica, seen),
        finding.why(),
        pod == null ? null : pod.getMetadata().getUid(),
        seen.nodes().stream().noneMatch(node -> node.name().equals(replica.node())),
        finding.fate() == Replica.Fate.VOLUME_GONE ? replica.claimUid() : null);
  }

  /** An ingester that is down elsewhere may hold the last copy of a line, and cannot flush it. */
  private static List<String> shortZones(
      RecoverySnapshot seen, List<Removal> gone, List<Removal> chosen) {
    Set<String> zones = zonesOf(chosen);
    Set<String> settled =
        gone.stream()
            .filter(removal -> removal.losesLines() || chosen.contains(removal))
            .map(Removal::pod)
            .collect(Collectors.toSet());
    return seen.ingesters().ordinals().stream()
        .filter(own -> own.down() && !settled.contains(own.name()))
        .filter(own -> zones.stream().anyMatch(zone -> !zone.equals(own.zone())))
        .filter(own -> seen.ingesters().ledger().ran().getOrDefault(own.name(), false))
        .map(
            own ->
                "zone %s is short but may return: %s; wait until it is whole"
                    .formatted(own.zone(), own.whyDown()))
        .toList();
  }

  private static List<String> risks(
      RecoverySnapshot seen, List<Removal> gone, List<Removal> chosen) {
    List<String> risks = new ArrayList<>();
    FlushTimes times = seen.ingesters().group().flushTimes();
    Set<String> zones = zonesOf(gone);
    seen.ingesters().ledger().losses().stream()
        .filter(loss -> seen.now().isBefore(loss.wholeAt(times)))
        .forEach(loss -> zones.add(loss.zone()));
    if (!zonesOf(chosen).isEmpty()) {
      risks.add(
          zones.size() > factor(seen) / 2
              ? "unflushed lines whose only copies were in %s are lost; they were written up to %s before the loss"
                  .formatted(String.join(" and ", zones), Durations.format(times.unflushedFor()))
              : "no acknowledged line is lost, as each has a copy in another zone");
    }
    if (!zonesOf(chosen).isEmpty() && !seen.ringRead()) {
      risks.add(
          "the operator does not read Loki's ring, so this plan rests on pods and nodes alone, and no ingester can be told to flush");
    }
    if (chosen.stream()
        .anyMatch(
            removal ->
                removal.claimUid() != null
                    && removal.component().equals(Component.COMPACTOR.id()))) {
      risks.add(
          "chunks that the compactor had marked for deletion, and not yet deleted, stay in the bucket");
    }
    Set<String> homeless = new TreeSet<>();
    for (OrdinalState own : seen.ingesters().ordinals()) {
      if (own.set().policy().pinned()
          && own.set().policy().replacedBy().isEmpty()
          && seen.replicas().stream()
              .filter(replica -> replica.name().equals(own.name()))
              .anyMatch(
                  replica ->
                      seen.nodes().stream()
                          .noneMatch(
                              node ->
                                  node.labels()
                                      .entrySet()
                                      .containsAll(replica.selector().entrySet())))) {
        homeless.add(own.zone());
      }
    }
    homeless.forEach(
        zone ->
            risks.add(
                "zone "
                    + zone
                    + " has no node for new ingesters; add nodes there, or replace it in spec.replication.zones[].values"));
    return risks;
  }

  /** The zones in which these removals take an ingester's volume. */
  private static Set<String> zonesOf(List<Removal> removals) {
    return removals.stream()
        .filter(Removal::losesLines)
        .map(Removal::zone)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static int factor(RecoverySnapshot seen) {
    return seen.ingesters().group().sets().stream()
        .mapToInt(set -> set.policy().factor())
        .max()
        .orElse(1);
  }
}
