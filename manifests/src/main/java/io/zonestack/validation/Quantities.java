package io.zonestack.validation;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each Kubernetes quantity one spelling, so that changing 2000m to 2 restarts nothing. */
public final class Quantities {
  /** fabric8 also takes negative amounts, and exponents so large that it would never finish. */
  private static final Pattern FORM =
      Pattern.compile(
          "\\+?([0-9]{1,19}(?:\\.[0-9]{0,19})?|\\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?");

  private static final List<String> DECIMAL = List.of("m", "", "k", "M", "G", "T", "P", "E");
  private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");

  private Quantities() {}

  /** The value, rounded up to thousandths as Kubernetes does, or null if this is no quantity. */
  public static @Nullable BigDecimal parse(String text) {
    if (!FORM.matcher(text).matches()) {
      return null;
    }
    // fabric8 rounds its multipliers to 16 digits, which is exact up to Pi but not for Ei.
    BigDecimal value =
        new Quantity(text.replace("Ei", "Pi"))
            .getNumericalAmount()
            .multiply(BigDecimal.valueOf(text.endsWith("Ei") ? 1024 : 1));
    boolean fits = value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0;
    return fits ? value.setScale(3, RoundingMode.UP) : null;
  }

  /** The value of a quantity that is known to be well formed. */
  public static BigDecimal value(String text) {
    return requireNonNull(parse(text), text);
  }

  /** Returns the shorter of the decimal and the binary spelling. The API server changes neither. */
  public static String format(BigDecimal value) {
    if (value.signum() == 0) {
      return "0";
    }
    String decimal = shorten(value.movePointRight(3).toBigInteger(), 1000, DECIMAL);
    if (decimal.endsWith("m")) {
      return decimal;
    }
    String binary = shorten(value.toBigInteger(), 1024, BINARY);
    return binary.endsWith("i") && binary.length() <= decimal.length() + 1 ? binary : decimal;
  }

  private static String shorten(BigInteger amount, int base, List<String> suffixes) {
    BigInteger step = BigInteger.valueOf(base);
    BigInteger rest = amount;
    int index = 0;
    while (index < suffixes.size() - 1 && rest.mod(step).signum() == 0) {
      rest = rest.divide(step);
      index++;
    }
    return rest + suffixes.get(index);
  }
}
