package io.zonestack.guard.eviction;

import static java.util.stream.Collectors.joining;

import io.zonestack.admission.Match;
import io.zonestack.admission.MatchConditions;
import io.zonestack.admission.Registered;
import io.zonestack.api.Keys;
import io.zonestack.kube.Key;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Says which StatefulSets the eviction webhook covers, both to register it and to check later what
 * was registered.
 *
 * <p>The check does not parse the CEL match condition. An annotation on the webhook configuration
 * lists the covered sets, and that list is believed only if it generates exactly the registered
 * condition. Keep the condition's text as it is: a 0.1.0 replica searches it for names.
 */
public final class EvictionCoverage {
  /** The annotation that lists the covered sets, such as {@code obs/a,obs/b}. */
  static final String ANNOTATION = "zonestack.io/eviction-guarded-sets";

  private EvictionCoverage() {}

  /** Matches the evictions of these sets' pods. */
  static Match match(Collection<Key> sets) {
    return Match.inNamespaces(
            "CREATE", "", List.of("pods/eviction"), MatchConditions.namespaces(sets))
        .unlessDisabledBy(Keys.NAMESPACE_GUARD)
        .when("guarded-pod", condition(sets))
        .annotated(ANNOTATION, sets.stream().map(Key::toString).sorted().collect(joining(",")));
  }

  /**
   * Whether the registered webhook is asked about every pod of the given sets.
   *
   * @param expected the sets to try without the annotation, which 0.1.0 does not write: those that
   *     we would register now
   * @return empty if there is no annotation and the condition is not the expected one
   */
  public static Optional<Boolean> covers(
      Registered webhook,
      Collection<Key> expected,
      Map<String, String> namespaceLabels,
      Collection<Key> sets) {
    if (sets.isEmpty()
        || "disabled".equals(namespaceLabels.get(Keys.NAMESPACE_GUARD))
        || !webhook.namespaces().containsAll(MatchConditions.namespaces(sets))
        || webhook.conditions().size() != 1) {
      return Optional.of(false);
    }
    String annotation = webhook.annotations().get(ANNOTATION);
    Collection<Key> listed = annotation == null ? expected : parse(annotation);
    if (webhook.conditions().contains(condition(listed))) {
      return Optional.of(listed.containsAll(sets));
    }
    return annotation == null ? Optional.empty() : Optional.of(false);
  }

  private static String condition(Collection<Key> sets) {
    return MatchConditions.condition(sets, "-[0-9]+");
  }

  private static List<Key> parse(String annotation) {
    return Arrays.stream(annotation.split(","))
        .map(set -> set.split("/", 2))
        .filter(parts -> parts.length == 2)
        .map(parts -> new Key(parts[0], parts[1]))
        .toList();
  }
}
