package io.zonestack.stack;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Change;
import io.zonestack.api.ZoneStackStatus.ComponentStatus;
import io.zonestack.api.ZoneStackStatus.Summary;
import io.zonestack.api.ZoneStackStatus.ZoneStatus;
import io.zonestack.drift.ObjectChange;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Kind;
import io.zonestack.plan.Plan;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a stack's status. Pure: what has not changed comes out equal, and is not written. */
final class Statuses {
  private static final int MAX_SUMMARY = 2000;

  private Statuses() {}

  static ZoneStackStatus of(Observation seen, Instant now) {
    ZoneStackStatus before = seen.stack().status();
    Plan plan = seen.plan();
    List<Condition> conditions = Conditions.of(seen, now);
    Condition ready = conditions.get(0);
    String image = plan == null ? before.image() : plan.image();
    boolean keepsOldDefault =
        image != null
            && !image.equals(seen.defaultImage())
            && !seen.stack().tree().path("spec").has("image");
    Optional<StackHealth.Component> ingesters =
        seen.health().components().stream()
            .filter(component -> component.name().equals(StackHealth.INGESTER))
            .findFirst();
    return new ZoneStackStatus(
        seen.stack().generation(),
        conditions,
        seen.health().components().stream()
            .map(component -> component(seen, component, now))
            .toList(),
        seen.health().zones().stream()
            .map(zone -> new ZoneStatus(zone.name(), zone.desired(), zone.ready(), zone.updated()))
            .toList(),
        image,
        before.defaultImage(),
        keepsOldDefault ? seen.defaultImage() : null,
        plan == null ? before.applied() : plan.applied(),
        (int) seen.inventory().pods().stream().filter(ObservedState::isIngester).count(),
        plan == null ? before.selector() : plan.ingesterSelector(),
        new Summary(
            ready.getStatus(),
            ready.getReason(),
            ingesters.map(found -> found.ready() + "/" + found.desired()).orElse("0/0"),
            seen.health().zones().size()));
  }

  private static ComponentStatus component(
      Observation seen, StackHealth.Component component, Instant now) {
    return new ComponentStatus(
        component.name(),
        component.desired(),
        component.ready(),
        component.updated(),
        component.verdict().status(),
        lastChange(seen, component.name(), now));
  }

  /** A change to what all components share, such as their configuration, counts for each. */
  private static @Nullable Change lastChange(Observation seen, String component, Instant now) {
    List<ObjectChange> own =
        seen.changes().stream().filter(change -> change.component().equals(component)).toList();
    List<ObjectChange> changes =
        Stream.concat(
                seen.changes().stream()
                    .filter(
                        change ->
                            change.kind().equals(Kind.CONFIG_MAP.kind())
                                && !change.differences().isEmpty()),
                own.stream())
            .toList();
    if (changes.isEmpty()) {
      return requireNonNullElse(seen.stack().status().components(), List.<ComponentStatus>of())
          .stream()
          .filter(old -> old.name().equals(component))
          .findFirst()
          .map(ComponentStatus::lastChange)
          .orElse(null);
    }
    String summary =
        changes.stream().map(ObjectChange::summary).distinct().collect(Collectors.joining(" | "));
    return new Change(
        seen.stack().generation(),
        now.truncatedTo(ChronoUnit.SECONDS).toString(),
        summary.length() > MAX_SUMMARY ? summary.substring(0, MAX_SUMMARY) + "..." : summary,
        own.stream().anyMatch(ObjectChange::restarts));
  }
}
