package io.zonestack.admission;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperationsBuilder;
import io.zonestack.api.Keys;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The calls that a webhook takes: one operation on {@code v1} resources of an API group, in some
 * namespaces, for which every CEL condition holds.
 *
 * @param conditions CEL expressions by name, sorted by name
 * @param annotations what to add to the annotations of the webhook configuration
 */
public record Match(
    RuleWithOperations rule,
    LabelSelector namespaceSelector,
    Map<String, String> conditions,
    Map<String, String> annotations) {

  /** Matches calls in the named namespaces, of which there must be at least one. */
  public static Match inNamespaces(
      String operation, String apiGroup, List<String> resources, Collection<String> namespaces) {
    if (namespaces.isEmpty()) {
      throw new IllegalArgumentException("a webhook for no namespace would match all of them");
    }
    var byName =
        new LabelSelectorRequirement(
            "kubernetes.io/metadata.name", "In", namespaces.stream().distinct().sorted().toList());
    return of(operation, apiGroup, resources, new LabelSelector(List.of(byName), Map.of()));
  }

  /** Matches calls in the namespaces where this label is {@code enabled}. */
  public static Match inLabelled(
      String operation, String apiGroup, List<String> resources, String label) {
    return of(
        operation, apiGroup, resources, new LabelSelector(List.of(), Map.of(label, Keys.ENABLED)));
  }

  /** Adds a CEL condition. */
  public Match when(String name, String expression) {
    return new Match(rule, namespaceSelector, with(conditions, name, expression), annotations);
  }

  /** Adds an annotation to the webhook configuration, in the same write as the match itself. */
  public Match annotated(String key, String value) {
    return new Match(rule, namespaceSelector, conditions, with(annotations, key, value));
  }

  /** Skips namespaces where this label is {@code disabled}, even while the operator is down. */
  public Match unlessDisabledBy(String label) {
    var notDisabled = new LabelSelectorRequirement(label, "NotIn", List.of("disabled"));
    LabelSelector narrowed = namespaceSelector.edit().addToMatchExpressions(notDisabled).build();
    return new Match(rule, narrowed, conditions, annotations);
  }

  private static Match of(
      String operation, String apiGroup, List<String> resources, LabelSelector namespaces) {
    RuleWithOperations rule =
        new RuleWithOperationsBuilder()
            .withOperations(operation)
            .withApiGroups(apiGroup)
            .withApiVersions("v1")
            .withResources(resources)
            .withScope("Namespaced")
            .build();
    return new Match(rule, namespaces, Map.of(), Map.of());
  }

  private static Map<String, String> with(Map<String, String> map, String key, String value) {
    Map<String, String> more = new TreeMap<>(map);
    more.put(key, value);
    return more;
  }
}
