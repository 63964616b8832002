package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Limits;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Durations;
import io.zonestack.validation.Field;
import io.zonestack.validation.StreamSelectors;
import io.zonestack.validation.Syntax;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stack's limits.
 *
 * @param defaults the size's limits
 * @param global the limits that the spec sets for all tenants
 * @param tenants the limits that it sets for each tenant, sorted by id
 * @param longestQuery how long the servers let a request run
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record LimitsPlan(
    Limits.Tenant defaults,
    Limits.Tenant global,
    Map<String, Limits.Tenant> tenants,
    Duration longestQuery) {
  /**
   * The servers' timeout is in the main configuration, so only the global queryTimeout can raise
   * it. A tenant's must not, or editing it would restart every pod.
   */
  private static final Duration LEAST_SERVER_TIMEOUT = Duration.ofMinutes(30);

  static LimitsPlan of(@Nullable Limits given, ZoneStackSpec.StackSize size, Field field) {
    Limits limits = Binder.orEmpty(given, Limits.class);
    Limits.Tenant global = Binder.orEmpty(limits.global(), Limits.Tenant.class);
    Duration longest =
        Collections.max(List.of(check(global, field.get("global")), LEAST_SERVER_TIMEOUT));
    Map<String, Limits.Tenant> tenants = requireNonNullElse(limits.tenants(), Map.of());
    for (Map.Entry<String, Limits.Tenant> tenant : tenants.entrySet()) {
      Field entry = field.get("tenants").get(tenant.getKey());
      if (check(tenant.getValue(), entry).compareTo(longest) > 0) {
        Field timeout = entry.get("queries").get("queryTimeout");
        timeout.warning(
            "queries end after %d minutes all the same; raise the global queryTimeout too"
                .formatted(longest.toMinutes()));
      }
      Syntax.TENANT.check(tenant.getKey(), entry);
    }
    return new LimitsPlan(defaults(size), global, tenants, longest);
  }

  /** The limits of a stack that sets none, which are those of a LokiStack. */
  private static Limits.Tenant defaults(ZoneStackSpec.StackSize size) {
    Limits.Ingestion ingestion =
        switch (size) {
          case DEMO -> ingestion(4, 6, 0);
          case PICO, EXTRA_SMALL -> ingestion(4, 6, 10_000);
          case SMALL -> ingestion(15, 20, 10_000);
          case MEDIUM -> ingestion(50, 20, 25_000);
        };
    return new Limits.Tenant(
        ingestion, new Limits.Queries(5000, 2_000_000, 500, "3m", 100_000, 1000, null), null);
  }

  private static Limits.Ingestion ingestion(int rate, int burst, int streams) {
    return new Limits.Ingestion(rate, burst, streams, 1024, 2048, 30, 256_000, 5, 15, 3);
  }

  /** Checks what Loki would refuse to load, and returns the query timeout, or zero. */
  private static Duration check(Limits.Tenant tenant, Field field) {
    if (tenant.retention() != null && tenant.retention().streams() != null) {
      List<Limits.StreamRetention> streams = tenant.retention().streams();
      for (int i = 0; i < streams.size(); i++) {
        Field selector = field.get("retention").get("streams").get(i).get("selector");
        StreamSelectors.check(streams.get(i).selector(), selector);
      }
    }
    Field timeout = field.get("queries").get("queryTimeout");
    return Syntax.LOKI_DURATION.check(Planner.unlessEmpty(timeout.value().textValue()), timeout)
        ? Durations.parseWithDays(timeout.text()).orElseThrow()
        : Duration.ZERO;
  }
}
