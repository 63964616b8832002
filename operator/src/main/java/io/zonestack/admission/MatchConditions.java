package io.zonestack.admission;

import io.zonestack.kube.Key;
import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Narrows a webhook to named objects, so that an outage of ours blocks no others. */
public final class MatchConditions {
  private MatchConditions() {}

  public static SortedSet<String> namespaces(Collection<Key> objects) {
    return objects.stream().map(Key::namespace).collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * A CEL condition that holds for requests on these objects. Names hold only letters, digits,
   * hyphens and dots; anything else is matched as any character, and so never ends the string.
   *
   * @param suffix a pattern for what follows the name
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
