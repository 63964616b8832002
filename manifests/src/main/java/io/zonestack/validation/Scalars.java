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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads single values for the {@link Binder}, and words what is wrong with them. */
final class Scalars {
  private static final Set<Class<?>> TYPES =
      Set.of(
          String.class,
          Boolean.class,
          Integer.class,
          Long.class,
          IntOrString.class,
          Quantity.class);

  private Scalars() {}

  static boolean isScalar(Class<?> type) {
    return type.isEnum() || TYPES.contains(type);
  }

  /** Returns the value, or null after reporting a problem. A quantity is its canonical text. */
  static @Nullable Object read(Field field, Class<?> type) {
    JsonNode node = field.value();
    if (type == IntOrString.class) {
      return read(field, node.isNumber() ? Integer.class : String.class);
    } else if (type == Quantity.class) {
      return quantity(field);
    } else if (type == Boolean.class) {
      return expect(field, JsonNode::isBoolean, "true or false") ? node.booleanValue() : null;
    } else if (type == Integer.class) {
      return isIntegerWithin(field, Integer.MIN_VALUE, Integer.MAX_VALUE) ? node.intValue() : null;
    } else if (type == Long.class) {
      return isIntegerWithin(field, Long.MIN_VALUE, Long.MAX_VALUE) ? node.longValue() : null;
    } else if (!expect(field, JsonNode::isTextual, "text")) {
      return null;
    }
    Object value = type.isEnum() ? constants(type).get(field.text()) : field.text();
    if (value == null) {
      field.refuse(field.text(), "is not supported" + choices(type));
    }
    return value;
  }

  static boolean isIntegerWithin(Field field, long min, long max) {
    if (!expect(field, JsonNode::canConvertToExactIntegral, "a whole number")) {
      return false;
    }
    JsonNode node = field.value();
    boolean within = node.canConvertToLong() && node.longValue() >= min && node.longValue() <= max;
    if (!within) {
      field.problem("is " + field.text() + ", but must be from " + min + " to " + max);
    }
    return within;
  }

  /** Returns whether the field's value has a shape, and reports what was expected if not. */
  static boolean expect(Field field, Predicate<JsonNode> shape, String expected) {
    JsonNode node = field.value();
    if (shape.test(node)) {
      return true;
    }
    String fix = "";
    if (expected.equals("text") && (node.isNumber() || node.isBoolean())) {
      fix = "; put it in quotes";
    } else if (node.isTextual() && node.textValue().matches("[-+]?[0-9]{1,19}|true|false")) {
      fix = "; write it without quotes or leading zeros";
    }
    field.problem("must be " + expected + ", but is " + describe(node) + fix);
    return false;
  }

  /** An enum's constants by their names in a spec. */
  static Map<String, Object> constants(Class<?> type) {
    Map<String, Object> constants = new LinkedHashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(Trees.mapper().valueToTree(constant).asText(), constant);
    }
    return constants;
  }

  /** The end of a message that lists an enum's constants. It is empty for any other type. */
  static String choices(Class<?> type) {
    return type.isEnum() ? "; use one of " + String.join(", ", constants(type).keySet()) : "";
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

  private static @Nullable String quantity(Field field) {
    if (!expect(field, node -> node.isTextual() || node.isNumber(), "a quantity")) {
      return null;
    }
    BigDecimal value = Quantities.parse(field.text());
    if (value == null) {
      field.refuse(field.text(), "is not a quantity; write it like 500m, 2 or 10Gi");
      return null;
    }
    return Quantities.format(value);
  }
}
