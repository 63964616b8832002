package io.zonestack.topology;

import java.util.List;

/** The node labels that may be copied onto pods: whole keys, or prefixes that end in a star. */
public record AllowedLabels(List<String> patterns) {
  public static final AllowedLabels ALL = new AllowedLabels(List.of("*"));

  public AllowedLabels {
    patterns = List.copyOf(patterns);
  }

  public boolean permits(String key) {
    return patterns.contains(key)
        || patterns.stream()
            .filter(pattern -> pattern.endsWith("*"))
            .anyMatch(pattern -> key.startsWith(pattern.substring(0, pattern.length() - 1)));
  }

  /** The message that refuses these keys. */
  public String refusal(List<String> keys) {
    return "the node label %s may not be copied; use one of %s, or ask for it in the operator's --allowed-node-labels"
        .formatted(String.join(", ", keys), String.join(", ", patterns));
  }
}
