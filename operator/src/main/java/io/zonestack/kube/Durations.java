package io.zonestack.kube;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Go writes them, such as {@code 1h30m}. */
public final class Durations {
  private static final Pattern TERM =
      Pattern.compile("([0-9]{1,12}(?:\\.[0-9]{0,9})?|\\.[0-9]{1,9})(ns|us|µs|ms|s|m|h)");
  private static final Map<String, Long> NANOS =
      Map.of(
          "ns",
          1L,
          "us",
          1_000L,
          "µs",
          1_000L,
          "ms",
          1_000_000L,
          "s",
          1_000_000_000L,
          "m",
          60_000_000_000L,
          "h",
          3_600_000_000_000L);

  private Durations() {}

  public static Optional<Duration> parse(String text) {
    if (text.equals("0")) {
      return Optional.of(Duration.ZERO);
    }
    BigDecimal nanos = BigDecimal.ZERO;
    Matcher term = TERM.matcher(text);
    int at = 0;
    while (term.region(at, text.length()).lookingAt()) {
      nanos =
          nanos.add(
              new BigDecimal(term.group(1))
                  .multiply(BigDecimal.valueOf(requireNonNull(NANOS.get(term.group(2))))));
      at = term.end();
    }
    boolean valid = at > 0 && at == text.length() && nanos.toBigInteger().bitLength() < Long.SIZE;
    return valid ? Optional.of(Duration.ofNanos(nanos.longValue())) : Optional.empty();
  }

  /** Rounds up to a second, so that whoever waits this long has waited enough. */
  public static String format(Duration duration) {
    Duration whole = duration.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
    return whole.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }
}
