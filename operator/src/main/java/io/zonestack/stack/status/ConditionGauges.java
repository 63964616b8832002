package io.zonestack.stack.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.kube.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The leader's gauges of each stack's conditions. */
public final class ConditionGauges {
  private record Series(Key stack, String condition) {}

  private final MeterRegistry metrics;
  private final Predicate<Key> isServed;
  private final Map<Series, Integer> values = new ConcurrentHashMap<>();
  private final Map<Series, Gauge> gauges = new HashMap<>();

  /**
   * {@code isServed} must turn false before a stack's gauges are removed. A reconcile that is still
   * running then cannot register them again, which would leave an alert firing for a deleted stack.
   */
  public ConditionGauges(MeterRegistry metrics, Predicate<Key> isServed) {
    this.metrics = metrics;
    this.isServed = isServed;
  }

  public synchronized void set(Key stack, ZoneStackStatus status) {
    if (!isServed.test(stack)) {
      return;
    }
    for (Condition condition : requireNonNullElse(status.conditions(), List.<Condition>of())) {
      Series series = new Series(stack, condition.getType());
      values.put(series, condition.getStatus().equals("True") ? 1 : 0);
      gauges.computeIfAbsent(series, this::register);
    }
  }

  public synchronized void removeIf(Predicate<Key> gone) {
    for (Series series : List.copyOf(gauges.keySet())) {
      if (gone.test(series.stack())) {
        metrics.remove(requireNonNull(gauges.remove(series)));
        values.remove(series);
      }
    }
  }

  private Gauge register(Series series) {
    return Gauge.builder("zonestack.stack.condition", () -> values.getOrDefault(series, 0))
        .description("1 while a stack's condition is true")
        .tag("namespace", series.stack().namespace())
        .tag("stack", series.stack().name())
        .tag("condition", series.condition())
        .register(metrics);
  }
}
