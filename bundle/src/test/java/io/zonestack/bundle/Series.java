package io.zonestack.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The series of deploy/monitoring/test/series.txt, as Prometheus stores them after the scrape.
 *
 * @param all the labels of each series, where an empty value stands for any value
 */
record Series(List<Map<String, String>> all) {
  private static final String NAME = "__name__";
  private static final Pattern SELECTOR =
      Pattern.compile("\\b(up|(?:loki|zonestack|process)_\\w+)\\b(?:\\{([^}]*)})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)(=~|!~|!=|=)\"([^\"]*)\"");
  private static final Pattern GROUPING = Pattern.compile("\\bby \\(([^)]*)\\)");
  private static final Set<String> PROMQL =
      Set.of(
          "absent",
          "bool",
          "count",
          "histogram_quantile",
          "increase",
          "max",
          "min",
          "rate",
          "sum",
          "time");

  static Series listed() throws IOException {
    List<Map<String, String>> all = new ArrayList<>();
    all.add(scraped("loki", "up", List.of()));
    for (String line : Files.readAllLines(Path.of("../deploy/monitoring/test/series.txt"))) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        List<String> row = List.of(line.replace(" >0", "").replace("\"", "").split(" "));
        all.add(scraped(row.get(0), row.get(1), row.subList(2, row.size())));
      }
    }
    return new Series(all);
  }

  /** Where a series has a label that the scrape sets too, Prometheus renames the series' own. */
  private static Map<String, String> scraped(String exporter, String metric, List<String> own) {
    Map<String, String> labels = new HashMap<>(Map.of(NAME, metric, "pod", ""));
    if (!exporter.equals("operator")) {
      labels.putAll(Map.of("namespace", "", "stack", "", "zone", ""));
      labels.put("component", exporter.equals("loki") ? "" : exporter);
    }
    for (String label : own) {
      String[] pair = label.split("=", 2);
      labels.put(labels.containsKey(pair[0]) ? "exported_" + pair[0] : pair[0], pair[1]);
    }
    return labels;
  }

  /** Fails unless these series have each metric, label and value that the query names. */
  void assertKnow(String query) {
    String rest = GROUPING.matcher(SELECTOR.matcher(query).replaceAll("")).replaceAll("");
    assertThat(find(Pattern.compile("\\b[a-zA-Z_]\\w*"), rest).map(MatchResult::group))
        .as("the functions and other words of %s", query)
        .isSubsetOf(PROMQL);
    for (MatchResult selector : find(SELECTOR, query).toList()) {
      List<Map<String, String>> selected = select(selector);
      for (String label : groupings(query).stream().flatMap(List::stream).toList()) {
        assertThat(selected)
            .as("the label %s of %s", label, selector.group())
            .allMatch(series -> series.containsKey(label));
      }
    }
  }

  /** The labels of each {@code by} clause. The first is the outermost, which the result has. */
  static List<List<String>> groupings(String query) {
    return find(GROUPING, query).map(by -> List.of(by.group(1).split(", "))).toList();
  }

  /** A misspelt value that is excluded excludes nothing, so it must exist like any other. */
  private List<Map<String, String>> select(MatchResult selector) {
    Set<Map<String, String>> selected = new HashSet<>(all);
    selected.removeIf(series -> !selector.group(1).equals(series.get(NAME)));
    assertThat(selected).as("the series of %s", selector.group(1)).isNotEmpty();
    for (MatchResult matcher : find(MATCHER, String.valueOf(selector.group(2))).toList()) {
      String label = matcher.group(1);
      boolean regex = matcher.group(2).endsWith("~");
      for (String value : matcher.group(3).split("\\|")) {
        assertThat(selected)
            .as("a series with %s=%s for %s", label, value, selector.group())
            .anyMatch(series -> has(series, label, regex ? value : Pattern.quote(value)));
      }
      if (matcher.group(2).startsWith("=")) {
        String pattern = regex ? matcher.group(3) : Pattern.quote(matcher.group(3));
        selected.removeIf(series -> !has(series, label, pattern));
      }
    }
    return List.copyOf(selected);
  }

  private static boolean has(Map<String, String> series, String label, String pattern) {
    String value = series.get(label);
    return value != null && (value.isEmpty() || value.matches(pattern));
  }

  private static Stream<MatchResult> find(Pattern pattern, String text) {
    return pattern.matcher(text).results();
  }
}
