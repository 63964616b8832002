package io.zonestack.stack.model;

import java.util.List;
import java.util.stream.Collectors;

/** The reason and the message of a condition. */
public record ConditionDetail(String reason, String message) {
  private static final int MAX_ITEMS = 20;
  private static final int MAX_ITEM_LENGTH = 1000;

  /** Joins items into one message, leaving out what would make it too long. */
  public static ConditionDetail listing(String reason, List<?> items) {
    String listed =
        items.stream()
            .limit(MAX_ITEMS)
            .map(String::valueOf)
            .map(
                item ->
                    item.length() > MAX_ITEM_LENGTH
                        ? item.substring(0, MAX_ITEM_LENGTH) + "..."
                        : item)
            .collect(Collectors.joining("; "));
    return new ConditionDetail(
        reason,
        items.size() > MAX_ITEMS
            ? listed + "; and " + (items.size() - MAX_ITEMS) + " more"
            : listed);
  }
}
