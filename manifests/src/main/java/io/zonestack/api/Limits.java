package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loki's limits, for all tenants and for each. */
@Section
public record Limits(
    @JsonPropertyDescription(
            "Limits of every tenant. Loki reads them at start, so a change restarts its pods.")
        @Nullable Tenant global,
    @JsonPropertyDescription(
            "Limits by tenant id, over the global ones. A change restarts nothing.")
        @Nullable Map<String, Tenant> tenants) {
  /** One set of limits. Zero, as in a LokiStack, means the default. */
  @Section
  public record Tenant(
      @JsonPropertyDescription("Limits on writes. 0 means the default.")
          @Nullable Ingestion ingestion,
      @JsonPropertyDescription("Limits on reads. 0 means the default.") @Nullable Queries queries,
      @JsonPropertyDescription("When the compactor deletes lines. Default: never.")
          @Nullable Retention retention,
      @JsonPropertyDescription(
              "What becomes of the attributes of OTLP lines. A tenant's lists add to the global ones. Default: Loki's choice of stream labels, or OpenShift's in the mode openshift-logging.")
          @Nullable OtlpAttributes otlp) {
    /** The constructor of 0.1.0. */
    public Tenant(
        @Nullable Ingestion ingestion, @Nullable Queries queries, @Nullable Retention retention) {
      this(ingestion, queries, retention, null);
    }
  }

  /** The OTLP attributes that are not kept as structured metadata. */
  @Section
  public record OtlpAttributes(
      @JsonPropertyDescription("The attributes that become stream labels, in place of Loki's.")
          @Nullable StreamLabels streamLabels,
      @JsonPropertyDescription("The attributes that are not stored.") @Nullable Drop drop) {}

  /** The OTLP attributes that become stream labels. */
  @Section
  public record StreamLabels(
      @JsonPropertyDescription("Attributes of the resource.")
          @Nullable List<Attribute> resourceAttributes) {}

  /** The OTLP attributes that are not stored. */
  @Section
  public record Drop(
      @JsonPropertyDescription("Attributes of the resource.")
          @Nullable List<Attribute> resourceAttributes,
      @JsonPropertyDescription("Attributes of the scope.")
          @Nullable List<Attribute> scopeAttributes,
      @JsonPropertyDescription("Attributes of the line.")
          @Nullable List<Attribute> logAttributes) {}

  /** One OTLP attribute, or all that match an expression. */
  @Section
  public record Attribute(
      @JsonPropertyDescription("The attribute's name, such as k8s.pod.name.") @Required
          @Nullable String name,
      @JsonPropertyDescription(
              "Whether name is a regular expression, which must match a whole name. Default: false.")
          @Nullable Boolean regex) {}

  /** Limits on writes. */
  @Section
  public record Ingestion(
      @JsonPropertyDescription("MB a second. Default: by size.") @Min(0) @Max(Integer.MAX_VALUE)
          @Nullable Integer ingestionRate,
      @JsonPropertyDescription("MB in a burst, for each distributor. Default: by size.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer ingestionBurstSize,
      @JsonPropertyDescription("Active streams. Default: by size.") @Min(0) @Max(Integer.MAX_VALUE)
          @Nullable Integer maxGlobalStreamsPerTenant,
      @JsonPropertyDescription("Characters in a label's name. Default: 1024.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer maxLabelNameLength,
      @JsonPropertyDescription("Characters in a label's value. Default: 2048.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer maxLabelValueLength,
      @JsonPropertyDescription("Labels of one stream. Default: 30.") @Min(0) @Max(Integer.MAX_VALUE)
          @Nullable Integer maxLabelNamesPerSeries,
      @JsonPropertyDescription("Bytes in a line. Default: 256000.") @Min(0) @Max(Integer.MAX_VALUE)
          @Nullable Integer maxLineSize,
      @JsonPropertyDescription("MB a second for one stream. Default: 5.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer perStreamRateLimit,
      @JsonPropertyDescription("MB in a burst for one stream. Default: 15.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer perStreamRateLimitBurst,
      @JsonPropertyDescription("MB a second above which a stream is sharded. Default: 3.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer perStreamDesiredRate) {}

  /** Limits on reads. */
  @Section
  public record Queries(
      @JsonPropertyDescription("Lines in one answer. Default: 5000.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer maxEntriesLimitPerQuery,
      @JsonPropertyDescription("Chunks that one query may fetch. Default: 2000000.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer maxChunksPerQuery,
      @JsonPropertyDescription("Series in a metric query's answer. Default: 500.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer maxQuerySeries,
      @JsonPropertyDescription("How long a query may run, such as 90s. Default: 3m.")
          @Nullable String queryTimeout,
      @JsonPropertyDescription("The cardinality limit of index queries. Default: 100000.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer cardinalityLimit,
      @JsonPropertyDescription("Series in a volume query's answer. Default: 1000.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer maxVolumeSeries,
      @JsonPropertyDescription("Queries that are refused.") @Nullable List<BlockedQuery> blocked) {}

  /** A kind of query. */
  public enum QueryType {
    @JsonProperty("filter")
    FILTER,
    @JsonProperty("limited")
    LIMITED,
    @JsonProperty("metric")
    METRIC
  }

  /** A rule that refuses queries. */
  @Section
  public record BlockedQuery(
      @JsonPropertyDescription("The query's text.") @Nullable String pattern,
      @JsonPropertyDescription("Whether pattern is a regular expression. Default: false.")
          @Nullable Boolean regex,
      @JsonPropertyDescription("The query's 32-bit FNV-1 hash, which Loki logs as query_hash.")
          @Min(Integer.MIN_VALUE)
          @Max(4294967295.0)
          @Nullable Long hash,
      @JsonPropertyDescription("The kinds of query that the rule covers. Default: all.")
          @Nullable List<QueryType> types) {}

  /** How long lines are kept. */
  @Section
  public record Retention(
      @JsonPropertyDescription("Days to keep lines.") @Required @Min(1) @Max(100000)
          @Nullable Integer days,
      @JsonPropertyDescription("Other periods for some streams.")
          @Nullable List<StreamRetention> streams) {}

  /** How long the lines of some streams are kept. */
  @Section
  public record StreamRetention(
      @JsonPropertyDescription("Days to keep these streams.") @Required @Min(1) @Max(100000)
          @Nullable Integer days,
      @JsonPropertyDescription("Where several rules match, the highest wins. Default: 1.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer priority,
      @JsonPropertyDescription("A LogQL stream selector, such as {namespace=\"dev\"}.") @Required
          @Nullable String selector) {}
}
