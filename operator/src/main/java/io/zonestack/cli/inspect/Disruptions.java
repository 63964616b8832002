package io.zonestack.cli.inspect;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.Guard;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.TransitionText;
import io.zonestack.kube.Rest;
import io.zonestack.kube.UnknownStateException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is rolling in one group, what is held and why.
 *
 * @param group such as {@code stack/logs} or {@code rollout-group/ingester}
 */
record Disruptions(
    String namespace,
    String group,
    List<ZoneRow> zones,
    @Nullable Refusal rollout,
    @Nullable Refusal downscale,
    @Nullable Transition transition) {

  /** A refusal of the guards. */
  record Refusal(String reason, String evidence, String next, String message) {
    static @Nullable Refusal of(@Nullable Hold hold, Instant now) {
      return hold == null
          ? null
          : new Refusal(hold.reason().word(), hold.evidence(), hold.next(), hold.message(now));
    }
  }

  /**
   * One zone of the group.
   *
   * @param rollout done, rolling, queued or paused
   * @param eviction why a ready pod may not be evicted now; null when one may
   */
  record ZoneRow(
      String name,
      int desired,
      int ready,
      int updated,
      String rollout,
      List<String> down,
      @Nullable Refusal eviction) {
    static ZoneRow of(GroupReport.ZoneSummary zone, Instant now) {
      String rollout = zone.rollout().name().toLowerCase(Locale.ROOT);
      Refusal held = Refusal.of(zone.evictionHold(), now);
      return new ZoneRow(
          zone.name(), zone.desired(), zone.ready(), zone.updated(), rollout, zone.down(), held);
    }
  }

  /** Empty, with the cause added to the errors, when the group's state cannot be read. */
  static Optional<Disruptions> read(KubernetesClient client, GroupId id, List<String> errors) {
    Instant now = Instant.now();
    try {
      GroupReport report = Guard.readReport(new Rest(client), id, now);
      List<ZoneRow> zones = report.zones().stream().map(zone -> ZoneRow.of(zone, now)).toList();
      Refusal rollout = Refusal.of(report.rolloutHold(), now);
      Refusal downscale = Refusal.of(report.downscaleHold(), now);
      return Optional.of(
          new Disruptions(
              id.namespace(), id.label(), zones, rollout, downscale, report.transition()));
    } catch (UnknownStateException | KubernetesClientException e) {
      errors.add("cannot tell what is held in " + id + ": " + Rest.messageOf(e));
      return Optional.empty();
    }
  }

  /** The zones that are part way through a rollout. */
  List<String> rolling() {
    return zones.stream()
        .filter(zone -> zone.rollout().equals("rolling"))
        .map(ZoneRow::name)
        .toList();
  }

  void table(TerminalText text) {
    String pods = group.startsWith("stack/") ? "INGESTERS" : "PODS";
    text.row("ZONE", pods, "UPDATED", "ROLLOUT", "EVICTION");
    Set<String> refusals = new LinkedHashSet<>();
    for (ZoneRow zone : zones) {
      String eviction = zone.ready() == 0 ? "unready pods only" : "allowed";
      if (zone.eviction() != null) {
        eviction = "refused: " + zone.eviction().reason();
        refusals.add(zone.eviction().evidence());
      }
      String of = "/" + zone.desired();
      text.row(zone.name(), zone.ready() + of, zone.updated() + of, zone.rollout(), eviction);
    }
    text.gap();
    zones.stream()
        .flatMap(zone -> zone.down().stream())
        .filter(why -> refusals.stream().noneMatch(refusal -> refusal.contains(why)))
        .forEach(why -> text.field("Down", why));
    refusals.forEach(why -> text.field("Eviction", "refused: " + why));
    holds(text);
    text.gap();
  }

  void holds(TerminalText text) {
    if (transition != null) {
      text.field(
          "Phase",
          transition.phase() + ": " + TransitionText.withTimeLeft(transition, Instant.now()));
    }
    text.field("Rollout", rollout == null ? null : "waits: " + rollout.message());
    text.field("Downscale", downscale == null ? null : "waits: " + downscale.message());
  }
}
