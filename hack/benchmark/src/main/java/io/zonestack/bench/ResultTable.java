package io.zonestack.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Three columns of results. */
final class ResultTable {
  private final List<List<String>> rows = new ArrayList<>();

  ResultTable(String group, String measure, String value) {
    add(group, measure, value);
  }

  void add(String group, String measure, Object value) {
    rows.add(List.of(group, measure, value.toString()));
  }

  void add(String group, String measure, String format, Object... values) {
    rows.add(List.of(group, measure, String.format(Locale.ROOT, format, values)));
  }

  @Override
  public String toString() {
    String line = "%-" + width(0) + "s  %-" + width(1) + "s  %s%n";
    StringBuilder text = new StringBuilder();
    rows.forEach(row -> text.append(line.formatted(row.toArray())));
    return text.toString();
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
