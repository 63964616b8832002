package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether a stack runs a ruler, and which AlertingRules and RecordingRules it takes. */
@Section
public record Rules(
    @JsonPropertyDescription("Runs the ruler.") @Required @Nullable Boolean enabled,
    @JsonPropertyDescription("Selects rules by their labels; {} selects all. Default: none.")
        @Nullable Selector selector,
    @JsonPropertyDescription(
            "Selects more namespaces to take rules from; {} selects all. Default: only the "
                + "stack's own, which always counts.")
        @Nullable Selector namespaceSelector,
    @JsonPropertyDescription(
            "For each tenant, the other namespaces whose rules may read it. Default: none.")
        @Nullable Map<String, Selector> tenantNamespaces) {

  /** A tenant whose rules never run. The operator has Loki check each rule group there first. */
  public static final String CHECK_TENANT = "zonestack-rule-check";

  /** A Kubernetes label selector. */
  @Section
  public record Selector(
      @JsonPropertyDescription("Labels that must have these values.")
          @Nullable Map<String, String> matchLabels,
      @JsonPropertyDescription("Requirements that must all hold.") @Size(max = 64)
          @Nullable List<Requirement> matchExpressions) {}

  /** One requirement of a label selector. */
  @Section
  public record Requirement(
      @JsonPropertyDescription("The label's key.") @Required @Nullable String key,
      @JsonPropertyDescription("In, NotIn, Exists or DoesNotExist.") @Required
          @Nullable String operator,
      @JsonPropertyDescription("The values, for In and NotIn.") @Nullable List<String> values) {}
}
