package io.zonestack.guard.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many pods of one zone may be down: a count, or a percentage of the zone. */
public record Budget(int amount, boolean percent) {
  public static final Budget ONE = new Budget(1, false);

  private static final Pattern FORM = Pattern.compile("0*([1-9][0-9]{0,8})(%?)");

  /** Reads {@code N} or {@code N%}; empty for anything else, zero and over 100% included. */
  public static Optional<Budget> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    var budget = new Budget(Integer.parseInt(parts.group(1)), !parts.group(2).isEmpty());
    return budget.percent && budget.amount > 100 ? Optional.empty() : Optional.of(budget);
  }

  /** The limit in a zone of this many pods: rounded down, and at least one. */
  public int of(int pods) {
    return percent ? (int) Math.max(1, (long) pods * amount / 100) : amount;
  }
}
