package io.zonestack.admission;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.zonestack.kube.Key;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Builds CEL match conditions that narrow a webhook to named objects, so that an operator outage
 * blocks no others.
 */
public final class MatchConditions {
  /**
   * The API server compiles the pattern for each request, and refuses one of 100,000 characters.
   */
  private static final int MAX_LENGTH = 20_000;

  private MatchConditions() {}

  public static SortedSet<String> namespaces(Collection<Key> objects) {
    return objects.stream().map(Key::namespace).collect(toCollection(TreeSet::new));
  }

  /**
   * Returns a condition that holds for requests on these objects. If their names are too many, it
   * holds for every object of the namespaces that have the most, and at worst for every object.
   *
   * @param suffix a regular expression for what follows the name
   */
  public static String condition(Collection<Key> objects, String suffix) {
    Map<String, String> byNamespace =
        objects.stream()
            .sorted(Comparator.comparing(MatchConditions::pattern))
            .collect(
                Collectors.groupingBy(
                    Key::namespace,
                    TreeMap::new,
                    Collectors.mapping(MatchConditions::pattern, joining("|"))));
    long length = byNamespace.values().stream().mapToLong(names -> names.length() + 1).sum();
    List<Map.Entry<String, String>> largestFirst =
        byNamespace.entrySet().stream()
            .sorted(Comparator.comparing(entry -> -entry.getValue().length()))
            .toList();
    for (int i = 0; i < largestFirst.size() && length > MAX_LENGTH; i++) {
      String whole = pattern(new Key(largestFirst.get(i).getKey(), "")) + ".*";
      length += whole.length() - largestFirst.get(i).setValue(whole).length();
    }
    String names = length > MAX_LENGTH ? ".*" : String.join("|", byNamespace.values());
    return "(request.namespace + '/' + request.name).matches('^(" + names + ")" + suffix + "$')";
  }

  /** A character that no valid name has becomes a dot, so none can break out of the CEL string. */
  private static String pattern(Key key) {
    return key.toString().replaceAll("[^a-z0-9/.-]", "_").replace(".", "[.]").replace('_', '.');
  }
}
