package io.zonestack.cli.inspect;

import io.zonestack.validation.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a report for a terminal of 80 columns: tables, and labelled paragraphs. */
public final class TerminalText {
  private static final int WIDTH = 80;
  private static final int LABEL_WIDTH = 11;

  private final StringBuilder text = new StringBuilder();
  private final List<List<String>> rows = new ArrayList<>();

  /** Puts text on one line, and removes the control characters that a terminal would act on. */
  static String line(String raw) {
    return raw.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ").strip();
  }

  /** A duration to the second, such as 1m30s. */
  static String duration(Duration duration) {
    return Durations.format(Duration.ofSeconds(duration.toSeconds()));
  }

  /** Adds a row to the table that the next {@link #gap()} ends. */
  public TerminalText row(@Nullable Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> cell == null ? "-" : line(cell.toString())).toList());
    return this;
  }

  /** Adds a wrapped paragraph after its label, unless there is nothing to say. */
  public TerminalText field(String label, @Nullable String value) {
    if (value != null && !value.isBlank()) {
      wrap(pad(label, LABEL_WIDTH - 2), line(value));
    }
    return this;
  }

  /** Ends a table or a run of paragraphs. */
  public TerminalText gap() {
    int columns = rows.isEmpty() ? 0 : rows.get(0).size();
    int[] widths = new int[columns];
    rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
    for (List<String> row : rows) {
      StringBuilder start = new StringBuilder();
      for (int i = 0; i < columns - 1; i++) {
        start.append(pad(row.get(i), widths[i]));
      }
      wrap(start.toString(), row.get(columns - 1));
    }
    rows.clear();
    if (!text.isEmpty() && text.lastIndexOf("\n\n") != text.length() - 2) {
      text.append('\n');
    }
    return this;
  }

  private void wrap(String start, String words) {
    StringBuilder current = new StringBuilder(start);
    for (String word : words.split(" +")) {
      if (current.length() > start.length() && current.length() + word.length() > WIDTH) {
        text.append(current.toString().stripTrailing()).append('\n');
        current = new StringBuilder(" ".repeat(start.length()));
      }
      current.append(word).append(' ');
    }
    text.append(current.toString().stripTrailing()).append('\n');
  }

  private static String pad(String cell, int width) {
    return cell + " ".repeat(Math.max(0, width - cell.length()) + 2);
  }

  /** The report, which ends with one line break. */
  public String finish() {
    return gap().text.toString().stripTrailing() + "\n";
  }
}
