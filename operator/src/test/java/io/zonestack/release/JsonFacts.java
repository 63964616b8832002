package io.zonestack.release;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Describes JSON as lines such as {@code .pods[].name string} and {@code .version = 1}. A document
 * that has gained a key still has all of its old lines.
 */
final class JsonFacts {
  private JsonFacts() {}

  /**
   * Returns the type at each path, and also the value at each path that {@code withValue} takes.
   */
  static Set<String> of(String path, JsonNode node, Predicate<String> withValue) {
    Set<String> facts = new TreeSet<>();
    facts.add(path + " " + node.getNodeType().name().toLowerCase(Locale.ROOT));
    if (node.isArray()) {
      node.forEach(item -> facts.addAll(of(path + "[]", item, withValue)));
    } else if (node.isObject()) {
      node.forEachEntry((key, value) -> facts.addAll(of(path + "." + key, value, withValue)));
    } else if (withValue.test(path)) {
      facts.add(path + " = " + node);
    }
    return facts;
  }
}
