package io.zonestack.gateway.config;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The configuration file. A field is required unless it may be null or is a list. */
public record Config(
    int version,
    Mode mode,
    Listen listen,
    Loki loki,
    List<Tenant> tenants,
    List<Role> roles,
    List<RoleBinding> roleBindings,
    @Nullable Opa opa,
    @Nullable OpenShift openshift,
    @Nullable Passthrough passthrough) {

  public enum Mode {
    @JsonProperty("static")
    STATIC,
    @JsonProperty("dynamic")
    DYNAMIC,
    @JsonProperty("passthrough")
    PASSTHROUGH,
    @JsonProperty("openshift-logging")
    OPENSHIFT_LOGGING,
    @JsonProperty("openshift-network")
    OPENSHIFT_NETWORK
  }

  /** Without an address, the gateway listens on all of them. */
  public record Listen(@Nullable String address, int port, int metricsPort, @Nullable Tls tls) {}

  public record Tls(FileText certFile, FileText keyFile, @Nullable FileText caFile) {}

  public record Loki(
      int port,
      Component distributor,
      Component queryFrontend,
      @Nullable Component ruler,
      @Nullable Tls tls,
      int queryTimeoutSeconds) {}

  /**
   * @param service the Service that prefers the gateway's zone, and the name in the certificate
   * @param pods names that resolve to each ready pod
   */
  public record Component(String service, List<String> pods) {}

  /** URLs and roles use the name, and Loki sees the id. */
  public record Tenant(String name, String id, @Nullable Oidc oidc, @Nullable Mtls mTLS) {}

  public record Oidc(
      String issuerURL,
      FileText clientIDFile,
      @Nullable FileText caFile,
      @Nullable String usernameClaim,
      @Nullable String groupClaim) {}

  public record Mtls(FileText caFile) {}

  public record Role(
      String name, List<String> resources, List<String> tenants, List<String> permissions) {}

  public record RoleBinding(String name, List<String> roles, List<Subject> subjects) {}

  public record Subject(String name, SubjectKind kind) {}

  public enum SubjectKind {
    @JsonProperty("user")
    USER,
    @JsonProperty("group")
    GROUP
  }

  public record Opa(String url) {}

  public record OpenShift(
      List<String> adminGroups, String apiServer, FileText caFile, FileText tokenFile) {}

  public record Passthrough(@Nullable FileText caFile, @Nullable String defaultTenant) {}

  /** Whether any caller is known by a client certificate. */
  public boolean usesClientCertificates() {
    return mode == Mode.PASSTHROUGH || tenants.stream().anyMatch(tenant -> tenant.mTLS() != null);
  }

  /** Whether Loki reads this text as the id of exactly one tenant. */
  public static boolean isTenantId(String id) {
    return id.matches("[A-Za-z0-9!_.*'()-]{1,150}") && !id.equals(".") && !id.equals("..");
  }
}
