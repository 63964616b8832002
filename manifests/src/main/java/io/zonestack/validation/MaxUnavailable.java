package io.zonestack.validation;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many pods of one zone may be down: a count, or a percentage of the zone. */
public record MaxUnavailable(int amount, boolean percent) {
  public static final MaxUnavailable ONE = new MaxUnavailable(1, false);

  private static final Pattern FORM = Pattern.compile("0*([1-9][0-9]{0,8})(%?)");

  /** Reads {@code N} or {@code N%}. Anything else is empty, as are zero and more than 100%. */
  public static Optional<MaxUnavailable> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    var limit = new MaxUnavailable(Integer.parseInt(parts.group(1)), !parts.group(2).isEmpty());
    return limit.percent && limit.amount > 100 ? Optional.empty() : Optional.of(limit);
  }

  /** The limit in a zone of this many pods. A percentage is rounded down, but never to zero. */
  public int of(int pods) {
    return percent ? (int) Math.max(1, (long) pods * amount / 100) : amount;
  }
}
