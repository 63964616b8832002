package io.zonestack.logql;

import java.util.ArrayList;
import java.util.List;

/**
 * Splits LogQL into as many kinds of token as it takes to find the stream selectors. Comments
 * become spaces, so Loki never sees one, and cannot disagree with us about where it ends.
 */
final class Lexer {
  enum Kind {
    SPACE,
    WORD,
    STRING,
    RANGE,
    SYMBOL
  }

  record Token(Kind kind, String text) {}

  private static final String SYMBOLS = "{}(),=!~|<>+-*/%^";

  private final String query;
  private int at;

  private Lexer(String query) {
    this.query = query;
  }

  static List<Token> tokens(String query) {
    Lexer lexer = new Lexer(query);
    List<Token> tokens = new ArrayList<>();
    while (lexer.at < query.length()) {
      tokens.add(lexer.next());
    }
    return tokens;
  }

  private Token next() {
    int start = at;
    if (skipSpace()) {
      return new Token(Kind.SPACE, " ");
    }
    Kind kind = scan();
    return new Token(kind, query.substring(start, at));
  }

  /** Passes white space and comments, and says whether there were any. */
  private boolean skipSpace() {
    int start = at;
    while (at < query.length()) {
      if (" \t\r\n".indexOf(query.charAt(at)) >= 0) {
        at++;
      } else if (query.startsWith("#", at) || query.startsWith("//", at)) {
        int end = query.indexOf('\n', at);
        at = end < 0 ? query.length() : end;
      } else if (query.startsWith("/*", at)) {
        at += 2;
        skipPast("*/", "a comment");
      } else {
        break;
      }
    }
    return at > start;
  }

  private Kind scan() {
    char first = query.charAt(at++);
    if (first == '"') {
      skipQuoted();
      return Kind.STRING;
    }
    if (first == '`') {
      skipPast("`", "a string");
      return Kind.STRING;
    }
    if (first == '[') {
      // Loki reads to the next ] without looking for quotes or comments, so none may be there.
      skipWord();
      if (!query.startsWith("]", at)) {
        throw new BadQueryException("a range must be a duration in brackets, such as [5m]");
      }
      at++;
      return Kind.RANGE;
    }
    if (isWord(first)) {
      skipWord();
      return Kind.WORD;
    }
    if (SYMBOLS.indexOf(first) < 0) {
      throw new BadQueryException(
          "character " + at + " of the query is not LogQL; quote text with \" or `");
    }
    if ((first == '=' || first == '!')
        && at < query.length()
        && "=~>".indexOf(query.charAt(at)) >= 0) {
      at++;
    }
    return Kind.SYMBOL;
  }

  private void skipWord() {
    while (at < query.length() && isWord(query.charAt(at))) {
      at++;
    }
  }

  private static boolean isWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.';
  }

  private void skipPast(String end, String what) {
    int found = query.indexOf(end, at);
    if (found < 0) {
      throw new BadQueryException(what + " is not closed; end it with " + end);
    }
    at = found + end.length();
  }

  private void skipQuoted() {
    boolean escaped = false;
    while (at < query.length() && query.charAt(at) != '\n') {
      char c = query.charAt(at++);
      if (c == '"' && !escaped) {
        return;
      }
      escaped = c == '\\' && !escaped;
    }
    throw new BadQueryException("a string is not closed; end it with \" on the same line");
  }
}
