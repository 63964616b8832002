package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.ComponentStatus;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.health.TransitionText;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.health.Verdicts;
import io.zonestack.health.ZoneLoss;
import io.zonestack.kube.Key;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.stack.status.StackConditions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} says of a stack.
 *
 * @param cause the last change to a component that is rolling or has failed
 * @param event the latest Warning Event of an unhealthy object
 */
public record StackReport(
    String namespace,
    String name,
    Verdict verdict,
    ZoneLoss zoneLoss,
    List<ComponentRow> components,
    List<StackHealth.ZoneHealth> zones,
    @Nullable Disruptions disruptions,
    @Nullable String cause,
    @Nullable String event,
    @Nullable String next,
    List<String> notes,
    List<String> errors)
    implements Report {

  /** One component, with its autoscaler if it has one. */
  record ComponentRow(
      String name,
      int desired,
      int ready,
      int updated,
      Verdict verdict,
      @Nullable Range autoscaling) {
    static ComponentRow of(StackHealth.ComponentHealth c, @Nullable Range range) {
      return new ComponentRow(c.name(), c.desired(), c.ready(), c.updated(), c.verdict(), range);
    }
  }

  /** An autoscaler's bounds, and its own verdict, which does not count towards the stack's. */
  record Range(int min, int max, Verdict verdict) {
    static Range of(HasMetadata autoscaler, @Nullable Integer min, int max) {
      return new Range(
          requireNonNullElse(min, 1), max, Verdicts.of(autoscaler, RelatedObjects.NONE));
    }
  }

  public static StackReport read(KubernetesClient client, Target target) {
    var observer = new Observer(client);
    ZoneStack stack = observer.reader().get(target, ZoneStack.class).orElseThrow(target::notFound);
    Key key = target.key();
    List<String> errors = new ArrayList<>();
    // The ledger shows a lost volume even while the operator is away and the status is old.
    Disruptions disruptions =
        key.name().length() > Observer.LONGEST_LABEL
            ? null
            : Disruptions.read(client, GroupId.stack(key.namespace(), key.name()), errors)
                .filter(read -> !read.zones().isEmpty())
                .orElse(null);
    Observer.StackLook seen =
        disruptions == null
            ? observer.lookAt(stack)
            : observer.lookAt(stack, disruptions.transition());
    StackHealth health = seen.health();
    Verdict verdict = seen.look().verdict();
    Map<String, Range> ranges =
        health.components().isEmpty() ? Map.of() : ranges(observer.reader(), key);
    List<ComponentRow> components =
        health.components().stream().map(c -> ComponentRow.of(c, ranges.get(c.name()))).toList();
    String event = seen.look().lastWarning().get().orElse(null);
    ZoneStackStatus status = stack.getStatus();
    List<String> notes = status == null ? new ArrayList<>() : notes(status);
    notes.addAll(observer.reader().notes());
    return new StackReport(
        key.namespace(),
        key.name(),
        verdict,
        health.zoneLoss(),
        components,
        health.zones(),
        disruptions,
        status == null ? null : cause(status, components),
        event,
        next(key, verdict, health.zoneLoss(), disruptions),
        notes,
        errors);
  }

  private static Map<String, Range> ranges(ClusterReader reader, Key stack) {
    String selector = Observer.selector(stack.name());
    Map<String, Range> ranges = new HashMap<>();
    for (var plain : reader.list(HorizontalPodAutoscaler.class, stack.namespace(), selector)) {
      var spec = plain.getSpec();
      ranges.put(
          StackHealth.componentOf(plain),
          Range.of(plain, spec.getMinReplicas(), spec.getMaxReplicas()));
    }
    for (var shared : reader.list(ZoneAutoscaler.class, stack.namespace(), selector)) {
      var spec = shared.getSpec();
      ranges.put(
          StackHealth.componentOf(shared),
          Range.of(shared, spec.minReplicas(), spec.maxReplicas()));
    }
    return ranges;
  }

  private static @Nullable String next(
      Key stack, Verdict verdict, ZoneLoss loss, @Nullable Disruptions disruptions) {
    boolean onItsWay = verdict.hasSucceeded() || verdict.status().equals(Verdict.PROGRESSING);
    String advice = onItsWay ? loss.next() : Advice.on(verdict, true).orElse("");
    if (!advice.isEmpty()) {
      return advice;
    }
    Disruptions.Refusal downscale = disruptions == null ? null : disruptions.downscale();
    if (downscale != null && downscale.reason().equals(Hold.Reason.TOO_SOON.word())) {
      return "wait, or lower spec.rollout.minTimeBetweenZoneDownscales";
    }
    return verdict.outcome() == Outcome.WAITING
        ? "`zonestack wait " + stack.name() + " -n " + stack.namespace() + "` follows it to its end"
        : null;
  }

  private static @Nullable String cause(ZoneStackStatus status, List<ComponentRow> components) {
    List<String> unwell =
        components.stream()
            .filter(c -> c.updated() < c.desired() || c.verdict().outcome() == Outcome.FAILED)
            .map(ComponentRow::name)
            .toList();
    for (var component : requireNonNullElse(status.components(), List.<ComponentStatus>of())) {
      ZoneStackStatus.Change change = component.lastChange();
      if (change != null && unwell.contains(component.name())) {
        return "by generation %d at %s: %s"
            .formatted(change.generation(), change.time(), change.summary());
      }
    }
    return null;
  }

  private static List<String> notes(ZoneStackStatus status) {
    List<String> notes = new ArrayList<>();
    requireNonNullElse(status.conditions(), List.<Condition>of()).stream()
        .filter(
            c ->
                List.of("Warning", StackConditions.ZONE_LOST).contains(c.getType())
                    && "True".equals(c.getStatus()))
        .forEach(warning -> notes.add(warning.getMessage()));
    if (status.newerImage() != null) {
      notes.add(
          "it keeps " + status.image() + "; set spec.image to move to " + status.newerImage());
    }
    Integer newer = status.newerTemplateRevision();
    if (newer != null) {
      String fixes = TemplateRevision.of(newer).map(known -> " " + known.fixes()).orElse("");
      notes.add(
          "it keeps template revision %s; set spec.templateRevision to %s to move on.%s"
              .formatted(status.templateRevision(), newer, fixes));
    }
    return notes;
  }

  @Override
  public boolean needsAttention() {
    return !verdict.hasSucceeded();
  }

  @Override
  public String text() {
    String loss = zoneLoss.survivable() ? "and can lose a zone" : "but cannot lose a zone";
    String state = zoneLoss.serving() ? "serving, " + loss : "not serving";
    var text = new TerminalText().row(namespace + "/" + name, headline(verdict), state).gap();
    if (!components.isEmpty()) {
      text.row("COMPONENT", "READY", "UPDATED", "STATE");
      for (ComponentRow c : components) {
        String desired = "/" + c.desired();
        text.row(c.name(), c.ready() + desired, c.updated() + desired, state(c));
      }
      text.gap();
    }
    Transition transition = disruptions == null ? null : disruptions.transition();
    boolean onlyThePhase =
        transition != null
            && verdict.message().equals(TransitionText.withTimeLeft(transition, Instant.now()));
    text.field(
        "Why",
        verdict.hasSucceeded() || onlyThePhase
            ? null
            : verdict.status() + ": " + verdict.message());
    text.field("Event", event).field("Changed", cause);
    text.field(
        "Zone loss",
        (zoneLoss.survivable() ? "safe: " : "not safe: ") + zoneLoss.reason() + timeUnsafe());
    if (disruptions != null) {
      disruptions.holds(text);
    }
    for (ComponentRow component : components) {
      Range range = component.autoscaling();
      if (range != null && !range.verdict().hasSucceeded()) {
        text.field("Scaling", range.verdict().about(component.name()).message());
      }
    }
    text.field("Next", next);
    notes.forEach(note -> text.field("Note", note));
    errors.forEach(error -> text.field("Error", error));
    return text.finish();
  }

  private String timeUnsafe() {
    Transition transition = disruptions == null ? null : disruptions.transition();
    return transition != null && transition.message().equals(zoneLoss.reason())
        ? TransitionText.timeLeft(transition, Instant.now())
        : "";
  }

  static String headline(Verdict verdict) {
    return switch (verdict.outcome()) {
      case SUCCEEDED -> "READY";
      case WAITING -> "WAITING";
      case FAILED -> "DEGRADED";
    };
  }

  private String state(ComponentRow component) {
    Verdict own = component.verdict();
    String state = own.hasSucceeded() && !own.status().equals("Suspended") ? "ok" : own.status();
    if (disruptions != null
        && component.name().equals(Keys.INGESTER)
        && !disruptions.rolling().isEmpty()) {
      state += ", rolling in " + String.join(", ", disruptions.rolling());
    }
    Range range = component.autoscaling();
    return range == null ? state : state + ", autoscaled (" + range.min() + "-" + range.max() + ")";
  }
}
