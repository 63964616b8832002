package io.zonestack.guard.model;

import io.zonestack.component.FlushTimes;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.validation.MaxUnavailable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a StatefulSet's labels and annotations ask of the guards.
 *
 * @param budget how many pods of one zone may be down at once
 * @param awaitsCanary whether its template is unproven, so that only dead pods get it
 * @param minTime how long other zones wait after this set's downscale
 * @param prepare where pods are told that they will be removed; null if they need not be told
 * @param desired the replica count that the operator brings this set to
 * @param leader the set whose replica count this one follows
 * @param factor the stack's replication factor; zero for other groups
 * @param pinned whether all of the set's pods are in one zone
 * @param replacedBy the sets that must be whole before this one leaves; empty if it stays
 * @param badEndpoint what is wrong with the prepare endpoint's settings, if anything
 * @param badTime what is wrong with the settings for the time between downscales, if anything
 * @param notices a message for each setting that is ignored, to be raised as an Event
 */
public record DisruptionPolicy(
    MaxUnavailable budget,
    boolean paused,
    boolean awaitsCanary,
    boolean noDownscale,
    Duration minTime,
    @Nullable Instant lastDownscale,
    @Nullable PodEndpoint prepare,
    @Nullable Integer desired,
    @Nullable String leader,
    boolean waitsForLeader,
    int factor,
    boolean pinned,
    List<String> replacedBy,
    FlushTimes flushTimes,
    @Nullable String badEndpoint,
    @Nullable String badTime,
    List<String> notices) {
  /** The label that forbids every downscale of a workload when it is "true". */
  public static final String NO_DOWNSCALE = "grafana.com/no-downscale";
}
