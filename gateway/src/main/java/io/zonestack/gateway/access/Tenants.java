package io.zonestack.gateway.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Ticker;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.config.FileText;
import io.zonestack.gateway.config.Pem;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.gateway.request.Route;
import io.zonestack.logql.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tenants of one configuration, each with its way to know callers and to decide. */
public final class Tenants {
  public record Tenant(String id, Authenticator authenticator, Authorizer authorizer) {}

  /** Asks Loki for the values of a label that a request could meet. */
  public interface LabelValues {
    Future<List<String>> of(String tenantId, String label, LokiRequest request);
  }

  private record Issuer(String url, @Nullable FileText ca) {}

  private final Vertx vertx;
  private final HttpClient client;
  private final Ticker clock;
  private final Config config;
  private final Map<String, Tenant> byName = new HashMap<>();
  private final Map<Issuer, IssuerKeys> issuers = new HashMap<>();
  private final Authenticator passthrough;

  /**
   * No decision is taken over from the previous configuration. The issuers' keys are, so that an
   * edit during an issuer's outage locks nobody out.
   */
  public Tenants(
      Vertx vertx,
      HttpClient client,
      Ticker clock,
      Config config,
      LabelValues loki,
      @Nullable Tenants previous) {
    this.vertx = vertx;
    this.client = client;
    this.clock = clock;
    this.config = config;
    FileText ca = config.passthrough() == null ? null : config.passthrough().caFile();
    passthrough =
        ca == null
            ? credentials -> Future.succeededFuture(new Caller("", List.of()))
            : new ClientCertificates(Pem.trustManager(vertx, ca), false, clock);
    for (Config.Tenant tenant : config.tenants()) {
      Authorizer authorizer =
          config.opa() == null
              ? new StaticRoles(config.roles(), config.roleBindings())
              : new OpaPolicy(jsonClient(null), config.opa().url(), tenant.id());
      byName.put(
          tenant.name(),
          new Tenant(
              tenant.id(),
              authenticator(tenant, previous == null ? Map.of() : previous.issuers),
              authorizer));
    }
    Config.OpenShift openshift = config.openshift();
    if (openshift != null) {
      var cluster = new ApiServer(jsonClient(openshift.caFile()), openshift, clock);
      var rbac = new ClusterRbac(cluster, openshift.adminGroups(), loki);
      List<String> names =
          config.mode() == Config.Mode.OPENSHIFT_NETWORK
              ? List.of("network")
              : List.of("application", "infrastructure", "audit");
      names.forEach(name -> byName.put(name, new Tenant(name, cluster, rbac)));
    }
  }

  public boolean passthrough() {
    return config.mode() == Config.Mode.PASSTHROUGH;
  }

  /** The tenant that the path names or, in the passthrough mode, the header. */
  public Tenant of(Route route, MultiMap headers) {
    if (!passthrough()) {
      Tenant tenant = byName.get(route.tenant());
      if (tenant == null) {
        throw new Refusal(401, "no such tenant; check the name after /api/logs/v1/");
      }
      return tenant;
    }
    String id = String.join(",", headers.getAll("X-Scope-OrgID"));
    if (id.isEmpty() && config.passthrough() != null) {
      id = requireNonNullElse(config.passthrough().defaultTenant(), "");
    }
    if (!Stream.of(id.split("\\|", -1)).allMatch(Config::isTenantId)) {
      throw new Refusal(
          400, "send one header X-Scope-OrgID, with a tenant of letters, digits and !-_.*'()");
    }
    return new Tenant(
        id,
        passthrough,
        (caller, credentials, request) -> Future.succeededFuture(Scope.EVERYTHING));
  }

  private Authenticator authenticator(Config.Tenant tenant, Map<Issuer, IssuerKeys> known) {
    Config.Oidc oidc = tenant.oidc();
    if (oidc == null) {
      return new ClientCertificates(
          Pem.trustManager(vertx, requireNonNull(tenant.mTLS()).caFile()), true, clock);
    }
    IssuerKeys keys =
        issuers.computeIfAbsent(
            new Issuer(oidc.issuerURL(), oidc.caFile()),
            issuer ->
                known.getOrDefault(
                    issuer, new IssuerKeys(vertx, jsonClient(issuer.ca()), issuer.url(), clock)));
    return new OidcTokens(oidc, keys, clock);
  }

  private JsonClient jsonClient(@Nullable FileText ca) {
    return new JsonClient(client, Pem.client(vertx, ca));
  }
}
