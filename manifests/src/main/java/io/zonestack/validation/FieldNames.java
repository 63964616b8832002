package io.zonestack.validation;

import io.zonestack.plan.Text;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Names fields in messages, and suggests corrections for misspelt names. */
public final class FieldNames {
  private static final int LONGEST = 80;

  private FieldNames() {}

  /** The path of a field or of a map's entry, such as {@code a.b} or {@code a["b/c"]}. */
  public static String child(String path, String key) {
    boolean plain =
        !key.isEmpty()
            && key.length() <= LONGEST
            && key.chars()
                .allMatch(c -> c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '_'));
    if (!plain) {
      return path + "[" + Text.quote(key) + "]";
    }
    return path.isEmpty() ? key : path + "." + key;
  }

  /** Suggests the closest of the choices, or else lists them. */
  public static String suggest(String given, Collection<String> choices) {
    String lower = given.toLowerCase(Locale.ROOT);
    String best = null;
    int least = Math.max(2, given.length() / 3) + 1;
    for (String choice : given.length() > LONGEST ? List.<String>of() : choices) {
      int distance = distance(lower, choice.toLowerCase(Locale.ROOT));
      if (distance < least) {
        least = distance;
        best = choice;
      }
    }
    return best != null
        ? "did you mean " + Text.quote(best) + "?"
        : "use one of " + String.join(", ", choices);
  }

  /** The Levenshtein distance. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
