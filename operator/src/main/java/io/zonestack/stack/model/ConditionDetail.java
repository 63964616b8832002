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
            .map(item -> abbreviate(item.toString(), MAX_ITEM_LENGTH))
            .collect(Collectors.joining("; "));
    int more = items.size() - MAX_ITEMS;
    return new ConditionDetail(reason, more > 0 ? listed + "; and " + more + " more" : listed);
  }

  /** Cuts a text that is longer than the limit, and shows that by three dots. */
  public static String abbreviate(String text, int limit) {
    return text.length() > limit ? text.substring(0, limit) + "..." : text;
  }
}
