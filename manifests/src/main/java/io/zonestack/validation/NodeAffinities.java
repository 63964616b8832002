package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a node affinity, and says which nodes and zones its required terms admit. */
public final class NodeAffinities {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String EXPRESSIONS = "matchExpressions";
  private static final String FIELDS = "matchFields";
  private static final String NUMBER = "[-+]?[0-9]{1,18}";

  private NodeAffinities() {}

  static void check(Field affinity) {
    Field terms = affinity.get(REQUIRED).get("nodeSelectorTerms");
    if (affinity.get(REQUIRED).isSet() && !terms.isSet()) {
      terms.problem("must have at least one term");
    }
    terms.items().forEach(NodeAffinities::checkTerm);
    for (Field weighted : affinity.get("preferredDuringSchedulingIgnoredDuringExecution").items()) {
      KubernetesChecks.within(weighted.get("weight"), 1, 100);
      checkTerm(weighted.get("preference"));
    }
  }

  private static void checkTerm(Field term) {
    if (term.value().isEmpty()) {
      term.problem("matches no node; give it matchExpressions, or remove it");
    }
    for (Field expression : term.get(EXPRESSIONS).items()) {
      Syntax.LABEL_KEY.check(expression.get("key").text(), expression.get("key"));
      checkValues(expression);
    }
    for (Field expression : term.get(FIELDS).items()) {
      if (!expression.get("key").text().equals("metadata.name")
          || !expression.get("operator").text().matches("In|NotIn")
          || expression.get("values").value().size() != 1) {
        expression.problem("must compare metadata.name with one value, by In or NotIn");
      }
    }
  }

  private static void checkValues(Field expression) {
    Field operator = expression.get("operator");
    Field values = expression.get("values");
    values.items().forEach(value -> Syntax.LABEL_VALUE.check(value.text(), value));
    switch (operator.text()) {
      case "In", "NotIn" -> {
        if (!values.isSet()) {
          values.problem("is required with the operator " + operator.text());
        }
      }
      case "Exists", "DoesNotExist" -> {
        if (values.isSet()) {
          values.problem("must be empty with the operator " + operator.text());
        }
      }
      case "Gt", "Lt" -> {
        if (values.value().size() != 1 || !values.get(0).text().matches(NUMBER)) {
          values.problem("must be one whole number with the operator " + operator.text());
        }
      }
      default -> operator.problem("must be In, NotIn, Exists, DoesNotExist, Gt or Lt");
    }
  }

  /** Whether pods with this affinity may run on a node. */
  public static boolean admits(JsonNode affinity, String node, Map<String, String> labels) {
    return anyTerm(
        affinity,
        term ->
            term.path(FIELDS).valueStream().allMatch(field -> holds(field, node))
                && term.path(EXPRESSIONS)
                    .valueStream()
                    .allMatch(each -> holds(each, labels.get(each.path("key").asText()))));
  }

  /** Whether some node that has this value for this label could be admitted. */
  public static boolean admitsValue(JsonNode affinity, String key, String value) {
    return anyTerm(affinity, term -> about(key, term).allMatch(each -> holds(each, value)));
  }

  /** Whether the affinity leaves at least {@code count} values for this label. */
  public static boolean admitsValues(JsonNode affinity, String key, int count) {
    List<String> candidates = new ArrayList<>();
    terms(affinity)
        .flatMap(term -> about(key, term))
        .forEach(each -> each.path("values").forEach(value -> candidates.add(value.asText())));
    // These stand for the values that no term names. No label can have them.
    IntStream.range(0, count).forEach(index -> candidates.add("other " + index));
    return candidates.stream()
            .distinct()
            .filter(value -> admitsValue(affinity, key, value))
            .limit(count)
            .count()
        == count;
  }

  private static boolean anyTerm(JsonNode affinity, Predicate<JsonNode> matches) {
    return !affinity.has(REQUIRED) || terms(affinity).anyMatch(matches);
  }

  private static Stream<JsonNode> terms(JsonNode affinity) {
    return affinity.path(REQUIRED).path("nodeSelectorTerms").valueStream();
  }

  private static Stream<JsonNode> about(String key, JsonNode term) {
    return term.path(EXPRESSIONS)
        .valueStream()
        .filter(each -> each.path("key").asText().equals(key));
  }

  /** A null value is a label that the node lacks. */
  private static boolean holds(JsonNode expression, @Nullable String value) {
    JsonNode values = expression.path("values");
    boolean listed = values.valueStream().anyMatch(each -> each.asText().equals(value));
    long bound = values.path(0).asLong();
    return switch (expression.path("operator").asText()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      case "Gt" -> value != null && value.matches(NUMBER) && Long.parseLong(value) > bound;
      case "Lt" -> value != null && value.matches(NUMBER) && Long.parseLong(value) < bound;
      default -> false;
    };
  }
}
