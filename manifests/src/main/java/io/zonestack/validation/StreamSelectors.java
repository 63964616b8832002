package io.zonestack.validation;

import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks LogQL stream selectors. Loki does not start with a bad one, and a bad one in a tenant's
 * limits would reach every zone at once.
 */
public final class StreamSelectors {
  private static final int LONGEST = 2000;
  private static final int MOST_STEPS = 2000;
  private static final String ESCAPE =
      "\\\\(?:[abfnrtv\\\\\"]|x[0-7]\\p{XDigit}|u(?![dD][89a-fA-F])\\p{XDigit}{4})";
  private static final Pattern MATCHER =
      Pattern.compile(
          "\\G[ \t\n]*([a-zA-Z_]\\w*)[ \t\n]*(=~|!~|!=|=)[ \t\n]*(\"(?:[^\"\\\\\\n\\x00]|"
              + ESCAPE
              + ")*+\"|`[^`\\x00]*`)[ \t\n]*(,(?=.)|\\z)",
          Pattern.DOTALL);

  private static final List<String> KEYWORDS =
      List.of(
          ("and bool by decolorize drop group_left group_right ignoring ip json keep label_format"
                  + " label_replace line_format logfmt of offset on or pattern regexp unless unpack"
                  + " unwrap variants without")
              .split(" "));

  private StreamSelectors() {}

  public static void check(@Nullable String selector, Field field) {
    String fault = selector == null ? null : fault(selector.strip());
    if (selector != null && fault != null) {
      field.refuse(selector, fault);
    }
  }

  private static @Nullable String fault(String selector) {
    if (selector.length() > LONGEST) {
      return "is longer than " + LONGEST + " characters; split the rule";
    }
    String malformed = "is not a stream selector; write it like {namespace=\"dev\", app=~`api.*`}";
    if (!selector.startsWith("{") || !selector.endsWith("}")) {
      return malformed;
    }
    Matcher matcher = MATCHER.matcher(selector.substring(1, selector.length() - 1));
    boolean complete = false;
    boolean selective = false;
    while (!complete && matcher.find()) {
      if (KEYWORDS.contains(matcher.group(1).toLowerCase(Locale.ROOT))) {
        return "names the label " + matcher.group(1) + ", which is a keyword of LogQL; use another";
      }
      String operator = matcher.group(2);
      String value = unquote(matcher.group(3));
      try {
        boolean matchesEmpty =
            operator.endsWith("~") ? compile(value).matches("") : value.isEmpty();
        selective |= matchesEmpty == operator.startsWith("!");
      } catch (PatternSyntaxException e) {
        return "has a bad regular expression: " + e.getDescription();
      }
      complete = matcher.group(4).isEmpty();
    }
    if (!complete) {
      return malformed;
    }
    return selective
        ? null
        : "needs a matcher that an empty label does not satisfy, such as app=~\".+\"";
  }

  /**
   * Checks a regular expression in Loki's syntax. Returns its test of a whole text, if it is good.
   */
  public static Optional<Predicate<String>> regex(String expression, Field field) {
    try {
      if (expression.length() > LONGEST) {
        throw new PatternSyntaxException("it is longer than " + LONGEST + " characters");
      }
      // Loki puts the expression into a group, whose end an unclosed \Q would swallow.
      compile("(?:" + expression + ")");
      return Optional.of(compile(expression)::matches);
    } catch (PatternSyntaxException e) {
      field.refuse(expression, "is a bad regular expression: " + e.getDescription());
      return Optional.empty();
    }
  }

  private static com.google.re2j.Pattern compile(String expression) {
    // Nested repeats multiply: RE2/J would compile (a{1000}){1000} into a million copies of a.
    long copies = 1;
    for (Matcher count = Pattern.compile("([0-9]{1,4}),?}").matcher(expression);
        count.find() && copies <= 100_000; ) {
      copies *= Math.max(1, Integer.parseInt(count.group(1)));
    }
    if (copies > 100_000) {
      throw new PatternSyntaxException("its repeat counts are too large");
    }
    var compiled = com.google.re2j.Pattern.compile(expression);
    // RE2/J recurses once for each step of its program, so a long one would overflow the stack.
    if (compiled.programSize() > MOST_STEPS) {
      throw new PatternSyntaxException("it is too complex");
    }
    return compiled;
  }

  /** Resolves the escapes that matter to a regular expression's syntax. */
  private static String unquote(String literal) {
    String inner = literal.substring(1, literal.length() - 1);
    return literal.startsWith("`") ? inner : inner.replaceAll("\\\\([\\\\\"])|\\\\([bu])", "$1$2");
  }
}
