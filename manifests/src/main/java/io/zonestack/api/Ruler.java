package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ruler's settings. The fields are those of a RulerConfig, but no secret is written here. */
@Section
public record Ruler(
    @JsonPropertyDescription("How often a group with no interval is evaluated. Default: 1m.")
        @Nullable String evaluationInterval,
    @JsonPropertyDescription("How often the rulers look for changed rules. Default: 1m.")
        @Nullable String pollInterval,
    @JsonPropertyDescription("Where alerts go.") @Nullable Alertmanager alertmanager,
    @JsonPropertyDescription("Where the samples of recording rules go.")
        @Nullable RemoteWrite remoteWrite,
    @JsonPropertyDescription("Settings of single tenants, by tenant id.")
        @Nullable Map<String, TenantOverrides> overrides) {

  /** The settings of one tenant. */
  @Section
  public record TenantOverrides(
      @JsonPropertyDescription(
              "Replaces spec.ruler.alertmanager for the tenant. externalUrl, externalLabels and "
                  + "all of notificationQueue but timeout cannot differ by tenant.")
          @Nullable Alertmanager alertmanager) {}

  /** The Alertmanagers, and how to call them. */
  @Section
  public record Alertmanager(
      @JsonPropertyDescription(
              "The URL of each Alertmanager; each gets every alert. Default: OpenShift's own in "
                  + "the OpenShift modes there, and none elsewhere.")
          @Size(max = 32)
          @Nullable List<String> endpoints,
      @JsonPropertyDescription("The start of the link in each alert, such as Grafana's URL.")
          @Nullable String externalUrl,
      @JsonPropertyDescription("Labels for every alert that does not have them.")
          @Nullable Map<String, String> externalLabels,
      @JsonPropertyDescription("Accepted and not used: Loki speaks only version 2 of the API.")
          @Nullable Boolean enableV2,
      @JsonPropertyDescription("Finds the Alertmanagers in DNS.") @Nullable Discovery discovery,
      @JsonPropertyDescription("When alerts are sent, and how many may wait.")
          @Nullable NotificationQueue notificationQueue,
      @JsonPropertyDescription("Changes the labels of alerts, or drops alerts.") @Size(max = 100)
          @Nullable List<Relabel> relabelConfigs,
      @JsonPropertyDescription("TLS and credentials.") @Nullable Client client) {}

  /** Discovery by SRV records. */
  @Section
  public record Discovery(
      @JsonPropertyDescription(
              "Reads each endpoint's host as an SRV name, _PORT._tcp.HOST. Default: false.")
          @Nullable Boolean enableSRV,
      @JsonPropertyDescription("How often the names are looked up. Default: 1m.")
          @Nullable String refreshInterval) {}

  /** The alerts on their way to the Alertmanagers. */
  @Section
  public record NotificationQueue(
      @JsonPropertyDescription("How many alerts of a tenant may wait. Default: 10000.")
          @Min(0)
          @Max(10_000_000)
          @Nullable Integer capacity,
      @JsonPropertyDescription("How long an Alertmanager has to answer. Default: 10s.")
          @Nullable String timeout,
      @JsonPropertyDescription(
              "The longest outage after which a pending alert keeps its age. Default: 1h.")
          @Nullable String forOutageTolerance,
      @JsonPropertyDescription(
              "The least time for which such an alert stays pending. Default: 10m.")
          @Nullable String forGracePeriod,
      @JsonPropertyDescription("The least time before an alert is sent again. Default: 1m.")
          @Nullable String resendDelay) {}

  /** How the ruler calls an Alertmanager. */
  @Section
  public record Client(
      @JsonPropertyDescription("Files in the pod, which template.ruler.volumes can provide.")
          @Nullable ClientTls tls,
      @JsonPropertyDescription("A user and a password. Excludes headerAuth.")
          @Nullable BasicAuth basicAuth,
      @JsonPropertyDescription("A token in the header Authorization. Excludes basicAuth.")
          @Nullable HeaderAuth headerAuth) {}

  /** The TLS settings of a client. */
  @Section
  public record ClientTls(
      @JsonPropertyDescription("The CA of the server. Default: the public CAs.")
          @Nullable String caPath,
      @JsonPropertyDescription("The client's certificate. Needs keyPath.")
          @Nullable String certPath,
      @JsonPropertyDescription("The certificate's key.") @Nullable String keyPath,
      @JsonPropertyDescription("The name in the server's certificate. Default: its host.")
          @Nullable String serverName,
      @JsonPropertyDescription("Accepts any certificate. Default: false.")
          @Nullable Boolean insecureSkipVerify) {}

  /** HTTP's basic authentication. */
  @Section
  public record BasicAuth(
      @JsonPropertyDescription("The user's name.") @Required @Nullable String username,
      @JsonPropertyDescription("The key of a Secret that holds the password.") @Required
          Tenants.@Nullable SecretValue passwordSecret) {}

  /** Authentication by a token. */
  @Section
  public record HeaderAuth(
      @JsonPropertyDescription("The word before the token. Default: Bearer.") @Nullable String type,
      @JsonPropertyDescription("The key of a Secret that holds the token.")
          Tenants.@Nullable SecretValue credentialsSecret,
      @JsonPropertyDescription("A file in the pod that holds it. Excludes credentialsSecret.")
          @Nullable String credentialsFile) {}

  /** One step of Prometheus' relabeling. */
  @Section
  public record Relabel(
      @JsonPropertyDescription("The labels whose values are joined and matched.")
          @Nullable List<String> sourceLabels,
      @JsonPropertyDescription("What joins them. Default: a semicolon.") @Nullable String separator,
      @JsonPropertyDescription("The label to write, for replace and hashmod.")
          @Nullable String targetLabel,
      @JsonPropertyDescription("What the joined values must match, in RE2. Default: (.*).")
          @Nullable String regex,
      @JsonPropertyDescription("The number of buckets, for hashmod.")
          @Min(0)
          @Max(Integer.MAX_VALUE)
          @Nullable Integer modulus,
      @JsonPropertyDescription("The value to write. Default: $1.") @Nullable String replacement,
      @JsonPropertyDescription("What to do. Default: replace.") @Nullable Action action) {}

  /** What a step of relabeling does. */
  public enum Action {
    @JsonProperty("replace")
    REPLACE,
    @JsonProperty("keep")
    KEEP,
    @JsonProperty("drop")
    DROP,
    @JsonProperty("hashmod")
    HASHMOD,
    @JsonProperty("labelmap")
    LABELMAP,
    @JsonProperty("labelkeep")
    LABELKEEP,
    @JsonProperty("labeldrop")
    LABELDROP
  }

  /** Prometheus' remote write. */
  @Section
  public record RemoteWrite(
      @JsonPropertyDescription("Sends the samples. Default: false, and they are lost.")
          @Nullable Boolean enabled,
      @JsonPropertyDescription("How often tenants' settings are read again. Default: 10s.")
          @Nullable String refreshPeriod,
      @JsonPropertyDescription("The server, and how to call it.")
          @Nullable RemoteWriteClient client,
      @JsonPropertyDescription("The samples on their way, for each tenant.")
          @Nullable Queue queue) {}

  /** A server that takes remote writes. */
  @Section
  public record RemoteWriteClient(
      @JsonPropertyDescription("Accepted and not used: Loki names each queue after its tenant.")
          @Nullable String name,
      @JsonPropertyDescription("The URL to post to.") @Required @Nullable String url,
      @JsonPropertyDescription("How long the server has to answer. Default: 30s.")
          @Nullable String timeout,
      @JsonPropertyDescription("The kind of credentials. Default: none.")
          @Nullable Credentials authorization,
      @JsonPropertyDescription(
              "A Secret with the keys username and password for basic, or bearer_token for bearer.")
          @Nullable String authorizationSecretName,
      @JsonPropertyDescription("More headers. They are stored in a ConfigMap, so give no secret.")
          @Nullable Map<String, String> additionalHeaders,
      @JsonPropertyDescription("Changes the labels of samples, or drops samples.") @Size(max = 100)
          @Nullable List<Relabel> relabelConfigs,
      @JsonPropertyDescription("The URL of an HTTP proxy.") @Nullable String proxyUrl,
      @JsonPropertyDescription("Follows redirects. Default: true.")
          @Nullable Boolean followRedirects) {}

  /** The credentials that a remote write carries. */
  public enum Credentials {
    @JsonProperty("none")
    NONE,
    @JsonProperty("basic")
    BASIC,
    @JsonProperty("bearer")
    BEARER
  }

  /** The queue of remote writes. The defaults are Prometheus' own. */
  @Section
  public record Queue(
      @JsonPropertyDescription("The samples that each shard holds. Default: 10000.")
          @Min(0)
          @Max(10_000_000)
          @Nullable Integer capacity,
      @JsonPropertyDescription("The most requests at once. Default: 50.") @Min(0) @Max(100_000)
          @Nullable Integer maxShards,
      @JsonPropertyDescription("The least number of shards. Default: 1.") @Min(0) @Max(100_000)
          @Nullable Integer minShards,
      @JsonPropertyDescription("The most samples in a request. Default: 2000.")
          @Min(0)
          @Max(10_000_000)
          @Nullable Integer maxSamplesPerSend,
      @JsonPropertyDescription("How long a sample waits for others. Default: 5s.")
          @Nullable String batchSendDeadline,
      @JsonPropertyDescription("The first wait after a failure. Default: 30ms.")
          @Nullable String minBackOffPeriod,
      @JsonPropertyDescription("The longest wait after a failure. Default: 5s.")
          @Nullable String maxBackOffPeriod) {}
}
