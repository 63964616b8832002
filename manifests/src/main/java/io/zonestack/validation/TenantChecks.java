package io.zonestack.validation;

import io.zonestack.api.Tenants.Mode;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Checks how the parts of {@code spec.tenants} fit the mode and each other. */
public final class TenantChecks {
  private TenantChecks() {}

  /** Checks a section whose fields all have the right shape. */
  public static void check(Mode mode, Field tenants) {
    Field authorization = tenants.get("authorization");
    boolean isStatic = mode == Mode.STATIC;
    onlyIf(isStatic || mode == Mode.DYNAMIC, tenants.get("authentication"), mode);
    onlyIf(isStatic, authorization.get("roles"), mode);
    onlyIf(isStatic, authorization.get("roleBindings"), mode);
    onlyIf(mode == Mode.DYNAMIC, authorization.get("opa"), mode);
    ignoredUnless(mode.reviewsTokens(), tenants.get("openshift"), mode);
    ignoredUnless(mode == Mode.PASSTHROUGH, tenants.get("passthrough"), mode);
    if (mode == Mode.OPENSHIFT_NETWORK) {
      ignoredUnless(false, tenants.get("openshift").get("otlp"), mode);
    }
    if (!tenants.isSound()) {
      return;
    }
    Set<String> names = authentication(tenants.get("authentication"));
    bindings(authorization.get("roleBindings"), roles(authorization.get("roles"), names));
    if (mode == Mode.DYNAMIC) {
      url(authorization.get("opa").get("url"), "http://opa:8181/v1/data/loki/allow");
    }
    tenants.get("openshift").get("adminGroups").items().forEach(TenantChecks::notEmpty);
    Field byDefault = tenants.get("passthrough").get("defaultTenant");
    if (!byDefault.text().isEmpty()) {
      Syntax.TENANT.check(byDefault.text(), byDefault);
    }
  }

  /** The field is required in the modes that use it, and refused in the others. */
  private static void onlyIf(boolean used, Field field, Mode mode) {
    if (used && field.value().isEmpty()) {
      field.problem("is required in the mode " + mode.id() + "; add it, or set another mode");
    } else if (!used && !field.value().isEmpty()) {
      field.problem("has no effect in the mode " + mode.id() + "; remove it, or set another mode");
    }
  }

  private static void ignoredUnless(boolean used, Field field, Mode mode) {
    if (!used && !field.value().isEmpty()) {
      field.warning("is ignored in the mode " + mode.id());
    }
  }

  /** Returns the tenants' names. */
  private static Set<String> authentication(Field list) {
    Set<String> names = new HashSet<>();
    Set<String> ids = new HashSet<>();
    for (Field tenant : list.items()) {
      Field name = tenant.get("tenantName");
      Syntax.TENANT_NAME.check(name.text(), name);
      if (!names.add(name.text())) {
        name.refuse(name.text(), "is repeated; give each tenant a name of its own");
      }
      Field id = tenant.get("tenantId");
      if (Syntax.TENANT.check(id.text(), id) && !ids.add(id.text())) {
        id.warning("is also an earlier tenant's id, so the two have the same logs");
      }
      Field oidc = tenant.get("oidc");
      if (!oidc.isSet() && !tenant.get("mTLS").isSet()) {
        tenant.problem("does not say how callers authenticate; set oidc or mTLS");
      } else if (oidc.isSet()) {
        issuer(oidc.get("issuerURL"));
        if (tenant.get("mTLS").isSet()) {
          tenant.get("mTLS").warning("is ignored while oidc is set; give it a tenant of its own");
        }
      }
    }
    return names;
  }

  private static void issuer(Field url) {
    if (url(url, "https://sso.example.com/realms/logs").filter(at -> !at.tls()).isPresent()) {
      url.warning("is plain HTTP, so whoever can answer for it can forge tokens; use https");
    }
  }

  /** Returns the roles' names. */
  private static Set<String> roles(Field list, Set<String> tenants) {
    Set<String> names = new HashSet<>();
    for (Field role : list.items()) {
      Field name = role.get("name");
      notEmpty(name);
      if (!names.add(name.text())) {
        name.refuse(name.text(), "is repeated; give each role a name of its own");
      }
      Field resources = role.get("resources");
      resources.items().forEach(TenantChecks::notEmpty);
      if (resources.value().valueStream().noneMatch(each -> each.asText().equals("logs"))) {
        resources.warning("does not list logs, so the role grants nothing");
      }
      for (Field tenant : role.get("tenants").items()) {
        if (!tenants.contains(tenant.text())) {
          tenant.warning("is no tenantName in spec.tenants.authentication, so it grants nothing");
        }
      }
    }
    return names;
  }

  private static void bindings(Field list, Set<String> roles) {
    for (Field binding : list.items()) {
      notEmpty(binding.get("name"));
      binding.get("subjects").items().forEach(subject -> notEmpty(subject.get("name")));
      for (Field role : binding.get("roles").items()) {
        if (!roles.contains(role.text())) {
          role.refuse(role.text(), "is not in spec.tenants.authorization.roles; add it there");
        }
      }
    }
  }

  private static void notEmpty(Field name) {
    if (name.text().isBlank()) {
      name.problem("is empty; give a name");
    }
  }

  /** The message does not quote the value, because a URL can hold a password. */
  private static Optional<Endpoint> url(Field field, String example) {
    Optional<Endpoint> endpoint = Endpoint.of(field.text());
    if (endpoint.isEmpty()) {
      field.problem("must be an http or https URL with no user or password, such as " + example);
    }
    return endpoint;
  }
}
