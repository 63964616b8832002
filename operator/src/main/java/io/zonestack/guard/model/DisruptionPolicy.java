package io.zonestack.guard.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a set's labels and annotations ask of the guards.
 *
 * @param minTime how long other zones wait after this set's downscale
 * @param prepare where to tell leaving pods; null when they need no warning
 * @param desired the replicas that the operator brings this set to
 * @param leader the set whose replicas this one follows
 * @param factor the stack's replication factor; zero for other groups
 * @param pinned whether the set is one zone's, and not spread over several
 * @param badEndpoint why this set's pods cannot be prepared
 * @param badTime why the time between downscales cannot be told
 * @param notices settings that have no effect, for the set's owner to hear of
 */
public record DisruptionPolicy(
    Budget budget,
    boolean paused,
    boolean noDownscale,
    Duration minTime,
    @Nullable Instant lastDownscale,
    @Nullable PrepareDownscaleEndpoint prepare,
    @Nullable Integer desired,
    @Nullable String leader,
    boolean waitsForLeader,
    int factor,
    boolean pinned,
    @Nullable String badEndpoint,
    @Nullable String badTime,
    List<String> notices) {}
