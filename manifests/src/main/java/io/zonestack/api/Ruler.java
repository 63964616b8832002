package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The ruler's settings, which are those of a RulerConfig. */
@Section
public record Ruler(
    @JsonPropertyDescription("How often a group with no interval is evaluated. Default: 1m.")
        @Nullable String evaluationInterval,
    @JsonPropertyDescription("How often the rulers look for changed rules. Default: 1m.")
        @Nullable String pollInterval) {}
