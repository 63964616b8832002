package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Storage;
import io.zonestack.api.ZoneStackStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses the edits of a live stack that would lose data. */
public final class Transitions {
  /** A new schema must start at least this far ahead, so that every pod has restarted by then. */
  private static final Duration SCHEMA_NOTICE = Duration.ofHours(2);

  private static final String ZONES = "spec.replication.zones";
  private static final String UNDO = "; undo the edit, or create a new stack";

  private Transitions() {}

  /** The reasons why the plan cannot replace what was applied before. A new stack has none. */
  public static List<Problem> check(
      ZoneStackStatus.@Nullable Applied before, Plan plan, Instant now) {
    if (before == null || before.layout() == null) {
      return List.of();
    }
    List<Problem> problems = new ArrayList<>();
    checkZones(before, plan, problems);
    checkSchemas(requireNonNullElse(before.schemas(), List.of()), plan, now, problems);
    String type = plan.storage().type().id();
    if (before.storageType() != null && !before.storageType().equals(type)) {
      problems.add(
          changed("spec.storage.secret.type", "the kind of store", before.storageType(), type));
    }
    return List.copyOf(problems);
  }

  private static void checkZones(
      ZoneStackStatus.Applied before, Plan plan, List<Problem> problems) {
    List<String> keys = requireNonNullElse(before.topologyKeys(), List.of());
    if (!keys.equals(plan.topologyKeys())) {
      problems.add(changed(ZONES, "the topology keys", keys, plan.topologyKeys()));
    }
    if (plan.layout() == Layout.SPREAD && !Layout.SPREAD.id().equals(before.layout())) {
      problems.add(changed(ZONES, "the ingester layout", before.layout(), plan.layout().id()));
    }
  }

  private static void checkSchemas(
      List<Storage.Schema> before, Plan plan, Instant now, List<Problem> problems) {
    Instant cutoff = now.plus(SCHEMA_NOTICE);
    List<String> was = startingBy(before, cutoff);
    List<String> is = startingBy(plan.storage().schemas(), cutoff);
    if (!before.isEmpty() && !was.equals(is)) {
      LocalDate earliest = LocalDate.ofInstant(cutoff, ZoneOffset.UTC).plusDays(1);
      String message =
          "the schemas in effect cannot change from %s to %s, as stored lines would become unreadable;"
              + " restore them, and date a new one %s or later";
      problems.add(new Problem(StoragePlan.SCHEMAS, message.formatted(was, is, earliest)));
    }
  }

  private static List<String> startingBy(List<Storage.Schema> schemas, Instant cutoff) {
    List<String> started = new ArrayList<>();
    for (Storage.Schema schema : schemas) {
      Instant start = StoragePlan.start(schema);
      if (start != null && schema.version() != null && !start.isAfter(cutoff)) {
        started.add(schema.effectiveDate() + " " + schema.version().id());
      }
    }
    Collections.sort(started);
    return started;
  }

  private static Problem changed(String path, String what, @Nullable Object from, Object to) {
    return new Problem(
        path, what + " of a live stack cannot change from " + from + " to " + to + UNDO);
  }
}
