package io.zonestack.plan;

import io.zonestack.api.Ruler;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import org.jspecify.annotations.Nullable;

/**
 * A stack's ruler.
 *
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record RulerPlan(Ruler settings) {
  /** Returns null for a stack whose rules are not enabled. */
  static @Nullable RulerPlan of(
      String stack, ZoneStackSpec spec, Environment environment, Field field) {
    return spec.rulesEnabled() ? new RulerPlan(Binder.orEmpty(spec.ruler(), Ruler.class)) : null;
  }
}
