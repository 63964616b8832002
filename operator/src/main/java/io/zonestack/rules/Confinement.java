package io.zonestack.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.zonestack.logql.BadQueryException;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Query;
import io.zonestack.logql.Scope;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.regex.Pattern;

/** Holds a rule to the logs of its own namespace. */
final class Confinement {
  /** A template function that does not exist. */
  static final String NO_QUERY = "queryIsNotAllowed";

  private static final String VIAQ = "kubernetes_namespace_name";
  private static final String OTEL = "k8s_namespace_name";
  private static final Pattern QUERY = Pattern.compile("(?<!\\w)query(?!\\w)");

  private Confinement() {}

  /**
   * Adds the namespace to every selector. The rule's labels get it too, since the gateway shows a
   * rule to those who may read the namespace in them.
   */
  static void apply(ObjectNode rule, String namespace, Field expr) {
    rule.withObjectProperty("labels").put(VIAQ, namespace).put(OTEL, namespace);
    try {
      Query query = new Query(rule.path("expr").asText());
      List<LabelMatcher> named =
          query.selectors().stream()
              .flatMap(List::stream)
              .filter(matcher -> matcher.name().equals(VIAQ) || matcher.name().equals(OTEL))
              .toList();
      for (LabelMatcher matcher : named) {
        if (matcher.operator().equals("=") && !matcher.rawValue().equals(namespace)) {
          expr.refuse(
              matcher.rawValue(),
              "is another namespace; a rule of this tenant reads only its own, " + namespace);
        }
      }
      boolean otel = named.stream().anyMatch(matcher -> matcher.name().equals(OTEL));
      LabelMatcher own = LabelMatcher.of(otel ? OTEL : VIAQ, "=", namespace);
      boolean hasOwn = query.selectors().stream().allMatch(selector -> selector.contains(own));
      // Loki gets the query as the lexer read it, even if nothing is added.
      rule.put(
          "expr",
          query.confinedTo(hasOwn ? Scope.EVERYTHING : new Scope(List.of(own), false)).strip());
    } catch (BadQueryException e) {
      expr.problem("cannot be held to its namespace: " + e.getMessage());
    }
  }

  /**
   * A copy of a group that Loki refuses if a template calls the function {@code query}, which could
   * read any namespace. The word is renamed everywhere, and does no harm where it is no call.
   */
  static ObjectNode withoutQueryFunction(ObjectNode group) {
    ObjectNode copy = group.deepCopy();
    for (JsonNode rule : copy.path("rules")) {
      for (String field : List.of("labels", "annotations")) {
        rule.path(field)
            .properties()
            .forEach(
                entry ->
                    entry.setValue(
                        TextNode.valueOf(
                            QUERY.matcher(entry.getValue().asText()).replaceAll(NO_QUERY))));
      }
    }
    return copy;
  }
}
