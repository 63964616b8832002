package io.zonestack.admission;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.zonestack.kube.Key;
import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Builds CEL match conditions that narrow a webhook to named objects, so that an operator outage
 * blocks no others.
 */
public final class MatchConditions {
  private MatchConditions() {}

  public static SortedSet<String> namespaces(Collection<Key> objects) {
    return objects.stream().map(Key::namespace).collect(toCollection(TreeSet::new));
  }

  /**
   * Returns a condition that holds for requests on these objects.
   *
   * @param suffix a regular expression for what follows the name
   */
  public static String condition(Collection<Key> objects, String suffix) {
    String names = objects.stream().map(MatchConditions::pattern).sorted().collect(joining("|"));
    return "(request.namespace + '/' + request.name).matches('^(" + names + ")" + suffix + "$')";
  }

  /** A character that no valid name has becomes a dot, so none can break out of the CEL string. */
  private static String pattern(Key key) {
    return key.toString().replaceAll("[^a-z0-9/.-]", "_").replace(".", "[.]").replace('_', '.');
  }
}
