package io.zonestack.plan;

import java.util.regex.Pattern;

/**
 * Puts users' text into messages.
 *
 * @deprecated This is a helper of zonestack's own messages, and was public by accident.
 */
@Deprecated
public final class Text {
  private static final int LONGEST = 80;

  /** Any separator but a space, and control, format and lone surrogate characters. */
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}\\p{Cs}&&[^ ]]");

  private Text() {}

  /** The text in quotes, on one line, and cut if it is long. */
  public static String quote(String text) {
    String cut = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
    return '"' + oneLine(cut).replace("\"", "\\\"") + '"';
  }

  /** Escapes line breaks and invisible characters. */
  static String oneLine(String text) {
    return INVISIBLE
        .matcher(text.replace("\n", "\\n"))
        .replaceAll(c -> "\\\\u%04x".formatted(c.group().codePointAt(0)));
  }
}
