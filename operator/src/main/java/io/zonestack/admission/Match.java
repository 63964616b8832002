package io.zonestack.admission;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperations;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.RuleWithOperationsBuilder;
import io.zonestack.api.Keys;
import io.zonestack.kube.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The calls that a webhook takes: one operation on {@code v1} resources of an API group, in some
 * namespaces, for which every CEL condition holds.
 *
 * @param conditions CEL expressions by name, sorted by name
 */
public record Match(
    RuleWithOperations rule,
    LabelSelector namespaceSelector,
    Map<String, String> conditions,
    LabelSelector objectSelector) {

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

  /** Matches calls in every namespace that the operator serves. */
  public static Match inScope(
      String operation, String apiGroup, List<String> resources, Scope scope) {
    return scope.isClusterWide()
        ? of(operation, apiGroup, resources, new LabelSelector())
        : inNamespaces(operation, apiGroup, resources, scope.watched());
  }

  /** Adds a CEL condition. */
  public Match when(String name, String expression) {
    Map<String, String> more = new TreeMap<>(conditions);
    more.put(name, expression);
    return new Match(rule, namespaceSelector, more, objectSelector);
  }

  /** Narrows it to objects that have this label, whatever its value. */
  public Match labelled(String label) {
    var exists = new LabelSelectorRequirement(label, "Exists", List.of());
    return new Match(
        rule, namespaceSelector, conditions, new LabelSelector(List.of(exists), Map.of()));
  }

  /** Skips namespaces where this label is {@code disabled}, even while the operator is down. */
  public Match unlessDisabledBy(String label) {
    var notDisabled = new LabelSelectorRequirement(label, "NotIn", List.of("disabled"));
    LabelSelector narrowed = namespaceSelector.edit().addToMatchExpressions(notDisabled).build();
    return new Match(rule, narrowed, conditions, objectSelector);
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
    return new Match(rule, namespaces, Map.of(), new LabelSelector());
  }
}
