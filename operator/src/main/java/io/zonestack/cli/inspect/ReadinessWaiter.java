package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.cli.inspect.Observer.Look;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.health.Verdicts;
import io.zonestack.kube.Rest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Waits until every object has succeeded, or one has failed or run out of time. */
public final class ReadinessWaiter {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /**
   * How long a failure must last to count, since objects applied together are not seen together.
   */
  private static final Duration CONFIRMATION = Duration.ofSeconds(2);

  public enum End {
    SUCCEEDED,
    FAILED,
    TIMED_OUT
  }

  /** The end, and a report that names each object that has not succeeded, and why. */
  public record Result(End end, String report) {}

  /** The time since the wait began. */
  static class Timer {
    private final long start = System.nanoTime();

    Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - start);
    }

    void pause(Duration duration) throws InterruptedException {
      Thread.sleep(duration.toMillis() + 1);
    }
  }

  private final Function<Target, Look> observer;
  private final Timer timer;
  private final Progress progress;
  private final @Nullable Duration timeout;
  private final Map<Target, Look> looks = new LinkedHashMap<>();
  private final Map<Target, Duration> failingSince = new HashMap<>();

  /** Without a timeout, each kind gets its default from {@link Verdicts#timeout}. */
  public ReadinessWaiter(KubernetesClient client, Progress progress, @Nullable Duration timeout) {
    this(new Observer(client)::look, new Timer(), progress, timeout);
  }

  ReadinessWaiter(
      Function<Target, Look> observer, Timer timer, Progress progress, @Nullable Duration timeout) {
    this.observer = observer;
    this.timer = timer;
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
        open = targets.stream().filter(target -> !verdictOn(target).hasSucceeded()).toList();
        Duration now = timer.elapsed();
        if (open.isEmpty()) {
          return result(End.SUCCEEDED, open);
        }
        boolean late = open.stream().anyMatch(target -> isLate(target, now));
        boolean failed =
            failingSince.values().stream()
                .anyMatch(since -> late || now.minus(since).compareTo(CONFIRMATION) >= 0);
        if (seen && (failed || late)) {
          return result(failed ? End.FAILED : End.TIMED_OUT, open);
        }
        Duration left = timeout == null ? PAUSE : timeout.minus(now);
        timer.pause(left.isNegative() ? Duration.ZERO : left.compareTo(PAUSE) < 0 ? left : PAUSE);
      }
    } finally {
      progress.close();
    }
  }

  /** Judges the open targets again, and returns whether the API server answered. */
  private boolean lookAt(List<Target> open) {
    try {
      for (Target target : open) {
        Look look = observer.apply(target);
        looks.put(target, look);
        if (look.verdict().outcome() == Outcome.FAILED) {
          failingSince.putIfAbsent(target, timer.elapsed());
        } else {
          failingSince.remove(target);
        }
      }
      progress.show(looks, timer.elapsed());
      return true;
    } catch (KubernetesClientException e) {
      // A server that is starting refuses everyone until it has loaded its roles.
      boolean neverSeen = !looks.keySet().containsAll(open);
      if (neverSeen
          || e.getCode() == 401
          || open.stream().anyMatch(t -> isLate(t, timer.elapsed()))) {
        throw e;
      }
      String how = e.getCode() > 0 ? "answers " + e.getCode() : "does not answer";
      progress.interrupted("the API server " + how, timer.elapsed());
      return false;
    }
  }

  private boolean isLate(Target target, Duration now) {
    if (timeout != null) {
      return now.compareTo(timeout) >= 0;
    }
    return now.compareTo(Verdicts.timeout(target.kind().kind())) >= 0
        || verdictOn(target).status().equals(Verdict.DEADLINE_EXCEEDED);
  }

  private Verdict verdictOn(Target target) {
    return requireNonNull(looks.get(target)).verdict();
  }

  private Result result(End end, List<Target> open) {
    String after = TerminalText.duration(timer.elapsed());
    String count = (looks.size() - open.size()) + " of " + looks.size() + " ready";
    List<String> lines = new ArrayList<>();
    lines.add(end.name().replace('_', ' ') + " after " + after + ": " + count);
    for (Outcome outcome : List.of(Outcome.FAILED, Outcome.WAITING)) {
      looks.forEach(
          (target, look) -> {
            if (look.verdict().outcome() == outcome) {
              lines.add(Progress.describe(target, look.verdict()));
              details(target, look).forEach(detail -> lines.add("  " + TerminalText.line(detail)));
            }
          });
    }
    return new Result(end, String.join("\n", lines));
  }

  private static List<String> details(Target target, Look look) {
    List<String> details = new ArrayList<>();
    try {
      look.lastWarning().get().ifPresent(event -> details.add("Event: " + event));
    } catch (KubernetesClientException e) {
      details.add("Events cannot be read: " + Rest.messageOf(e));
    }
    Advice.on(look.verdict(), target.kind().apiVersion().startsWith("zonestack.io/"))
        .ifPresent(next -> details.add("Next: " + next));
    return details;
  }
}
