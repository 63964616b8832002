package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who may push and query through the gateway. The fields are those of a LokiStack. */
@Section
public record Tenants(
    @JsonPropertyDescription(
            "How the gateway authenticates and authorizes callers. Default: openshift-logging.")
        @Nullable Mode mode,
    @JsonPropertyDescription("The tenants of the modes static and dynamic.") @Size(max = 1000)
        @Nullable List<Authentication> authentication,
    @JsonPropertyDescription("Roles for the mode static, or an OPA server for the mode dynamic.")
        @Nullable Authorization authorization,
    @JsonPropertyDescription("Settings of the two OpenShift modes.") @Nullable OpenShift openshift,
    @JsonPropertyDescription("Settings of the mode passthrough.") @Nullable Passthrough passthrough,
    @JsonPropertyDescription("Settings of the gateway's server.") @Nullable Server gateway,
    @JsonPropertyDescription("Leaves out the Ingress, or on OpenShift the Route. Default: false.")
        @Nullable Boolean disableIngress) {

  /** A way to authenticate and authorize. */
  public enum Mode {
    @JsonProperty("static")
    STATIC("static"),
    @JsonProperty("dynamic")
    DYNAMIC("dynamic"),
    @JsonProperty("openshift-logging")
    OPENSHIFT_LOGGING("openshift-logging"),
    @JsonProperty("openshift-network")
    OPENSHIFT_NETWORK("openshift-network"),
    @JsonProperty("passthrough")
    PASSTHROUGH("passthrough");

    private final String id;

    Mode(String id) {
      this.id = id;
    }

    /** The name in a spec. */
    public String id() {
      return id;
    }

    /** Whether the gateway asks the API server who a caller is and what they may do. */
    public boolean reviewsTokens() {
      return this == OPENSHIFT_LOGGING || this == OPENSHIFT_NETWORK;
    }
  }

  /** One tenant, and how its callers prove who they are. */
  @Section
  public record Authentication(
      @JsonPropertyDescription("The tenant's name in URLs and in roles.") @Required
          @Nullable String tenantName,
      @JsonPropertyDescription("The tenant's id in Loki, in the store and in spec.limits.tenants.")
          @Required
          @Nullable String tenantId,
      @JsonPropertyDescription("Callers send a bearer token of this issuer.") @Nullable Oidc oidc,
      @JsonPropertyDescription("Callers show a client certificate. Ignored if oidc is set.")
          @Nullable MutualTls mTLS) {}

  /** An OpenID Connect issuer. */
  @Section
  public record Oidc(
      @JsonPropertyDescription(
              "A Secret whose key clientID holds the audience that tokens must have.")
          @Required
          @Nullable SecretName secret,
      @JsonPropertyDescription("The issuer's URL, exactly as its tokens give it.") @Required
          @Nullable String issuerURL,
      @JsonPropertyDescription("The CA of the issuer's server. Default: the public CAs.")
          @Nullable Ca issuerCA,
      @JsonPropertyDescription("Accepted and not used: the gateway has no browser login.")
          @Nullable String redirectURL,
      @JsonPropertyDescription("The claim that names the user. Default: sub.")
          @Nullable String usernameClaim,
      @JsonPropertyDescription("The claim that lists the user's groups. Default: none.")
          @Nullable String groupClaim) {}

  /** A reference to a Secret. */
  @Section
  public record SecretName(
      @JsonPropertyDescription("The name of a Secret in the stack's namespace.") @Required
          @Nullable String name) {}

  /** Authentication by client certificate. */
  @Section
  public record MutualTls(
      @JsonPropertyDescription("The CA that signs the callers' certificates.") @Required
          @Nullable Ca ca) {}

  /** A reference to a CA bundle. */
  @Section
  public record Ca(
      @JsonPropertyDescription("The name of a ConfigMap in the stack's namespace.") @Required
          @Nullable String caName,
      @JsonPropertyDescription(
              "The key of the PEM bundle in that ConfigMap. Default: service-ca.crt.")
          @Nullable String caKey) {}

  /** What authenticated callers may do. */
  @Section
  public record Authorization(
      @JsonPropertyDescription("The server that decides each request in the mode dynamic.")
          @Nullable Opa opa,
      @JsonPropertyDescription("Sets of permissions, for the mode static.") @Size(max = 2000)
          @Nullable List<Role> roles,
      @JsonPropertyDescription("Who has which roles, for the mode static.") @Size(max = 2000)
          @Nullable List<RoleBinding> roleBindings) {}

  /** An Open Policy Agent, or a server that answers like one. */
  @Section
  public record Opa(
      @JsonPropertyDescription(
              "The URL of the decision, such as http://opa:8181/v1/data/loki/allow.")
          @Required
          @Nullable String url) {}

  /** Permissions on some tenants. */
  @Section
  public record Role(
      @JsonPropertyDescription("The role's name in roleBindings.") @Required @Nullable String name,
      @JsonPropertyDescription("The role grants nothing unless this lists logs.") @Required
          @Nullable List<String> resources,
      @JsonPropertyDescription("The tenants, by tenantName.") @Required
          @Nullable List<String> tenants,
      @JsonPropertyDescription("What the role allows. Neither implies the other.") @Required
          @Nullable List<Permission> permissions) {}

  /** What a role can allow. */
  public enum Permission {
    @JsonProperty("read")
    READ,
    @JsonProperty("write")
    WRITE
  }

  /** Gives roles to users and groups. */
  @Section
  public record RoleBinding(
      @JsonPropertyDescription("The binding's name.") @Required @Nullable String name,
      @JsonPropertyDescription("The names of the roles.") @Required @Nullable List<String> roles,
      @JsonPropertyDescription("The users and groups that get them.") @Required
          @Nullable List<Subject> subjects) {}

  /** A user or a group. */
  @Section
  public record Subject(
      @JsonPropertyDescription("The name, exactly as the token or the certificate has it.")
          @Required
          @Nullable String name,
      @JsonPropertyDescription("Whether the name is a user's or a group's.") @Required
          @Nullable SubjectKind kind) {}

  /** What a subject's name stands for. */
  public enum SubjectKind {
    @JsonProperty("user")
    USER,
    @JsonProperty("group")
    GROUP
  }

  /** Settings of the two OpenShift modes. */
  @Section
  public record OpenShift(
      @JsonPropertyDescription(
              "Groups whose members read every namespace, if they have a cluster-wide grant. "
                  + "Default: system:cluster-admins, cluster-admin and dedicated-admin.")
          @Nullable List<String> adminGroups,
      @JsonPropertyDescription("How the mode openshift-logging labels lines that come by OTLP.")
          @Nullable Otlp otlp) {}

  /** The stream labels of lines that come by OTLP. */
  @Section
  public record Otlp(
      @JsonPropertyDescription(
              "Also makes stream labels of the pod, container, node, workload and service "
                  + "names, which OpenShift's console filters by. Default: false.")
          @Nullable Boolean enableConsoleLabels) {}

  /** Settings of the mode in which callers name their tenant themselves. */
  @Section
  public record Passthrough(
      @JsonPropertyDescription(
              "The CA that signs the callers' certificates. Required when the gateway serves TLS.")
          @Nullable Value ca,
      @JsonPropertyDescription(
              "The tenant id of a request without X-Scope-OrgID. Default: it is refused.")
          @Nullable String defaultTenant) {}

  /** Settings of the gateway's server. */
  @Section
  public record Server(
      @JsonPropertyDescription(
              "The gateway's own certificate. Default: the service CA's on OpenShift, and "
                  + "plain HTTP elsewhere.")
          @Nullable Tls tls) {}

  /** A serving certificate. */
  @Section
  public record Tls(
      @JsonPropertyDescription("The PEM certificate, followed by its chain. Needs privateKey.")
          @Nullable Value certificate,
      @JsonPropertyDescription("The certificate's PEM key.") @Nullable SecretValue privateKey,
      @JsonPropertyDescription("Accepted and not used: nothing in the stack calls the gateway.")
          @Nullable Value ca) {}

  /** One key of a ConfigMap or of a Secret. */
  @Section
  public record Value(
      @JsonPropertyDescription("The key that holds the value.") @Required @Nullable String key,
      @JsonPropertyDescription("A ConfigMap in the stack's namespace. Excludes secretName.")
          @Nullable String configMapName,
      @JsonPropertyDescription("A Secret in the stack's namespace. Excludes configMapName.")
          @Nullable String secretName) {}

  /** One key of a Secret. */
  @Section
  public record SecretValue(
      @JsonPropertyDescription("The key that holds the value.") @Required @Nullable String key,
      @JsonPropertyDescription("A Secret in the stack's namespace.") @Required
          @Nullable String secretName) {}
}
