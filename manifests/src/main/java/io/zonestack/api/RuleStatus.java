package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether the stacks that select an {@link AlertingRule} or a {@link RecordingRule} have it. */
@Section
public record RuleStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("The reason of the Ready condition.") @Nullable String summary,
    @JsonPropertyDescription("Ready and Degraded.") @Nullable List<Condition> conditions) {

  /** True when every stack that selects the resource has stored this generation. */
  public static final String READY = "Ready";

  /** True when a stack refuses this generation, so that waiting will not help. */
  public static final String DEGRADED = "Degraded";
}
