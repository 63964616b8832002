package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ServiceAccount of Loki's pods. */
@Section
public record ServiceAccountSettings(
    @JsonPropertyDescription("The name that a cloud's trust is bound to. Default: STACK-loki.")
        @Nullable String name,
    @JsonPropertyDescription("Its annotations.") @Nullable Map<String, String> annotations) {}
