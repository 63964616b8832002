package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator last saw of a {@link ZoneAutoscaler}'s members. */
@Section
public record ZoneAutoscalerStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription("The replicas of all members together.")
        @PrinterColumn(name = "Replicas")
        @Nullable Long currentReplicas,
    @JsonPropertyDescription("The replicas that the members' autoscalers ask for together.")
        @Nullable Long desiredReplicas,
    @JsonPropertyDescription("The reason of the Ready condition.") @PrinterColumn(name = "Status")
        @Nullable String summary,
    @JsonPropertyDescription("Each member, and each former member that is not cleaned up yet.")
        @Nullable List<MemberStatus> members,
    @JsonPropertyDescription("Ready, Degraded and OverMaximum.")
        @Nullable List<Condition> conditions) {

  /** True when every member with a share is autoscaling and no member has a problem. */
  public static final String READY = "Ready";

  /** True when a member has failed and waiting will not help. */
  public static final String DEGRADED = "Degraded";

  /** True while shares that cannot be changed add up to more than the maximum. */
  public static final String OVER_MAXIMUM = "OverMaximum";

  /** One member's share and verdict. */
  @Section
  public record MemberStatus(
      @JsonPropertyDescription("The member's name.") @Required String name,
      @JsonPropertyDescription("The member's workload.") @Required
          ZoneAutoscalerSpec.Target scaleTargetRef,
      @JsonPropertyDescription("The Secret that reaches the member's cluster, if it is another.")
          @Nullable String clusterSecret,
      @JsonPropertyDescription("The member's share of the minimum. Absent without a share.")
          @Nullable Long minReplicas,
      @JsonPropertyDescription("The member's share of the maximum. Absent without a share.")
          @Nullable Long maxReplicas,
      @JsonPropertyDescription("The workload's replicas, as last seen.")
          @Nullable Long currentReplicas,
      @JsonPropertyDescription("The replicas that the member's autoscaler asks for.")
          @Nullable Long desiredReplicas,
      @JsonPropertyDescription("Succeeded, Waiting or Failed.") @Nullable String verdict,
      @JsonPropertyDescription("The verdict's cause in one word.") @Nullable String reason,
      @JsonPropertyDescription("The verdict's cause in full, and what to do about it.")
          @Nullable String message) {}
}
