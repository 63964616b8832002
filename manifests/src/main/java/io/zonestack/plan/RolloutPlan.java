package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Durations;
import io.zonestack.validation.Field;
import io.zonestack.validation.MaxUnavailable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The pace of changes to ingesters.
 *
 * @param maxUnavailable N or N%
 * @param minTimeBetweenZoneDownscales a Go duration
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record RolloutPlan(
    String maxUnavailable,
    boolean paused,
    String minTimeBetweenZoneDownscales,
    int minReadySeconds) {
  private static final int LONGEST_DURATION = 48;

  /** How long a flushed line may take to show in queries: the index gateways must sync first. */
  private static final Duration INDEX_SYNC = Duration.ofMinutes(10);

  /** The constructor of 0.1.0. */
  public RolloutPlan(String maxUnavailable, boolean paused, String minTimeBetweenZoneDownscales) {
    this(maxUnavailable, paused, minTimeBetweenZoneDownscales, 0);
  }

  /** How many pods of a zone of this size may be down at once. */
  public int budget(int zoneSize) {
    int pods = MaxUnavailable.parse(maxUnavailable).orElseThrow().of(zoneSize);
    return Math.max(1, Math.min(pods, zoneSize));
  }

  static RolloutPlan of(ZoneStackSpec.@Nullable Rollout given, Field field) {
    ZoneStackSpec.Rollout rollout = Binder.orEmpty(given, ZoneStackSpec.Rollout.class);
    String most = rollout.maxUnavailable() == null ? "33%" : rollout.maxUnavailable().asText();
    // The spec is stricter than the annotation: it takes no spaces, leading zeros or huge counts.
    if (MaxUnavailable.parse(most).isEmpty() || !most.matches("[1-9][0-9]{0,4}%?")) {
      Field count = field.get("maxUnavailable");
      count.refuse(most, "is neither a number from 1 to 99999 nor a percentage from 1% to 100%");
    }
    String wait = requireNonNullElse(rollout.minTimeBetweenZoneDownscales(), "12h");
    Field duration = field.get("minTimeBetweenZoneDownscales");
    if (wait.length() > LONGEST_DURATION || Durations.parse(wait).isEmpty()) {
      duration.refuse(wait, "is not a duration; write it like 12h, 1h30m or 0s");
    } else if (Durations.parse(wait).orElseThrow().compareTo(INDEX_SYNC) < 0) {
      duration.warning(
          "is under 10 minutes, so after a downscale queries can miss flushed lines until the"
              + " index gateways have synced; use 10m or more");
    }
    return new RolloutPlan(
        most,
        Boolean.TRUE.equals(rollout.paused()),
        wait.equals("0") ? "0s" : wait,
        requireNonNullElse(rollout.minReadySeconds(), 0));
  }
}
