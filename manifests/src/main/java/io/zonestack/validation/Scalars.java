package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.zonestack.plan.Text;
import io.zonestack.plan.Trees;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads single values for the {@link Binder}, and words what is wrong with them. */
record Scalars(Findings findings) {
  private static final Set<Class<?>> TYPES =
      Set.of(
          String.class,
          Boolean.class,
          Integer.class,
          Long.class,
          IntOrString.class,
          Quantity.class);

  static boolean isScalar(Class<?> type) {
    return type.isEnum() || TYPES.contains(type);
  }

  /** Returns the value, or null after reporting a problem. A quantity is its canonical text. */
  @Nullable Object read(JsonNode node, Class<?> type, String path) {
    if (type == IntOrString.class) {
      return read(node, node.isNumber() ? Integer.class : String.class, path);
    } else if (type == Quantity.class) {
      return quantity(node, path);
    } else if (type == Boolean.class) {
      return expect(node.isBoolean(), node, "true or false", path) ? node.booleanValue() : null;
    } else if (type == Integer.class) {
      return isIntegerWithin(node, Integer.MIN_VALUE, Integer.MAX_VALUE, path)
          ? node.intValue()
          : null;
    } else if (type == Long.class) {
      return isIntegerWithin(node, Long.MIN_VALUE, Long.MAX_VALUE, path) ? node.longValue() : null;
    } else if (!expect(node.isTextual(), node, "text", path)) {
      return null;
    }
    Object value = type.isEnum() ? constants(type).get(node.textValue()) : node.textValue();
    if (value == null) {
      findings.problem(path, Text.quote(node.textValue()) + " is not supported" + choices(type));
    }
    return value;
  }

  boolean isIntegerWithin(JsonNode node, long min, long max, String path) {
    if (!expect(
        node.isNumber() && node.canConvertToExactIntegral(), node, "a whole number", path)) {
      return false;
    }
    boolean within = node.canConvertToLong() && node.longValue() >= min && node.longValue() <= max;
    if (!within) {
      findings.problem(path, "is " + node.asText() + ", but must be from " + min + " to " + max);
    }
    return within;
  }

  /** Returns {@code matches}, and reports what was expected if it is false. */
  boolean expect(boolean matches, JsonNode node, String expected, String path) {
    if (!matches) {
      String fix = "";
      if (expected.equals("text") && (node.isNumber() || node.isBoolean())) {
        fix = "; put it in quotes";
      } else if (node.isTextual() && node.textValue().matches("[-+]?[0-9]{1,19}|true|false")) {
        fix = "; write it without quotes or leading zeros";
      }
      findings.problem(path, "must be " + expected + ", but is " + describe(node) + fix);
    }
    return matches;
  }

  /** An enum's constants by their names in a spec. */
  static Map<String, Object> constants(Class<?> type) {
    Map<String, Object> constants = new LinkedHashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(Trees.mapper().valueToTree(constant).asText(), constant);
    }
    return constants;
  }

  /** The end of a message that lists an enum's constants. */
  static String choices(Class<?> type) {
    return "; use one of " + String.join(", ", constants(type).keySet());
  }

  private static String describe(JsonNode node) {
    return switch (node.getNodeType()) {
      case ARRAY -> "a list";
      case OBJECT -> "a mapping";
      case STRING -> "the text " + Text.quote(node.textValue());
      case NUMBER -> "the number " + node.asText();
      case BOOLEAN ->
          node.booleanValue()
              ? "the boolean true (as are yes and on)"
              : "the boolean false (as are no and off)";
      default -> "empty";
    };
  }

  private @Nullable String quantity(JsonNode node, String path) {
    if (!expect(node.isTextual() || node.isNumber(), node, "a quantity", path)) {
      return null;
    }
    BigDecimal value = Quantities.parse(node.asText());
    if (value == null) {
      findings.problem(
          path, Text.quote(node.asText()) + " is not a quantity; write it like 500m, 2 or 10Gi");
      return null;
    }
    return Quantities.format(value);
  }
}
