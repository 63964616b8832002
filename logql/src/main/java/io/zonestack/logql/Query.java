package io.zonestack.logql;

import static java.util.stream.Collectors.joining;

import io.zonestack.logql.Lexer.Kind;
import io.zonestack.logql.Lexer.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A LogQL query whose stream selectors have been found. Braces occur nowhere else. */
public final class Query {
  /** Loki refuses a query of this length or more. */
  private static final int MAX_LENGTH = 128 << 10;

  private static final Token END = new Token(Kind.SYMBOL, "");

  /** The tokens that start a pipeline stage. */
  private static final Set<String> STAGE = Set.of("|", "!=", "!~", "!>");

  /** A selector, and the index of its closing brace. */
  private record Selector(List<LabelMatcher> matchers, int close) {}

  private final List<Token> tokens;
  private final List<Selector> selectors = new ArrayList<>();

  /** Throws {@link BadQueryException} unless every token and every selector can be read. */
  public Query(String text) {
    checkLength(text);
    tokens = Lexer.tokens(text);
    int at = 0;
    while (at < tokens.size()) {
      if (is(at, "}")) {
        throw new BadQueryException("a } has no {");
      }
      at = (is(at, "{") ? readSelector(at) : at) + 1;
    }
  }

  /** The matchers of each selector. */
  public List<List<LabelMatcher>> selectors() {
    return selectors.stream().map(Selector::matchers).toList();
  }

  /** Whether it is a log query, which starts with its selector, and not a metric query. */
  public boolean returnsLines() {
    int at = after(-1);
    while (is(at, "(")) {
      at = after(at);
    }
    return is(at, "{");
  }

  /**
   * The query, able to read only the scope. The caller's own matchers stay, because Loki requires
   * all matchers to hold. A selector cannot say "or", so such a scope becomes the first stage of
   * each pipeline.
   */
  public String confinedTo(Scope scope) {
    Map<Integer, String> insertions = new HashMap<>();
    String added =
        scope.any()
            ? scope.matchers().stream()
                .map(LabelMatcher::asFilter)
                .collect(joining(" or ", " | ", " "))
            : scope.matchers().stream().map(LabelMatcher::toString).collect(joining(", "));
    String afterComma = ", " + added;
    for (Selector selector : selectors) {
      if (scope.any()) {
        insertions.put(pipelineStart(selector), added);
      } else if (!added.isEmpty()) {
        insertions.put(selector.close(), selector.matchers().isEmpty() ? added : afterComma);
      }
    }
    StringBuilder confined = new StringBuilder();
    for (int at = 0; at <= tokens.size(); at++) {
      checkLength(confined.append(insertions.getOrDefault(at, "")).append(token(at).text()));
    }
    return confined.toString();
  }

  /** Reads the selector that opens at an index, and returns the index of its closing brace. */
  private int readSelector(int open) {
    List<LabelMatcher> matchers = new ArrayList<>();
    int at = after(open);
    while (!is(at, "}")) {
      int name = matchers.isEmpty() ? at : after(at);
      int operator = after(name);
      int value = after(operator);
      if (!(matchers.isEmpty() || is(at, ","))
          || token(name).kind() != Kind.WORD
          || !LabelMatcher.OPERATORS.contains(token(operator).text())
          || token(value).kind() != Kind.STRING) {
        throw new BadQueryException(
            "a stream selector must look like {name=\"value\", other=~\"a|b\"}");
      }
      matchers.add(
          new LabelMatcher(token(name).text(), token(operator).text(), token(value).text()));
      at = after(value);
    }
    selectors.add(new Selector(matchers, at));
    return at;
  }

  /** The index of the token before which a selector's first pipeline stage goes. */
  private int pipelineStart(Selector selector) {
    int next = after(selector.close());
    if (token(next).kind() == Kind.RANGE) {
      // In {a="b"}[5m] offset 1h | json, the pipeline follows the range.
      int later = after(next);
      if (token(later).text().equalsIgnoreCase("offset")) {
        later = after(is(after(later), "-") ? after(later) : later);
        later = after(later);
      }
      return STAGE.contains(token(later).text()) ? later : next;
    }
    // Anything else could continue our filter, as `or app="shop"` would.
    if (next < tokens.size() && !is(next, ")") && !STAGE.contains(token(next).text())) {
      throw new BadQueryException("only a pipeline or a range may follow a stream selector");
    }
    return next;
  }

  /** The index of the next token that is not a space. */
  private int after(int at) {
    return token(at + 1).kind() == Kind.SPACE ? at + 2 : at + 1;
  }

  private Token token(int at) {
    return at < tokens.size() ? tokens.get(at) : END;
  }

  private boolean is(int at, String symbol) {
    return token(at).text().equals(symbol);
  }

  private static void checkLength(CharSequence text) {
    if (text.length() >= MAX_LENGTH) {
      throw new BadQueryException(
          "with the matchers of your access, a query must be under 128 KiB; shorten it, or name fewer namespaces");
    }
  }
}
