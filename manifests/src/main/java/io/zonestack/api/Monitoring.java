package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A scrape and alerts for the Prometheus Operator. */
@Section
public record Monitoring(
    @JsonPropertyDescription("Makes a PodMonitor and a PrometheusRule. Default: false.")
        @Nullable Boolean enabled) {}
