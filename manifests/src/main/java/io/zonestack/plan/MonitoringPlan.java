package io.zonestack.plan;

import io.zonestack.api.Monitoring;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import org.jspecify.annotations.Nullable;

/**
 * A stack's scrape and alerts.
 *
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record MonitoringPlan(Monitoring settings) {
  /** Returns null for a stack whose monitoring is not enabled. */
  static @Nullable MonitoringPlan of(ZoneStackSpec spec, Environment environment, Field field) {
    Monitoring settings = Binder.orEmpty(spec.monitoring(), Monitoring.class);
    return Boolean.TRUE.equals(settings.enabled()) ? new MonitoringPlan(settings) : null;
  }
}
