package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Series computed from a tenant's logs, for the stacks that select it. */
@Group("zonestack.io")
@Version("v1")
@JsonClassDescription("Series computed from a tenant's logs, for the stacks that select it.")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenantID")
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.summary")
public final class RecordingRule extends CustomResource<RecordingRule.Spec, RuleStatus>
    implements Namespaced {
  private static final long serialVersionUID = 1L;

  /** The rules, and the tenant that they read. */
  @Section
  public record Spec(
      @JsonPropertyDescription("The tenant whose logs the rules read.") @Required
          @Nullable String tenantID,
      @JsonPropertyDescription("The groups of rules.") @Nullable List<RuleGroup> groups) {}

  /** Rules that one ruler evaluates in turn. */
  @Section
  public record RuleGroup(
      @JsonPropertyDescription("The group's name, unique in this resource.") @Required
          @Nullable String name,
      @JsonPropertyDescription(
              "How often the rules are evaluated. Default: the stack's spec.ruler.evaluationInterval.")
          @Nullable String interval,
      @JsonPropertyDescription(
              "The most series that one rule may yield. Default: 0, for any number.")
          @Nullable Integer limit,
      @JsonPropertyDescription("The rules.") @Required @Nullable List<Rule> rules) {}

  /** One metric. */
  @Section
  public record Rule(
      @JsonPropertyDescription("The metric's name.") @Nullable String record,
      @JsonPropertyDescription("A LogQL metric query.") @Required @Nullable String expr,
      @JsonPropertyDescription("Labels to add to each series.")
          @Nullable Map<String, String> labels) {}
}
