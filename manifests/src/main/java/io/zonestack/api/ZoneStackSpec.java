package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a stack's author asks for. The planner's defaults are never written back here. */
@Section
@ValidationRule(
    value = ZoneRules.ENOUGH_VALUES,
    optionalOldSelf = true,
    fieldPath = ".replication.zones",
    message =
        "values lists fewer zones than spec.replication.factor (default: 3, or 1 for 1x.demo); "
            + "add zones or lower the factor")
@ValidationRule(
    value = ZoneRules.DISTINCT_VALUES,
    optionalOldSelf = true,
    fieldPath = ".replication.zones",
    message = "a value is repeated; list each of values once")
@ValidationRule(
    value = ZoneRules.DISTINCT_KEYS,
    optionalOldSelf = true,
    fieldPath = ".replication.zones",
    message = "a topologyKey is repeated; list each key once")
@ValidationRule(
    value = ZoneRules.ONE_PINNED_KEY,
    optionalOldSelf = true,
    fieldPath = ".replication.zones",
    message = "only one key may have values; remove them from the others")
public record ZoneStackSpec(
    @JsonPropertyDescription(
            "Unmanaged makes the operator leave the stack's objects as they are. "
                + "Default: Managed.")
        @Nullable ManagementState managementState,
    @JsonPropertyDescription(
            "Sets the default replicas, resource requests, volume sizes and ingestion limits.")
        @Required
        @Nullable StackSize size,
    @JsonPropertyDescription(
            "The storage class of all volumes; the empty text means no class. Default: the cluster's.")
        @Nullable String storageClassName,
    @JsonPropertyDescription("The object store that holds chunks and the index.") @Required
        @Nullable Storage storage,
    @JsonPropertyDescription("How many copies of each line the ingesters hold, and in which zones.")
        @Nullable Replication replication,
    @JsonPropertyDescription(
            "The Loki image. Default: the operator's default at the time the stack "
                + "was first applied.")
        @Nullable String image,
    @JsonPropertyDescription(
            "Merged over Loki's configuration: maps merge and other values replace. "
                + "It cannot undo zone awareness. It is stored in a ConfigMap, so give "
                + "secrets as ${NAME} and set NAME in each component's env.")
        @Nullable ObjectNode config,
    @JsonPropertyDescription("How ingesters are replaced and removed.") @Nullable Rollout rollout,
    @JsonPropertyDescription("How Loki's components find each other.") @Nullable HashRing hashRing,
    @JsonPropertyDescription("The proxy through which Loki reaches the object store.")
        @Nullable Proxy proxy,
    @JsonPropertyDescription("Ingestion, query and retention limits.") @Nullable Limits limits,
    @JsonPropertyDescription("Replicas, resources and placement of each component.")
        @Nullable Templates template,
    @JsonPropertyDescription(
            "The version of the pod templates. Changing it rolls the pods whose templates differ. "
                + "Default: the latest at the time the stack was first applied.")
        @Min(1)
        @Max(1000)
        @Nullable Integer templateRevision,
    @JsonPropertyDescription(
            "Adds a gateway that authenticates callers and decides which tenants they may use.")
        @Nullable Tenants tenants,
    @JsonPropertyDescription("Mutual TLS between the stack's components.")
        @Nullable InternalTls internalTLS,
    @JsonPropertyDescription("NetworkPolicies that admit only the stack's own traffic.")
        @Nullable NetworkPolicies networkPolicies,
    @JsonPropertyDescription("The cluster's DNS domain. Default: cluster.local.")
        @Nullable String clusterDomain,
    @JsonPropertyDescription("The Secrets with which the pods pull their images.") @Size(max = 16)
        @Nullable List<PullSecret> imagePullSecrets,
    @JsonPropertyDescription("The ServiceAccount of Loki's pods.")
        @Nullable ServiceAccountSettings serviceAccount,
    @JsonPropertyDescription(
            "Adds a ruler, and selects the AlertingRules and RecordingRules that it runs.")
        @Nullable Rules rules,
    @JsonPropertyDescription("Where the ruler sends alerts and recorded series.")
        @Nullable Ruler ruler,
    @JsonPropertyDescription("A scrape and alerts for the Prometheus Operator.")
        @Nullable Monitoring monitoring) {

  /** The constructor of 0.1.0, which leaves the later fields unset. */
  public ZoneStackSpec(
      @Nullable ManagementState managementState,
      @Nullable StackSize size,
      @Nullable String storageClassName,
      @Nullable Storage storage,
      @Nullable Replication replication,
      @Nullable String image,
      @Nullable ObjectNode config,
      @Nullable Rollout rollout,
      @Nullable HashRing hashRing,
      @Nullable Proxy proxy,
      @Nullable Limits limits,
      @Nullable Templates template) {
    this(
        managementState,
        size,
        storageClassName,
        storage,
        replication,
        image,
        config,
        rollout,
        hashRing,
        proxy,
        limits,
        template,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  /** Whether the stack runs a ruler. */
  public boolean rulesEnabled() {
    return rules != null && Boolean.TRUE.equals(rules.enabled());
  }

  /** A Secret in the stack's namespace that holds a registry's credentials. */
  @Section
  public record PullSecret(
      @JsonPropertyDescription("The Secret's name.") @Required @Nullable String name) {}

  /** Whether the operator acts on a stack. */
  public enum ManagementState {
    @JsonProperty("Managed")
    MANAGED,
    @JsonProperty("Unmanaged")
    UNMANAGED
  }

  /** A preset of replicas, resources and limits. */
  public enum StackSize {
    @JsonProperty("1x.demo")
    DEMO,
    @JsonProperty("1x.pico")
    PICO,
    @JsonProperty("1x.extra-small")
    EXTRA_SMALL,
    @JsonProperty("1x.small")
    SMALL,
    @JsonProperty("1x.medium")
    MEDIUM
  }

  /** The pace of changes to ingesters. */
  @Section
  public record Rollout(
      @JsonPropertyDescription(
              "How many ingesters of one zone may be down at once: a number, or a "
                  + "percentage of the zone that is rounded down but never to zero. Default: "
                  + "33%.")
          @SchemaFrom(type = IntOrString.class)
          @Nullable JsonNode maxUnavailable,
      @JsonPropertyDescription("Stops the replacement of outdated ingesters. Default: false.")
          @Nullable Boolean paused,
      @JsonPropertyDescription(
              "The least time between the downscales of two zones, such as 90m. Under 10m "
                  + "gets a warning. Default: 12h.")
          @Nullable String minTimeBetweenZoneDownscales,
      @JsonPropertyDescription(
              "How long a replaced ingester must stay ready before the rollout goes on. "
                  + "Default: 0.")
          @Min(0)
          @Max(3600)
          @Nullable Integer minReadySeconds) {
    /** The constructor of 0.1.0, which leaves the later fields unset. */
    public Rollout(
        @Nullable JsonNode maxUnavailable,
        @Nullable Boolean paused,
        @Nullable String minTimeBetweenZoneDownscales) {
      this(maxUnavailable, paused, minTimeBetweenZoneDownscales, null);
    }
  }

  /** Mutual TLS on HTTP and gRPC. */
  @Section
  public record InternalTls(
      @JsonPropertyDescription(
              "Makes every component require a certificate of the stack's CA. Changing it on a live "
                  + "stack fails requests until all pods have restarted. Default: true for a stack that "
                  + "the operator creates with tenants, else false.")
          @Nullable Boolean enabled) {}

  /** The stack's NetworkPolicies. */
  @Section
  public record NetworkPolicies(
      @JsonPropertyDescription("Which policies to make. Default: None.")
          @Nullable RuleSet ruleSet) {}

  /** A choice of NetworkPolicies. */
  public enum RuleSet {
    @JsonProperty("None")
    NONE,
    @JsonProperty("RestrictIngressEgress")
    RESTRICT_INGRESS_EGRESS
  }

  /** The proxy variables of every container. */
  @Section
  public record Proxy(
      @JsonPropertyDescription("Sets HTTP_PROXY.") @Nullable String httpProxy,
      @JsonPropertyDescription("Sets HTTPS_PROXY.") @Nullable String httpsProxy,
      @JsonPropertyDescription("Sets NO_PROXY. List .cluster.local and the pod network.")
          @Nullable String noProxy) {}
}
