package io.zonestack.stack.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Change;
import io.zonestack.api.ZoneStackStatus.ComponentStatus;
import io.zonestack.api.ZoneStackStatus.Summary;
import io.zonestack.api.ZoneStackStatus.ZoneStatus;
import io.zonestack.health.Findings;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.topology.AllowedLabels;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a stack's status. Equal inputs give an equal status, which is then not written. */
public final class StackStatusBuilder {
  private static final int MAX_SUMMARY = 2000;

  private StackStatusBuilder() {}

  /** Records the settings that later reconciles keep or compare with, and changes nothing else. */
  public static ZoneStackStatus withPlan(ZoneStackStatus status, Plan plan) {
    ObjectNode tree =
        Json.tree(status)
            .put("image", plan.image())
            .put("defaultImage", plan.environment().defaultImage())
            .put("internalTLS", plan.internalTls())
            .put("templateRevision", plan.templateRevision().number());
    return Json.as(tree.set("applied", Json.tree(plan.applied())), ZoneStackStatus.class);
  }

  /** Builds the whole status. What {@link #withPlan} recorded is carried over. */
  public static ZoneStackStatus build(StatusInputs inputs) {
    ZoneStackStatus before = inputs.stack().status();
    DesiredState applied = inputs.applied();
    List<Condition> conditions = StackConditions.of(inputs);
    Condition ready = conditions.get(0);
    Findings findings = inputs.related().findings();
    String image = before.image();
    boolean keepsOldDefault =
        image != null
            && !image.equals(inputs.defaultImage())
            && !inputs.stack().tree().path("spec").has("image");
    Optional<StackHealth.ComponentHealth> ingesters =
        inputs.health().components().stream()
            .filter(component -> component.name().equals(Keys.INGESTER))
            .findFirst();
    return new ZoneStackStatus(
        inputs.stack().generation(),
        conditions,
        inputs.health().components().stream()
            .map(component -> component(inputs, component))
            .toList(),
        inputs.health().zones().stream()
            .map(zone -> new ZoneStatus(zone.name(), zone.desired(), zone.ready(), zone.updated()))
            .toList(),
        image,
        before.defaultImage(),
        keepsOldDefault ? inputs.defaultImage() : null,
        before.applied(),
        (int) inputs.observed().pods().stream().filter(ObservedState::isIngester).count(),
        applied == null ? before.selector() : applied.plan().ingesterSelector(),
        new Summary(
            ready.getStatus(),
            ready.getReason(),
            ingesters.map(found -> found.ready() + "/" + found.desired()).orElse("0/0"),
            inputs.health().zones().size()),
        before.templateRevision(),
        Optional.ofNullable(before.templateRevision())
            .flatMap(TemplateRevision::of)
            .flatMap(TemplateRevision::newer)
            .map(TemplateRevision::number)
            .orElse(null),
        inputs.allowedLabels().equals(AllowedLabels.ALL) ? null : inputs.allowedLabels().patterns(),
        findings.ringRead(),
        findings.faults().isEmpty() ? null : findings.faults(),
        findings.stillRunning().isEmpty() ? null : findings.stillRunning(),
        findings.transition(),
        findings.unsynced(),
        before.internalTLS(),
        inputs.gatewayImage(),
        inputs.operatorNamespace());
  }

  private static ComponentStatus component(
      StatusInputs inputs, StackHealth.ComponentHealth component) {
    return new ComponentStatus(
        component.name(),
        component.desired(),
        component.ready(),
        component.updated(),
        component.verdict().status(),
        lastChange(inputs, component.name()));
  }

  /** A change to a ConfigMap that all components share counts as a change to each of them. */
  private static @Nullable Change lastChange(StatusInputs inputs, String component) {
    List<ObjectChange> own =
        inputs.changes().stream().filter(change -> change.component().equals(component)).toList();
    List<ObjectChange> changes =
        Stream.concat(
                inputs.changes().stream()
                    .filter(
                        change ->
                            change.kind().equals(Kind.CONFIG_MAP.kind())
                                && change.component().isEmpty()
                                && !change.differences().isEmpty()),
                own.stream())
            .toList();
    Change last =
        requireNonNullElse(inputs.stack().status().components(), List.<ComponentStatus>of())
            .stream()
            .filter(old -> old.name().equals(component))
            .findFirst()
            .map(ComponentStatus::lastChange)
            .orElse(null);
    if (changes.isEmpty()) {
      return last;
    }
    boolean restarts = own.stream().anyMatch(ObjectChange::restarts);
    String summary =
        changes.stream().map(ObjectChange::summary).distinct().collect(Collectors.joining(" | "));
    // A configuration is written before the canary, and reaches the other components after it.
    if (restarts && last != null && isUnusedConfiguration(last, inputs.stack().generation())) {
      summary = last.summary() + " | " + summary;
    }
    return new Change(
        inputs.stack().generation(),
        inputs.now().truncatedTo(ChronoUnit.SECONDS).toString(),
        ConditionDetail.abbreviate(summary, MAX_SUMMARY),
        restarts);
  }

  private static boolean isUnusedConfiguration(Change change, long generation) {
    return Objects.equals(change.generation(), generation)
        && Boolean.FALSE.equals(change.restarts())
        && String.valueOf(change.summary()).startsWith(Kind.CONFIG_MAP.kind());
  }
}
