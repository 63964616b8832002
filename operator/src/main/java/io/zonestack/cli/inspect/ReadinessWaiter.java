package io.zonestack.cli.inspect;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.health.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Waits until every object has succeeded, or one has failed or run out of time. */
public final class ReadinessWaiter {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /**
   * How long a failure must last to count, since objects applied together are not seen together.
   */
  private static final Duration CONFIRMATION = Duration.ofSeconds(2);

  /** How a wait ended. */
  public enum End {
    SUCCEEDED,
    FAILED,
    TIMED_OUT
  }

  /** The end, and a report that names each object that has not succeeded, and why. */
  public record Result(End end, String report) {}

  /** Where the waiter gets its verdicts and its time. */
  interface VerdictSource {
    Verdict look(Target target);

    /** More on an object that has not succeeded, as lines for the final report. */
    List<String> details(Target target);

    Duration elapsed();

    void pause(Duration duration) throws InterruptedException;
  }

  private final VerdictSource source;
  private final Progress progress;
  private final @Nullable Duration timeout;
  private final Map<Target, Verdict> verdicts = new LinkedHashMap<>();
  private final Map<Target, Duration> failingSince = new HashMap<>();

  /** Without a timeout, each kind gets its default from {@link Verdicts#timeout}. */
  public ReadinessWaiter(Observer observer, Progress progress, @Nullable Duration timeout) {
    this(new LiveVerdictSource(observer), progress, timeout);
  }

  ReadinessWaiter(VerdictSource source, Progress progress, @Nullable Duration timeout) {
    this.source = source;
    this.progress = progress;
    this.timeout = timeout;
  }

  /**
   * Looks at least once. It rides out an API server that goes away after the first look, and throws
   * if that is still away at the deadline.
   */
  public Result await(List<Target> targets) throws InterruptedException {
    try {
      List<Target> open = targets;
      while (true) {
        boolean seen = lookAt(open);
        open = targets.stream().filter(target -> !is(target, Outcome.SUCCEEDED)).toList();
        Duration now = source.elapsed();
        if (open.isEmpty()) {
          return result(End.SUCCEEDED, targets, open);
        }
        boolean late = open.stream().anyMatch(target -> isLate(target, now));
        boolean failed =
            failingSince.values().stream()
                .anyMatch(since -> late || now.minus(since).compareTo(CONFIRMATION) >= 0);
        if (seen && (failed || late)) {
          return result(failed ? End.FAILED : End.TIMED_OUT, targets, open);
        }
        Duration left = timeout == null ? PAUSE : timeout.minus(now);
        source.pause(left.isNegative() ? Duration.ZERO : left.compareTo(PAUSE) < 0 ? left : PAUSE);
      }
    } finally {
      progress.close();
    }
  }

  /** Judges the open targets again, and returns whether the API server answered. */
  private boolean lookAt(List<Target> open) {
    try {
      for (Target target : open) {
        Verdict verdict = source.look(target);
        verdicts.put(target, verdict);
        if (verdict.outcome() == Outcome.FAILED) {
          failingSince.putIfAbsent(target, source.elapsed());
        } else {
          failingSince.remove(target);
        }
      }
      progress.show(verdicts, source.elapsed());
      return true;
    } catch (KubernetesClientException e) {
      // A server that is starting refuses everyone until it has loaded its roles.
      boolean neverSeen = !verdicts.keySet().containsAll(open);
      if (neverSeen
          || e.getCode() == 401
          || open.stream().anyMatch(t -> isLate(t, source.elapsed()))) {
        throw e;
      }
      String how = e.getCode() > 0 ? "answers " + e.getCode() : "does not answer";
      progress.interrupted("the API server " + how, source.elapsed());
      return false;
    }
  }

  private boolean isLate(Target target, Duration now) {
    if (timeout != null) {
      return now.compareTo(timeout) >= 0;
    }
    Verdict verdict = verdicts.get(target);
    return now.compareTo(Verdicts.timeout(target.kind().kind())) >= 0
        || (verdict != null && verdict.status().equals(Verdict.DEADLINE_EXCEEDED));
  }

  private boolean is(Target target, Outcome outcome) {
    Verdict verdict = verdicts.get(target);
    return verdict != null && verdict.outcome() == outcome;
  }

  private Result result(End end, List<Target> all, List<Target> open) {
    String after = TerminalText.duration(source.elapsed());
    String count = (all.size() - open.size()) + " of " + all.size() + " ready";
    List<String> lines = new ArrayList<>();
    lines.add(end.name().replace('_', ' ') + " after " + after + ": " + count);
    for (Outcome outcome : List.of(Outcome.FAILED, Outcome.WAITING)) {
      verdicts.forEach(
          (target, verdict) -> {
            if (verdict.outcome() == outcome) {
              lines.add(Progress.describe(target, verdict));
              source.details(target).forEach(detail -> lines.add("  " + TerminalText.line(detail)));
            }
          });
    }
    return new Result(end, String.join("\n", lines));
  }
}
