package io.zonestack.gateway.config;

import io.zonestack.gateway.config.Config.Mode;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashSet;
import java.util.Set;

/** The rules that hold between the fields of a configuration. */
final class ConfigRules {
  private static final String TENANT_ID = "must be 1 to 150 letters, digits and !-_.*'()";

  private ConfigRules() {}

  static void check(Config config) {
    require(config.version() == 1, "version", "must be 1; a later one needs a newer gateway image");
    requirePort(config.listen().port(), "listen.port");
    requirePort(config.listen().metricsPort(), "listen.metricsPort");
    requirePort(config.loki().port(), "loki.port");
    require(
        config.loki().queryTimeoutSeconds() > 0, "loki.queryTimeoutSeconds", "must be 1 or more");

    Mode mode = config.mode();
    boolean namesTenants = mode == Mode.STATIC || mode == Mode.DYNAMIC;
    boolean reviews = mode == Mode.OPENSHIFT_LOGGING || mode == Mode.OPENSHIFT_NETWORK;
    section("tenants", !config.tenants().isEmpty(), namesTenants);
    section("opa", config.opa() != null, mode == Mode.DYNAMIC);
    section("openshift", config.openshift() != null, reviews);
    if (mode != Mode.STATIC) {
      section("roles", !config.roles().isEmpty(), false);
      section("roleBindings", !config.roleBindings().isEmpty(), false);
    }
    if (config.opa() != null) {
      requireUrl(config.opa().url(), "opa.url");
    }
    if (config.openshift() != null) {
      requireUrl(config.openshift().apiServer(), "openshift.apiServer");
    }
    checkTenants(config);
    checkPassthrough(config);
  }

  private static void checkTenants(Config config) {
    Set<String> names = new HashSet<>();
    for (Config.Tenant tenant : config.tenants()) {
      String field = "tenants[" + names.size() + "]";
      require(names.add(tenant.name()), field + ".name", "is used twice; rename one");
      require(Config.isTenantId(tenant.id()), field + ".id", TENANT_ID);
      require(
          (tenant.oidc() == null) != (tenant.mTLS() == null),
          field,
          "must have one of oidc and mTLS");
      if (tenant.oidc() == null) {
        require(config.listen().tls() != null, field + ".mTLS", "needs TLS; set listen.tls");
      } else {
        requireUrl(tenant.oidc().issuerURL(), field + ".oidc.issuerURL");
        require(
            !tenant.oidc().clientIDFile().text().isBlank(),
            field + ".oidc.clientIDFile",
            "is empty; put the client ID in it");
      }
    }
  }

  private static void checkPassthrough(Config config) {
    Config.Passthrough passthrough = config.passthrough();
    if (config.mode() != Mode.PASSTHROUGH) {
      section("passthrough", passthrough != null, false);
      return;
    }
    require(
        (passthrough != null && passthrough.caFile() != null) == (config.listen().tls() != null),
        "passthrough.caFile",
        "goes with listen.tls; set both or neither");
    if (passthrough != null && passthrough.defaultTenant() != null) {
      require(
          Config.isTenantId(passthrough.defaultTenant()), "passthrough.defaultTenant", TENANT_ID);
    }
  }

  private static void section(String field, boolean present, boolean wanted) {
    require(
        present == wanted,
        field,
        wanted ? "is required in this mode; add it" : "is not used in this mode; remove it");
  }

  private static void requirePort(int port, String field) {
    require(port > 0 && port < 65_536, field, "must be from 1 to 65535");
  }

  private static void requireUrl(String url, String field) {
    String problem = "must be an http:// or https:// URL";
    try {
      require(url.matches("https?://.+") && new URI(url).getRawAuthority() != null, field, problem);
    } catch (URISyntaxException e) {
      throw new BadConfigException(field, problem);
    }
  }

  private static void require(boolean holds, String field, String problem) {
    if (!holds) {
      throw new BadConfigException(field, problem);
    }
  }
}
