package io.zonestack.admission;

import io.zonestack.kube.Key;
import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Builds CEL match conditions that narrow a webhook to named objects, so that an operator outage
 * blocks no others.
 */
public final class MatchConditions {
  private MatchConditions() {}

  public static SortedSet<String> namespaces(Collection<Key> objects) {
    return objects.stream().map(Key::namespace).collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * A condition that holds for requests on these objects. Any character that a valid name cannot
   * have becomes a regular expression's dot, so no name can break out of the CEL string.
   *
   * @param suffix a regular expression for what follows the name
   */
  public static String condition(Collection<Key> objects, String suffix) {
    String names =
        objects.stream()
            .map(
                key ->
                    key.toString()
                        .replaceAll("[^a-z0-9/.-]", "_")
                        .replace(".", "[.]")
                        .replace('_', '.'))
            .sorted()
            .collect(Collectors.joining("|"));
    return "(request.namespace + '/' + request.name).matches('^(" + names + ")" + suffix + "$')";
  }
}
