package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of each component. */
@Section
public record Templates(
    @JsonPropertyDescription("Takes writes and passes them to the ingesters.")
        @Nullable Stateless distributor,
    @JsonPropertyDescription("Holds recent lines and flushes them to the object store.")
        @Nullable Ingester ingester,
    @JsonPropertyDescription("Runs queries.") @Nullable Stateless querier,
    @JsonPropertyDescription("Takes queries and splits them among the queriers.")
        @Nullable Stateless queryFrontend,
    @JsonPropertyDescription("Serves the index to the queriers.") @Nullable Stateful indexGateway,
    @JsonPropertyDescription("Compacts the index and applies retention. It runs as one pod.")
        @Nullable Stateful compactor,
    @JsonPropertyDescription(
            "Gives each container limits equal to its requests, where it has none. "
                + "Default: false.")
        @Nullable Boolean useRequestsAsLimits,
    @JsonPropertyDescription("Authenticates callers. It runs only in a stack with tenants.")
        @Nullable Gateway gateway,
    @JsonPropertyDescription("Evaluates rules. It runs only in a stack with rules.enabled.")
        @Nullable Stateless ruler) {

  /** The constructor of 0.1.0, which leaves the later fields unset. */
  public Templates(
      @Nullable Stateless distributor,
      @Nullable Ingester ingester,
      @Nullable Stateless querier,
      @Nullable Stateless queryFrontend,
      @Nullable Stateful indexGateway,
      @Nullable Stateful compactor,
      @Nullable Boolean useRequestsAsLimits) {
    this(
        distributor,
        ingester,
        querier,
        queryFrontend,
        indexGateway,
        compactor,
        useRequestsAsLimits,
        null,
        null);
  }

  private static final String STORAGE_SIZE =
      "The size of each pod's volume, such as 50Gi. Default: by size.";

  /** A component that runs as a Deployment. */
  @Section
  public record Stateless(
      @Nullable Integer replicas,
      @SchemaFrom(type = ResourceRequirements.class) @Nullable ObjectNode resources,
      @Nullable Map<String, String> nodeSelector,
      @SchemaFrom(type = Toleration[].class) @Nullable ArrayNode tolerations,
      @SchemaFrom(type = PodAntiAffinity.class) @Nullable ObjectNode podAntiAffinity,
      @SchemaFrom(type = EnvVar[].class) @Nullable ArrayNode env,
      @Nullable Map<String, String> podLabels,
      @Nullable Map<String, String> podAnnotations,
      @Nullable String priorityClassName,
      @JsonPropertyDescription(
              "Scales the component with a HorizontalPodAutoscaler, in place of replicas.")
          @Nullable Autoscaling autoscaling,
      @Nullable Integer terminationGracePeriodSeconds,
      @Nullable ObjectNode nodeAffinity,
      @Nullable List<ObjectNode> envFrom,
      @Nullable List<ObjectNode> volumes,
      @Nullable List<ObjectNode> volumeMounts,
      @Nullable List<ObjectNode> sidecars)
      implements ComponentTemplate {
    /** The constructor of 0.1.0, which leaves the later fields unset. */
    public Stateless(
        @Nullable Integer replicas,
        @Nullable ObjectNode resources,
        @Nullable Map<String, String> nodeSelector,
        @Nullable ArrayNode tolerations,
        @Nullable ObjectNode podAntiAffinity,
        @Nullable ArrayNode env,
        @Nullable Map<String, String> podLabels,
        @Nullable Map<String, String> podAnnotations,
        @Nullable String priorityClassName,
        @Nullable Autoscaling autoscaling) {
      this(
          replicas,
          resources,
          nodeSelector,
          tolerations,
          podAntiAffinity,
          env,
          podLabels,
          podAnnotations,
          priorityClassName,
          autoscaling,
          null,
          null,
          null,
          null,
          null,
          null);
    }
  }

  /** The gateway, which runs zonestack's image and not Loki's. */
  @Section
  public record Gateway(
      @Nullable Integer replicas,
      @SchemaFrom(type = ResourceRequirements.class) @Nullable ObjectNode resources,
      @Nullable Map<String, String> nodeSelector,
      @SchemaFrom(type = Toleration[].class) @Nullable ArrayNode tolerations,
      @SchemaFrom(type = PodAntiAffinity.class) @Nullable ObjectNode podAntiAffinity,
      @SchemaFrom(type = EnvVar[].class) @Nullable ArrayNode env,
      @Nullable Map<String, String> podLabels,
      @Nullable Map<String, String> podAnnotations,
      @Nullable String priorityClassName,
      @JsonPropertyDescription(
              "Scales the component with a HorizontalPodAutoscaler, in place of replicas.")
          @Nullable Autoscaling autoscaling,
      @Nullable Integer terminationGracePeriodSeconds,
      @JsonPropertyDescription(
              "Pins the gateway's image. Default: the operator's own, so that the gateway follows its upgrades.")
          @Nullable String image,
      @JsonPropertyDescription(
              "The names of more Services in front of the gateway, such as the one that clients already use.")
          @Size(max = 16)
          @Nullable List<String> serviceAliases,
      @Nullable ObjectNode nodeAffinity,
      @Nullable List<ObjectNode> envFrom,
      @Nullable List<ObjectNode> volumes,
      @Nullable List<ObjectNode> volumeMounts,
      @Nullable List<ObjectNode> sidecars)
      implements ComponentTemplate {}

  /** A component with a volume. */
  @Section
  public record Stateful(
      @Nullable Integer replicas,
      @SchemaFrom(type = ResourceRequirements.class) @Nullable ObjectNode resources,
      @Nullable Map<String, String> nodeSelector,
      @SchemaFrom(type = Toleration[].class) @Nullable ArrayNode tolerations,
      @SchemaFrom(type = PodAntiAffinity.class) @Nullable ObjectNode podAntiAffinity,
      @SchemaFrom(type = EnvVar[].class) @Nullable ArrayNode env,
      @Nullable Map<String, String> podLabels,
      @Nullable Map<String, String> podAnnotations,
      @Nullable String priorityClassName,
      @JsonPropertyDescription(STORAGE_SIZE) @Nullable String storageSize,
      @Nullable Integer terminationGracePeriodSeconds,
      @JsonPropertyDescription(
              "For the compactor only: runs no pod, while another Loki compacts the same bucket. Default: false.")
          @Nullable Boolean suspended,
      @Nullable ObjectNode nodeAffinity,
      @Nullable List<ObjectNode> envFrom,
      @Nullable List<ObjectNode> volumes,
      @Nullable List<ObjectNode> volumeMounts,
      @Nullable List<ObjectNode> sidecars)
      implements ComponentTemplate {
    /** The constructor of 0.1.0, which leaves the later fields unset. */
    public Stateful(
        @Nullable Integer replicas,
        @Nullable ObjectNode resources,
        @Nullable Map<String, String> nodeSelector,
        @Nullable ArrayNode tolerations,
        @Nullable ObjectNode podAntiAffinity,
        @Nullable ArrayNode env,
        @Nullable Map<String, String> podLabels,
        @Nullable Map<String, String> podAnnotations,
        @Nullable String priorityClassName,
        @Nullable String storageSize) {
      this(
          replicas,
          resources,
          nodeSelector,
          tolerations,
          podAntiAffinity,
          env,
          podLabels,
          podAnnotations,
          priorityClassName,
          storageSize,
          null,
          null,
          null,
          null,
          null,
          null,
          null);
    }
  }

  /** The ingesters, whose total is what the stack's scale subresource sets. */
  @Section
  @ValidationRule(
      value = "!has(self.autoscaling) || !has(self.replicas)",
      message = "replicas and autoscaling exclude each other: remove one of them")
  public record Ingester(
      @SpecReplicas @Nullable Integer replicas,
      @SchemaFrom(type = ResourceRequirements.class) @Nullable ObjectNode resources,
      @Nullable Map<String, String> nodeSelector,
      @SchemaFrom(type = Toleration[].class) @Nullable ArrayNode tolerations,
      @SchemaFrom(type = PodAntiAffinity.class) @Nullable ObjectNode podAntiAffinity,
      @SchemaFrom(type = EnvVar[].class) @Nullable ArrayNode env,
      @Nullable Map<String, String> podLabels,
      @Nullable Map<String, String> podAnnotations,
      @Nullable String priorityClassName,
      @JsonPropertyDescription(STORAGE_SIZE) @Nullable String storageSize,
      @JsonPropertyDescription(
              "Scales the ingesters with an equal share of the range for each zone. "
                  + "Needs replication.zones[].values, and excludes replicas.")
          @Nullable Autoscaling autoscaling,
      @Nullable Integer terminationGracePeriodSeconds,
      @Nullable ObjectNode nodeAffinity,
      @Nullable List<ObjectNode> envFrom,
      @Nullable List<ObjectNode> volumes,
      @Nullable List<ObjectNode> volumeMounts,
      @Nullable List<ObjectNode> sidecars)
      implements ComponentTemplate {
    /** The constructor of 0.1.0, which leaves the later fields unset. */
    public Ingester(
        @Nullable Integer replicas,
        @Nullable ObjectNode resources,
        @Nullable Map<String, String> nodeSelector,
        @Nullable ArrayNode tolerations,
        @Nullable ObjectNode podAntiAffinity,
        @Nullable ArrayNode env,
        @Nullable Map<String, String> podLabels,
        @Nullable Map<String, String> podAnnotations,
        @Nullable String priorityClassName,
        @Nullable String storageSize,
        @Nullable Autoscaling autoscaling) {
      this(
          replicas,
          resources,
          nodeSelector,
          tolerations,
          podAntiAffinity,
          env,
          podLabels,
          podAnnotations,
          priorityClassName,
          storageSize,
          autoscaling,
          null,
          null,
          null,
          null,
          null,
          null);
    }
  }
}
