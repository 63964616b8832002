package io.zonestack.cli.inspect;

import io.zonestack.health.Verdict;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Shows a wait: a block that is redrawn on a terminal, and a line for each change otherwise. */
public final class Progress {
  private static final int MOST_LINES = 15;
  private static final String NO_WRAP = "\033[?7l";
  private static final String WRAP = "\033[?7h";

  private final PrintWriter out;
  private final boolean live;
  private final Map<Target, Verdict> shown = new HashMap<>();
  private String lastInterruption = "";
  private int drawn;

  public Progress(PrintWriter out, boolean live) {
    this.out = out;
    this.live = live;
  }

  void show(Map<Target, Observer.Look> looks, Duration elapsed) {
    lastInterruption = "";
    if (live) {
      var open = looks.entrySet().stream().filter(e -> !e.getValue().verdict().hasSucceeded());
      List<String> lines =
          open.map(e -> "  " + describe(e.getKey(), e.getValue().verdict())).toList();
      String count = (looks.size() - lines.size()) + " of " + looks.size() + " ready";
      Stream<String> heading = Stream.of(TerminalText.duration(elapsed) + ": " + count);
      draw(Stream.concat(heading, lines.stream().limit(MOST_LINES)).toList());
      return;
    }
    looks.forEach(
        (target, look) -> {
          if (!look.verdict().equals(shown.put(target, look.verdict()))) {
            print(elapsed, describe(target, look.verdict()));
          }
        });
  }

  void interrupted(String why, Duration elapsed) {
    if (live) {
      draw(List.of(TerminalText.duration(elapsed) + ": " + why + "; still trying"));
    } else if (!why.equals(lastInterruption)) {
      print(elapsed, why + "; still trying");
    }
    lastInterruption = why;
  }

  void close() {
    if (live) {
      draw(List.of());
    }
  }

  static String describe(Target target, Verdict verdict) {
    String outcome = verdict.outcome().name().toLowerCase(Locale.ROOT);
    return TerminalText.line(
        "%s %s (%s): %s".formatted(target, outcome, verdict.status(), verdict.message()));
  }

  private void print(Duration elapsed, String line) {
    out.println("[" + TerminalText.duration(elapsed) + "] " + line);
    out.flush();
  }

  /** Redraws the block. Line wrapping is off meanwhile, so that its height is known. */
  private void draw(List<String> lines) {
    StringBuilder frame = new StringBuilder(drawn == 0 ? "" : "\033[" + drawn + "A\033[J");
    lines.forEach(line -> frame.append(NO_WRAP).append(line).append(WRAP).append('\n'));
    drawn = lines.size();
    out.print(frame);
    out.flush();
  }
}
