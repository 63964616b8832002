package io.zonestack.validation;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads and writes durations such as {@code 1h30m}. fabric8's parser will not do: it reads {@code
 * 1.5h} as five hours.
 */
public final class Durations {
  private static final Pattern TERM =
      Pattern.compile("\\G([0-9]{1,12}(?:\\.[0-9]{0,9})?|\\.[0-9]{1,9})(ns|us|µs|ms|s|m|h|d)");

  private Durations() {}

  /** Reads a duration as Go does, but without a sign. Go has no unit for days. */
  public static Optional<Duration> parse(String text) {
    return text.contains("d") ? Optional.empty() : parseWithDays(text);
  }

  /** Reads a duration that may count days, as Loki's limits may. */
  public static Optional<Duration> parseWithDays(String text) {
    BigDecimal nanos = BigDecimal.ZERO;
    int end = 0;
    for (Matcher term = TERM.matcher(text); term.find(); end = term.end()) {
      long unit = unit(term.group(2)).getDuration().toNanos();
      nanos = nanos.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(unit)));
    }
    boolean complete = (end > 0 && end == text.length()) || text.equals("0");
    return complete && nanos.toBigInteger().bitLength() < Long.SIZE
        ? Optional.of(Duration.ofNanos(nanos.longValue()))
        : Optional.empty();
  }

  /** Rounds up to a second, so that a client that waits this long has waited enough. */
  public static String format(Duration duration) {
    Duration whole = duration.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
    return whole.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }

  private static ChronoUnit unit(String suffix) {
    return switch (suffix) {
      case "d" -> ChronoUnit.DAYS;
      case "h" -> ChronoUnit.HOURS;
      case "m" -> ChronoUnit.MINUTES;
      case "s" -> ChronoUnit.SECONDS;
      case "ms" -> ChronoUnit.MILLIS;
      case "ns" -> ChronoUnit.NANOS;
      default -> ChronoUnit.MICROS;
    };
  }
}
