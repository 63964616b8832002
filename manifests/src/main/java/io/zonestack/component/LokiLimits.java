package io.zonestack.component;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Limits;
import io.zonestack.plan.LimitsPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.render.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes limits under Loki's keys. */
final class LokiLimits {
  private LokiLimits() {}

  /** The section of the main configuration that holds for every tenant. */
  static ObjectNode global(Plan plan) {
    LimitsPlan limits = plan.limits();
    // The smallest size has no cap on streams, but Loki's default has one, so start from 0 (none).
    ObjectNode section = Trees.object().put("max_global_streams_per_user", 0);
    write(limits.defaults(), section);
    write(limits.global(), section);
    OtlpRules.addToGlobal(section, plan);
    return section;
  }

  /** The runtime configuration. Loki reloads it while it runs, and expands no variables in it. */
  static String overrides(Plan plan) {
    ObjectNode file = Trees.object();
    ObjectNode overrides = file.putObject("overrides");
    plan.limits().tenants().forEach((id, tenant) -> write(tenant, overrides.putObject(id)));
    OtlpRules.addToOverrides(overrides, plan);
    return Output.yaml(file);
  }

  private static void write(Limits.Tenant limits, ObjectNode section) {
    if (limits.ingestion() != null) {
      ingestion(limits.ingestion(), section);
    }
    if (limits.queries() != null) {
      queries(limits.queries(), section);
    }
    if (limits.retention() != null) {
      section.put("retention_period", limits.retention().days() + "d");
      for (Limits.StreamRetention stream :
          requireNonNullElse(limits.retention().streams(), List.<Limits.StreamRetention>of())) {
        section
            .withArrayProperty("retention_stream")
            .addObject()
            .put("selector", stream.selector())
            .put("priority", requireNonNullElse(stream.priority(), 1))
            .put("period", stream.days() + "d");
      }
    }
  }

  private static void ingestion(Limits.Ingestion limits, ObjectNode section) {
    count(section, "ingestion_rate_mb", limits.ingestionRate());
    count(section, "ingestion_burst_size_mb", limits.ingestionBurstSize());
    count(section, "max_global_streams_per_user", limits.maxGlobalStreamsPerTenant());
    count(section, "max_label_name_length", limits.maxLabelNameLength());
    count(section, "max_label_value_length", limits.maxLabelValueLength());
    count(section, "max_label_names_per_series", limits.maxLabelNamesPerSeries());
    count(section, "max_line_size", limits.maxLineSize());
    if (isSet(limits.perStreamRateLimit())) {
      section.put("per_stream_rate_limit", limits.perStreamRateLimit() + "MB");
    }
    if (isSet(limits.perStreamRateLimitBurst())) {
      section.put("per_stream_rate_limit_burst", limits.perStreamRateLimitBurst() + "MB");
    }
    if (isSet(limits.perStreamDesiredRate())) {
      section
          .putObject("shard_streams")
          .put("enabled", true)
          .put("desired_rate", limits.perStreamDesiredRate() + "MB");
    }
  }

  private static void queries(Limits.Queries limits, ObjectNode section) {
    count(section, "max_entries_limit_per_query", limits.maxEntriesLimitPerQuery());
    count(section, "max_chunks_per_query", limits.maxChunksPerQuery());
    count(section, "max_query_series", limits.maxQuerySeries());
    count(section, "cardinality_limit", limits.cardinalityLimit());
    count(section, "volume_max_series", limits.maxVolumeSeries());
    if (limits.queryTimeout() != null && !limits.queryTimeout().isEmpty()) {
      section.put("query_timeout", limits.queryTimeout());
    }
    for (var query : requireNonNullElse(limits.blocked(), List.<Limits.BlockedQuery>of())) {
      ObjectNode rule = Trees.mapper().valueToTree(query);
      section.withArrayProperty("blocked_queries").add(rule);
      if (query.hash() != null) {
        // The hash is unsigned, but a LokiStack stores it as a signed 32-bit number.
        rule.put("hash", query.hash() & 0xffffffffL);
      }
      if (rule.remove("types") instanceof ArrayNode types && !types.isEmpty()) {
        rule.put("types", types.valueStream().map(JsonNode::asText).collect(joining(",")));
      }
    }
  }

  private static void count(ObjectNode section, String key, @Nullable Integer value) {
    if (isSet(value)) {
      section.put(key, value);
    }
  }

  /** As in a LokiStack, zero means the default. */
  private static boolean isSet(@Nullable Integer value) {
    return value != null && value != 0;
  }
}
