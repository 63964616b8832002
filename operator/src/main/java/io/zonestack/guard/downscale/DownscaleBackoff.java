package io.zonestack.guard.downscale;

import io.zonestack.guard.model.Hold;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Spaces out the attempts at one group's downscale. Each attempt and each stored hold changes the
 * ledger, whose watch event would otherwise start the next at once. It is not thread-safe.
 */
final class DownscaleBackoff {
  static final Duration PAUSE = Duration.ofSeconds(10);
  private static final Duration FIRST_POLL = Duration.ofMillis(500);

  private @Nullable Hold failure;
  private Instant failedAt = Instant.EPOCH;
  private Instant notedAt = Instant.EPOCH;
  private @Nullable Instant waitingSince;

  Hold failed(Hold hold, Instant now) {
    failure = hold;
    failedAt = now;
    return hold;
  }

  /** The last failure, while it is too early to try again. */
  Optional<Hold> recentFailure(Instant now) {
    return now.isBefore(retryAt()) ? Optional.ofNullable(failure) : Optional.empty();
  }

  Instant retryAt() {
    return failedAt.plus(PAUSE);
  }

  /** How long until the ring or the tracker is polled again. The delay grows with the wait. */
  Duration nextPoll(boolean waiting, Instant now) {
    if (!waiting) {
      waitingSince = null;
      return PAUSE;
    }
    if (waitingSince == null) {
      waitingSince = now;
    }
    Duration delay = FIRST_POLL.plus(Duration.between(waitingSince, now).dividedBy(10));
    return delay.compareTo(PAUSE) < 0 ? delay : PAUSE;
  }

  /**
   * Whether to store this hold in the ledger. An error's text may differ each time, so one error
   * replaces another only after a pause.
   */
  boolean shouldNote(@Nullable Hold stored, @Nullable Hold hold, Instant now) {
    boolean reworded = isError(stored) && isError(hold) && now.isBefore(notedAt.plus(PAUSE));
    if (reworded || Objects.equals(stored, hold)) {
      return false;
    }
    notedAt = now;
    return true;
  }

  private static boolean isError(@Nullable Hold hold) {
    return hold != null && hold.reason() == Hold.Reason.UNKNOWN;
  }
}
