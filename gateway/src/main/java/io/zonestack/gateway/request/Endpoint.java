package io.zonestack.gateway.request;

import java.util.List;
import java.util.Locale;

/** The endpoints of Loki that the gateway serves. In a path, * stands for a name. */
public enum Endpoint {
  PUSH(Kind.WRITE, "/loki/api/v1/push"),
  OTLP(Kind.WRITE, "/otlp/v1/logs"),
  /** Only the passthrough mode serves this one. */
  LEGACY_PUSH(Kind.WRITE, "/api/prom/push"),
  QUERY(Kind.QUERY, "/loki/api/v1/query", "/api/prom/query"),
  QUERY_RANGE(Kind.QUERY, "/loki/api/v1/query_range"),
  TAIL(Kind.QUERY, "/loki/api/v1/tail", "/api/prom/tail"),
  DETECTED_FIELDS(Kind.QUERY, "/loki/api/v1/detected_fields"),
  DETECTED_FIELD_VALUES(Kind.QUERY, "/loki/api/v1/detected_field/*/values"),
  LABELS(Kind.INDEX, "/loki/api/v1/labels", "/loki/api/v1/label", "/api/prom/label"),
  LABEL_VALUES(Kind.INDEX, "/loki/api/v1/label/*/values", "/api/prom/label/*/values"),
  SERIES(Kind.INDEX, "/loki/api/v1/series", "/api/prom/series"),
  INDEX_STATS(Kind.INDEX, "/loki/api/v1/index/stats"),
  VOLUME(Kind.INDEX, "/loki/api/v1/index/volume"),
  VOLUME_RANGE(Kind.INDEX, "/loki/api/v1/index/volume_range"),
  PATTERNS(Kind.INDEX, "/loki/api/v1/patterns"),
  DETECTED_LABELS(Kind.INDEX, "/loki/api/v1/detected_labels"),
  FORMAT_QUERY(Kind.INFO, "/loki/api/v1/format_query"),
  BUILD_INFO(Kind.INFO, "/loki/api/v1/status/buildinfo"),
  DRILLDOWN_LIMITS(Kind.INFO, "/loki/api/v1/drilldown-limits"),
  /** The stored rules, as YAML: of a tenant, of one file, or of one group in it. */
  RULE_FILES(Kind.RULES, "/loki/api/v1/rules", "/api/prom/rules"),
  RULE_FILE(Kind.RULES, "/loki/api/v1/rules/*", "/api/prom/rules/*"),
  RULE_GROUP(Kind.RULES, "/loki/api/v1/rules/*/*", "/api/prom/rules/*/*"),
  /** The running rules and their state, as JSON. */
  RULES(Kind.RULES, "/prometheus/api/v1/rules"),
  ALERTS(Kind.RULES, "/prometheus/api/v1/alerts");

  /** What an endpoint does with its {@code query} parameter. */
  public enum Kind {
    /** It takes logs, and has no query. */
    WRITE,
    /** It runs any LogQL. */
    QUERY,
    /** It takes a stream selector with no pipeline, and may take none. */
    INDEX,
    /** It reads no logs. */
    INFO,
    /** It asks the ruler, and has no query. */
    RULES
  }

  public final Kind kind;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  public final List<String> paths;

  Endpoint(Kind kind, String... paths) {
    this.kind = kind;
    this.paths = List.of(paths);
  }

  /** The name in metrics and in the access log. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public List<String> methods() {
    if (kind == Kind.WRITE) {
      return List.of("POST");
    }
    return this == TAIL || kind == Kind.RULES ? List.of("GET") : List.of("GET", "POST");
  }

  /** Whether the answer holds only labels. */
  public boolean listsLabels() {
    return this == LABELS || this == LABEL_VALUES || this == SERIES;
  }
}
