package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBehavior;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ZoneAutoscaler} asks for.
 *
 * <p>Metrics and behavior stay JSON: their schema admits numbers and quantities that the typed
 * model cannot hold, and one such resource must not stop the others from being read. The API server
 * judges them when they are applied to a member's HorizontalPodAutoscaler.
 */
@Section
@ValidationRule(
    value = "!has(self.minReplicas) || self.minReplicas <= self.maxReplicas",
    message = "minReplicas must not be greater than maxReplicas")
@ValidationRule(
    value = "self.members.all(a, self.members.exists_one(b, a.name == b.name))",
    message = "each member needs a name of its own")
public record ZoneAutoscalerSpec(
    @JsonPropertyDescription(
            "The fewest replicas of all members together. Defaults to 1. A member with a share"
                + " keeps at least one replica, so the total can be higher.")
        @Min(1)
        @Max(ZoneAutoscalerSpec.MOST_REPLICAS)
        @PrinterColumn(name = "Min")
        @Nullable Integer minReplicas,
    @JsonPropertyDescription("The most replicas of all members together.")
        @Required
        @Min(1)
        @Max(ZoneAutoscalerSpec.MOST_REPLICAS)
        @PrinterColumn(name = "Max")
        int maxReplicas,
    @JsonPropertyDescription(
            "The metrics of each member's HorizontalPodAutoscaler, as in autoscaling/v2. Defaults"
                + " to 80% average CPU utilization.")
        @SchemaFrom(type = MetricSpec[].class)
        @Nullable List<JsonNode> metrics,
    @JsonPropertyDescription(
            "The behavior of each member's HorizontalPodAutoscaler, as in autoscaling/v2.")
        @SchemaFrom(type = HorizontalPodAutoscalerBehavior.class)
        @Nullable JsonNode behavior,
    @JsonPropertyDescription(
            "How long a member must go without scaling before room moves to or from it, such as"
                + " 90s or 1h30m. Defaults to 2m.")
        @Pattern("^([0-9]{1,5}(ms|s|m|h)){1,4}$")
        @Nullable String rebalanceAfter,
    @JsonPropertyDescription(
            "Balanced, the default, moves room to the members that need it. Equal divides the"
                + " range evenly and keeps it so, for members that each hold a full copy.")
        @Nullable Sharing sharing,
    @JsonPropertyDescription(
            "The workloads that share the range. Each gets the HorizontalPodAutoscaler"
                + " NAME-MEMBER. When the range is too small for all, the first ones are served.")
        @Required
        @Size(min = 1, max = 64)
        List<Member> members) {

  /** The greatest bound that a range can have. */
  public static final int MOST_REPLICAS = 1_000_000;

  private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final String SUBDOMAIN = LABEL + "([.]" + LABEL + ")*";

  /** How the range is divided. */
  public enum Sharing {
    @JsonProperty("Balanced")
    BALANCED,
    @JsonProperty("Equal")
    EQUAL
  }

  /** One workload with a share of the range. */
  @Section
  public record Member(
      @JsonPropertyDescription("The member's name, such as its zone: a DNS label.")
          @Required
          @Size(max = 63)
          @Pattern("^" + LABEL + "$")
          String name,
      @JsonPropertyDescription(
              "The workload to scale, in the namespace of this resource. Its kind must have the"
                  + " scale subresource.")
          @Required
          Target scaleTargetRef,
      @JsonPropertyDescription(
              "For a member in another cluster: a Secret in this namespace whose key `kubeconfig`"
                  + " reaches it. An administrator must have allowed its server.")
          @Size(max = 253)
          @Pattern("^" + SUBDOMAIN + "$")
          @Nullable String clusterSecret) {}

  /** A workload. The patterns keep each part a single segment of a URL. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Target(
      @JsonPropertyDescription("The workload's API version, such as apps/v1.")
          @Required
          @Size(max = 317)
          @Pattern("^(" + SUBDOMAIN + "/)?" + LABEL + "$")
          String apiVersion,
      @JsonPropertyDescription("The workload's kind, such as Deployment.")
          @Required
          @Size(max = 63)
          @Pattern("^[A-Za-z][A-Za-z0-9]*$")
          String kind,
      @JsonPropertyDescription("The workload's name.")
          @Required
          @Size(max = 253)
          @Pattern("^" + SUBDOMAIN + "$")
          String name) {}
}
