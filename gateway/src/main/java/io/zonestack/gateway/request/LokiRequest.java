package io.zonestack.gateway.request;

import io.zonestack.gateway.request.Endpoint.Kind;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Query;
import io.zonestack.logql.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a caller asks of Loki. A push has no parameters. */
public record LokiRequest(Route route, Parameters parameters) {
  /** What a confined request keeps. Loki also has parameters that name chunks and shards. */
  private static final Set<String> HARMLESS =
      Set.of(
          "start",
          "end",
          "since",
          "time",
          "step",
          "interval",
          "limit",
          "direction",
          "delay_for",
          "regexp",
          "targetLabels",
          "aggregateBy",
          "line_limit",
          "field_limit");

  /**
   * Grafana tests a data source with vector(1)+vector(1). Elsewhere Loki takes such a query to
   * match every stream.
   */
  private static final Set<String> EVALUATE_NUMBERS =
      Set.of("/loki/api/v1/query", "/loki/api/v1/query_range");

  private static final int MAX_SERIES_LENGTH = 512 << 10;

  public boolean writes() {
    return route.endpoint().kind == Kind.WRITE;
  }

  /** The matchers of every stream selector that Loki would read. No selector counts as {}. */
  public List<List<LabelMatcher>> selectors() {
    if (route.endpoint().kind == Kind.RULES) {
      return List.of(ruleLabels());
    }
    return queries().stream().flatMap(query -> query.selectors().stream()).toList();
  }

  /** OpenShift's console asks for one namespace's rules by a parameter named like the label. */
  public List<LabelMatcher> ruleLabels() {
    List<LabelMatcher> matchers = new ArrayList<>();
    for (String label : List.of("kubernetes_namespace_name", "k8s_namespace_name")) {
      List<String> names = parameters.all(label).stream().filter(name -> !name.isEmpty()).toList();
      if (!names.stream().allMatch(name -> name.matches("[a-z0-9-]{1,63}"))) {
        throw new Refusal(400, label + " must be a namespace's name; repeat it for several");
      }
      if (!names.isEmpty()) {
        matchers.add(LabelMatcher.of(label, "=~", String.join("|", names)));
      }
    }
    return matchers;
  }

  /**
   * The parameters to send so that Loki reads nothing outside the scope. There are several sets
   * only for labels under a scope with alternatives, and their answers must then be united.
   */
  public List<Parameters> confinedTo(Scope scope) {
    Endpoint endpoint = route.endpoint();
    if (scope.matchers().isEmpty() || endpoint.kind == Kind.INFO) {
      return List.of(parameters);
    }
    Parameters kept = parameters.only(HARMLESS);
    if (endpoint == Endpoint.SERIES) {
      return List.of(kept.with("match[]", confinedSeries(scope)));
    }
    Query query = queries().get(0);
    if (endpoint.kind == Kind.QUERY) {
      if (query.selectors().isEmpty() && !EVALUATE_NUMBERS.contains(route.path())) {
        throw new Refusal(400, "the query needs a stream selector, such as {app=\"shop\"}");
      }
      return List.of(kept.with("query", List.of(query.confinedTo(scope))));
    }
    if (endpoint == Endpoint.PATTERNS) {
      // Loki pastes the selector's values into a query of its own, where they can read any stream.
      throw new Refusal(403, "patterns cannot be confined to your access; use query_range");
    }
    if (scope.any() && !endpoint.listsLabels()) {
      throw new Refusal(
          403,
          "your access is by one label or another, which this endpoint cannot count; use query_range");
    }
    Parameters grouped = keepGrouping(kept, query);
    return scope.alternatives().stream()
        .map(one -> grouped.with("query", List.of(query.confinedTo(one))))
        .toList();
  }

  private List<String> confinedSeries(Scope scope) {
    List<String> confined = new ArrayList<>();
    int length = 0;
    for (Query query : queries()) {
      for (Scope alternative : scope.alternatives()) {
        String selector = query.confinedTo(alternative);
        length += selector.length();
        if (length > MAX_SERIES_LENGTH) {
          throw new Refusal(
              400, "with the matchers of your access, the selectors pass 512 KiB; send fewer");
        }
        confined.add(selector);
      }
    }
    return confined;
  }

  /** By default Loki groups volumes by the selector's labels, which must not include ours. */
  private Parameters keepGrouping(Parameters kept, Query query) {
    boolean volume =
        route.endpoint() == Endpoint.VOLUME || route.endpoint() == Endpoint.VOLUME_RANGE;
    List<String> labels =
        query.selectors().get(0).stream().map(LabelMatcher::name).distinct().toList();
    return volume
            && kept.first("targetLabels").isEmpty()
            && !kept.first("aggregateBy").equals("labels")
            && !labels.isEmpty()
        ? kept.with("targetLabels", List.of(String.join(",", labels)))
        : kept;
  }

  private List<Query> queries() {
    return switch (route.endpoint().kind) {
      case WRITE, INFO, RULES -> List.of();
      case QUERY -> List.of(new Query(parameters.first("query")));
      case INDEX -> {
        List<String> texts =
            route.endpoint() == Endpoint.SERIES
                ? Stream.of("match", "match[]")
                    .flatMap(name -> parameters.all(name).stream())
                    .toList()
                : List.of(parameters.first("query"));
        yield (texts.isEmpty() ? List.of("") : texts).stream().map(LokiRequest::selector).toList();
      }
    };
  }

  /** With no selector these endpoints would read everything, so one is supplied. */
  private static Query selector(String text) {
    Query query = new Query(text.isBlank() ? "{}" : text);
    if (query.selectors().size() != 1) {
      throw new Refusal(400, "this endpoint takes one stream selector, such as {app=\"shop\"}");
    }
    return query;
  }
}
