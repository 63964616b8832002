package io.zonestack.guard.model;

import io.zonestack.validation.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A refusal, worded once for webhooks, Events, status and the command line.
 *
 * @param evidence what stands in the way
 * @param next what ends the wait
 * @param until when it ends by itself, if that is known
 */
public record Hold(Reason reason, String evidence, String next, @Nullable Instant until)
    implements Decision {

  /**
   * Why an action waits. The ledger stores these by name, and 0.1.0 takes a name that it does not
   * know for damage: see {@code LedgerFormat} before adding one.
   */
  public enum Reason {
    OTHER_ZONE_SHORT("OtherZoneShort"),
    OTHER_ZONE_ROLLING("OtherZoneRolling"),
    BUDGET_SPENT("BudgetSpent"),
    ZONE_RECOVERING("ZoneRecovering"),
    PAUSED("Paused"),
    /** Only a rollout has this reason, so it is never stored. */
    CANARY("CanaryPending"),
    TOO_SOON("TooSoon"),
    BUSY("Busy"),
    RETRIED_TOO_LONG("RetriedTooLong"),
    NO_DOWNSCALE("NoDownscale"),
    BELOW_FACTOR("BelowFactor"),
    TOO_FEW_ZONES("TooFewZones"),
    TOO_MANY_AT_ONCE("TooManyAtOnce"),
    POD_NOT_RUNNING("PodNotRunning"),
    PREPARE_FAILED("PrepareFailed"),
    STILL_IN_RING("StillInRing"),
    BAD_SETTING("BadSetting"),
    UNKNOWN("StateUnknown");

    private final String word;

    Reason(String word) {
      this.word = word;
    }

    /** The reason as conditions, Events and metrics spell it. */
    public String word() {
      return word;
    }
  }

  public Hold(Reason reason, String evidence, String next) {
    this(reason, evidence, next, null);
  }

  /** The message without the time left, so that it stays the same in a status or an Event. */
  public String message() {
    return evidence + "; " + next;
  }

  /** The message with the time left. */
  public String message(Instant now) {
    return until == null || !now.isBefore(until)
        ? message()
        : message() + " (" + Durations.format(Duration.between(now, until)) + " left)";
  }

  /** The refusal that is given whenever the state cannot be read. */
  public static Hold unknown(String cause) {
    return new Hold(Reason.UNKNOWN, cause, "nothing is disrupted until the state is known");
  }

  public static Hold unknown(RuntimeException cause) {
    return unknown(String.valueOf(cause.getMessage()));
  }

  public static Hold noDownscale(String workload) {
    return new Hold(
        Reason.NO_DOWNSCALE,
        workload + " has the label " + DisruptionPolicy.NO_DOWNSCALE + "=true",
        "remove the label first");
  }

  /** Lists the first few items, so that a message stays short in a large zone. */
  public static String some(List<String> items) {
    int shown = Math.min(items.size(), 3);
    return String.join(", ", items.subList(0, shown))
        + (shown < items.size() ? " and " + (items.size() - shown) + " more" : "");
  }
}
