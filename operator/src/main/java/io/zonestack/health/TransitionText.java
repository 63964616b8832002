package io.zonestack.health;

import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.time.Instant;

/** Words a {@link Transition} the same way for conditions, Events and the commands. */
public final class TransitionText {
  private TransitionText() {}

  /** What it waits for, until when, and what comes next. This stays the same while it waits. */
  public static String of(Transition transition) {
    String end = transition.until() == null ? "" : "; this ends by " + transition.until();
    return transition.message() + "; " + transition.next() + end;
  }

  /** The same as {@link #of}, followed by the time left. */
  public static String withTimeLeft(Transition transition, Instant now) {
    return of(transition) + timeLeft(transition, now);
  }

  /** The time left in whole minutes, as in {@code " (12m left)"}, or nothing if it has none. */
  public static String timeLeft(Transition transition, Instant now) {
    String until = transition.until();
    long seconds = until == null ? 0 : Duration.between(now, Instant.parse(until)).toSeconds();
    String bound = transition.phase().equals(Transition.FLUSHING) ? "at most " : "";
    return seconds <= 0
        ? ""
        : " (" + bound + Durations.format(Duration.ofMinutes((seconds + 59) / 60)) + " left)";
  }
}
