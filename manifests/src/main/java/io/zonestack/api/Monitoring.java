package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scrape and alerts for the Prometheus Operator. */
@Section
public record Monitoring(
    @JsonPropertyDescription("Makes a PodMonitor and a PrometheusRule. Default: false.")
        @Nullable Boolean enabled,
    @JsonPropertyDescription("More labels for both, such as those that a Prometheus selects by.")
        @Size(max = 16)
        @Nullable Map<String, String> labels,
    @JsonPropertyDescription(
            "The namespaces from which the NetworkPolicies admit Prometheus. Default: monitoring,"
                + " openshift-monitoring and openshift-user-workload-monitoring.")
        @Size(max = 16)
        @Nullable List<String> prometheusNamespaces,
    @JsonPropertyDescription(
            "Takes the zone of a pod that has none, such as the gateway's, from its node."
                + " Prometheus must be allowed to list and watch Nodes. Default: false.")
        @Nullable Boolean zoneFromNode) {}
