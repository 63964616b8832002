package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.health.Verdicts;
import io.zonestack.health.ZoneLoss;
import io.zonestack.plan.TemplateRevision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
  record Range(int min, int max, Verdict verdict) {}

  public static StackReport read(KubernetesClient client, Target target, Instant now) {
    var observer = new Observer(client);
    ZoneStack stack = observer.reader().get(target, ZoneStack.class).orElseThrow(target::notFound);
    String namespace = target.key().namespace();
    String name = target.key().name();
    Observer.StackLook seen = observer.lookAt(stack);
    StackHealth health = seen.health();
    Verdict verdict = seen.look().verdict();

    List<String> errors = new ArrayList<>();
    boolean built = !seen.objects().isEmpty();
    Map<String, Range> ranges = built ? ranges(observer.reader(), namespace, name) : Map.of();
    Optional<Disruptions> disruptions =
        built
            ? Disruptions.read(client, GroupId.stack(namespace, name), now, errors)
            : Optional.empty();
    List<ComponentRow> components =
        health.components().stream().map(c -> ComponentRow.of(c, ranges.get(c.name()))).toList();
    String event = observer.lastWarning(namespace, seen.look()).orElse(null);
    Optional<String> next =
        verdict.outcome() == Outcome.SUCCEEDED || verdict.status().equals(Verdict.PROGRESSING)
            ? Optional.of(health.zoneLoss().next()).filter(advice -> !advice.isEmpty())
            : Advice.on(verdict, true);
    if (disruptions
        .map(Disruptions::downscale)
        .filter(hold -> hold.reason().equals(Hold.Reason.TOO_SOON.word()))
        .isPresent()) {
      next = next.or(() -> Optional.of("wait, or lower spec.rollout.minTimeBetweenZoneDownscales"));
    }
    Optional<ZoneStackStatus> status = Optional.ofNullable(stack.getStatus());
    List<String> notes = new ArrayList<>(status.map(StackReport::notes).orElse(List.of()));
    notes.addAll(observer.reader().notes());
    return new StackReport(
        namespace,
        name,
        verdict,
        health.zoneLoss(),
        components,
        health.zones(),
        disruptions.orElse(null),
        status.flatMap(s -> cause(s, components)).orElse(null),
        event,
        next.orElse(
            verdict.outcome() == Outcome.WAITING
                ? "`zonestack wait " + name + " -n " + namespace + "` follows it to its end"
                : null),
        notes,
        errors);
  }

  private static Map<String, Range> ranges(ClusterReader reader, String namespace, String stack) {
    String selector = Observer.selector(stack);
    Map<String, Range> ranges = new HashMap<>();
    for (var plain : reader.list(HorizontalPodAutoscaler.class, namespace, selector)) {
      ranges.put(
          plain.getMetadata().getLabels().get(Keys.COMPONENT),
          new Range(
              requireNonNullElse(plain.getSpec().getMinReplicas(), 1),
              plain.getSpec().getMaxReplicas(),
              Verdicts.of(plain, RelatedObjects.NONE)));
    }
    for (var shared : reader.list(ZoneAutoscaler.class, namespace, selector)) {
      ranges.put(
          shared.getMetadata().getLabels().get(Keys.COMPONENT),
          new Range(
              requireNonNullElse(shared.getSpec().minReplicas(), 1),
              shared.getSpec().maxReplicas(),
              Verdicts.of(shared, RelatedObjects.NONE)));
    }
    return ranges;
  }

  private static Optional<String> cause(ZoneStackStatus status, List<ComponentRow> components) {
    List<String> unwell =
        components.stream()
            .filter(c -> c.updated() < c.desired() || c.verdict().outcome() == Outcome.FAILED)
            .map(ComponentRow::name)
            .toList();
    for (var component :
        requireNonNullElse(status.components(), List.<ZoneStackStatus.ComponentStatus>of())) {
      ZoneStackStatus.Change change = component.lastChange();
      if (change != null && unwell.contains(component.name())) {
        return Optional.of(
            "by generation %d at %s: %s"
                .formatted(change.generation(), change.time(), change.summary()));
      }
    }
    return Optional.empty();
  }

  private static List<String> notes(ZoneStackStatus status) {
    Stream<String> warnings =
        requireNonNullElse(status.conditions(), List.<Condition>of()).stream()
            .filter(c -> "Warning".equals(c.getType()) && "True".equals(c.getStatus()))
            .map(Condition::getMessage);
    Stream<String> image =
        Optional.ofNullable(status.newerImage()).stream()
            .map(newer -> "it keeps " + status.image() + "; set spec.image to move to " + newer);
    Stream<String> template =
        Stream.ofNullable(status.newerTemplateRevision())
            .map(
                newer ->
                    "it keeps template revision %s; set spec.templateRevision to %s to move on. %s"
                        .formatted(
                            status.templateRevision(),
                            newer,
                            TemplateRevision.of(newer).map(TemplateRevision::fixes).orElse(""))
                        .strip());
    return Stream.of(warnings, image, template).flatMap(notes -> notes).toList();
  }

  @Override
  public boolean isFine() {
    return verdict.outcome() == Outcome.SUCCEEDED;
  }

  @Override
  public String text() {
    String state =
        !zoneLoss.serving()
            ? "not serving"
            : zoneLoss.survivable()
                ? "serving, and can lose a zone"
                : "serving, but cannot lose a zone";
    TerminalText text =
        new TerminalText().row(namespace + "/" + name, headline(verdict), state).gap();
    if (!components.isEmpty()) {
      text.row("COMPONENT", "READY", "UPDATED", "STATE");
      for (ComponentRow c : components) {
        String desired = "/" + c.desired();
        text.row(c.name(), c.ready() + desired, c.updated() + desired, state(c));
      }
      text.gap();
    }
    text.field("Why", isFine() ? null : verdict.status() + ": " + verdict.message());
    text.field("Event", event).field("Changed", cause);
    text.field("Zone loss", (zoneLoss.survivable() ? "safe: " : "not safe: ") + zoneLoss.reason());
    if (disruptions != null) {
      disruptions.holds(text);
    }
    for (ComponentRow component : components) {
      Range range = component.autoscaling();
      if (range != null && range.verdict().outcome() != Outcome.SUCCEEDED) {
        text.field("Scaling", range.verdict().about(component.name()).message());
      }
    }
    text.field("Next", next);
    notes.forEach(note -> text.field("Note", note));
    errors.forEach(error -> text.field("Error", error));
    return text.finish();
  }

  static String headline(Verdict verdict) {
    return switch (verdict.outcome()) {
      case SUCCEEDED -> "READY";
      case WAITING -> "WAITING";
      case FAILED -> "DEGRADED";
    };
  }

  private String state(ComponentRow component) {
    String state =
        component.verdict().outcome() == Outcome.SUCCEEDED ? "ok" : component.verdict().status();
    if (disruptions != null
        && component.name().equals(Keys.INGESTER)
        && !disruptions.rolling().isEmpty()) {
      state += ", rolling in " + String.join(", ", disruptions.rolling());
    }
    Range range = component.autoscaling();
    return range == null ? state : state + ", autoscaled (" + range.min() + "-" + range.max() + ")";
  }
}
