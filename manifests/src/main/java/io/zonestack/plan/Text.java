package io.zonestack.plan;

/**
 * Puts users' text into messages.
 *
 * @deprecated This is a helper of zonestack's own messages, and was public by accident.
 */
@Deprecated
public final class Text {
  private static final int LONGEST = 80;

  private Text() {}

  /** The text in quotes, on one line, and cut if it is long. */
  public static String quote(String text) {
    String cut = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    return '"' + oneLine(cut).replace("\"", "\\\"") + '"';
  }

  /** Escapes line breaks and invisible characters. */
  static String oneLine(String text) {
    StringBuilder line = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              int type = Character.getType(c);
              if (c == '\n') {
                line.append("\\n");
              } else if (c != ' '
                  && (Character.isSpaceChar(c)
                      || type == Character.CONTROL
                      || type == Character.FORMAT
                      || type == Character.SURROGATE)) {
                line.append("\\u%04x".formatted(c));
              } else {
                line.appendCodePoint(c);
              }
            });
    return line.toString();
  }
}
