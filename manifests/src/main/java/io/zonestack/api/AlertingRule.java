package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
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

/** Alerts on a tenant's logs, for the stacks that select it. */
@Group("zonestack.io")
@Version("v1")
@JsonClassDescription("Alerts on a tenant's logs, for the stacks that select it.")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenantID")
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.summary")
public final class AlertingRule extends CustomResource<AlertingRule.Spec, RuleStatus>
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
              "The most alerts that one rule may yield. Default: 0, for any number.")
          @Nullable Integer limit,
      @JsonPropertyDescription("The rules.") @Required @Nullable List<Rule> rules) {}

  /** One alert. */
  @Section
  public record Rule(
      @JsonPropertyDescription("The alert's name.") @Nullable String alert,
      @JsonPropertyDescription("A LogQL metric query. Each series in its result is an alert.")
          @Required
          @Nullable String expr,
      @JsonProperty("for")
          @JsonPropertyDescription("How long an alert is pending before it fires. Default: 0.")
          @Nullable String pendingFor,
      @JsonPropertyDescription("The alert's labels. Each value is a template.")
          @Nullable Map<String, String> labels,
      @JsonPropertyDescription("The alert's annotations. Each value is a template.")
          @Nullable Map<String, String> annotations) {}
}
