package io.zonestack.guard.model;

/** The answer to a rollout, an eviction or a downscale. */
public sealed interface Decision permits Allow, Hold {}
