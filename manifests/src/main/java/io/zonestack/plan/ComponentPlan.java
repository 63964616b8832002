package io.zonestack.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Autoscaling;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.Quantities;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * One component with every default filled in.
 *
 * @param replicas the total of all zones; for an autoscaled component, its minimum
 * @param autoscaling the range, with its minimum set, if an autoscaler owns the replicas
 * @param keepsReplicas whether live replicas above {@code replicas} are kept, because an autoscaler
 *     sets them or left them behind
 * @param storageSize the size of each pod's volume, if it has one
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record ComponentPlan(
    Component component,
    int replicas,
    @Nullable Autoscaling autoscaling,
    boolean keepsReplicas,
    @Nullable String storageSize,
    PodPlan pod) {
  /** Returns a copy, so that no caller can change the plan through its trees. */
  @Override
  public @Nullable Autoscaling autoscaling() {
    return Trees.mapper().convertValue(autoscaling, Autoscaling.class);
  }

  public boolean autoscaled() {
    return autoscaling != null;
  }

  static ComponentPlan of(
      ComponentDefinition definition,
      Templates templates,
      ZoneStackSpec.StackSize size,
      ZonePlan zones,
      Environment environment,
      Field spec) {
    Component component = definition.component;
    Field field = spec.get("template").get(component.field);
    ComponentTemplate template =
        requireNonNullElse(
            definition.template.apply(templates), Binder.orEmpty(null, Templates.Stateful.class));
    ComponentDefinition.Preset preset = definition.preset(size);
    boolean requestsAsLimits = Boolean.TRUE.equals(templates.useRequestsAsLimits());
    PodPlan pod = PodPlan.of(template, preset.requests(), requestsAsLimits, field);
    Scaling scaling = new Scaling(definition, zones, field);
    String pinnedKey = zones.pinnedKey();
    if (scaling.perZone() && pinnedKey != null && pod.nodeSelector().containsKey(pinnedKey)) {
      Field selector = field.get("nodeSelector").get(pinnedKey);
      selector.problem("is set for each zone from spec.replication.zones; remove it");
    }
    int byDefault = scaling.defaultReplicas(preset.replicas());
    Autoscaling range = scaling.range(template, byDefault, pod);
    int replicas =
        range == null
            ? scaling.replicas(template.replicas(), byDefault)
            : requireNonNull(range.minReplicas());
    boolean keepsReplicas =
        range != null
            || (environment.autoscaled().containsKey(component)
                && scaling.keepsWhatWasLeft(template.replicas()));
    String volume = definition.traits.volumeSize();
    if (volume != null) {
      String bySize = size == ZoneStackSpec.StackSize.DEMO ? "10Gi" : volume;
      volume =
          volumeSize(requireNonNullElse(template.storageSize(), bySize), field.get("storageSize"));
    }
    return new ComponentPlan(component, replicas, range, keepsReplicas, volume, pod);
  }

  private static String volumeSize(String text, Field field) {
    BigDecimal bytes = Quantities.parse(text);
    if (bytes == null || bytes.compareTo(Quantities.value("1Mi")) < 0) {
      field.refuse(text, "is not a size of 1Mi or more; write it like 50Gi");
      return text;
    }
    return Quantities.format(bytes.setScale(0, RoundingMode.UP));
  }
}
