package io.zonestack.logql;

import java.util.List;

/**
 * One matcher of a stream selector, such as {@code app="shop"}.
 *
 * @param literal the value as LogQL writes it, with its quotes
 */
public record LabelMatcher(String name, String operator, String literal) {
  /** The operators, in the order of the numbers that Prometheus gives them. */
  public static final List<String> OPERATORS = List.of("=", "!=", "=~", "!~");

  /** Quotes the value, so that it stays text whatever it holds. */
  public static LabelMatcher of(String name, String operator, String value) {
    if (!name.matches("[A-Za-z_][A-Za-z0-9_]*")) {
      throw new IllegalArgumentException("a matcher has no valid label name");
    }
    StringBuilder literal = new StringBuilder("\"");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c < ' ') {
        literal.append("\\x%02x".formatted((int) c));
      } else {
        literal.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return new LabelMatcher(name, operator, literal + "\"");
  }

  /** The text between the quotes, with any escapes still in it. */
  public String rawValue() {
    return literal.substring(1, literal.length() - 1);
  }

  /**
   * The matcher as a pipeline's label filter. There Loki turns some regular expressions into a
   * search for a substring, so that "shop-one|shop-two" would let "shop-one-secret" through.
   * Anchors stop that.
   */
  String asFilter() {
    char quote = literal.charAt(0);
    return operator.endsWith("~")
        ? name + operator + quote + "^(?:" + rawValue() + ")$" + quote
        : toString();
  }

  @Override
  public String toString() {
    return name + operator + literal;
  }
}
