package io.zonestack.component;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Limits;
import io.zonestack.api.Tenants;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.render.Output;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the gateway's configuration. It names the files that hold Secrets' data, and has none. */
final class GatewayConfig {
  static final String FILE = "gateway.yaml";

  private static final String ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";
  private static final List<String> ADMIN_GROUPS =
      List.of("system:cluster-admins", "cluster-admin", "dedicated-admin");

  private GatewayConfig() {}

  static String of(Plan plan) {
    GatewayPlan gateway = Gateway.in(plan);
    ObjectNode config = Trees.object().put("version", 1).put("mode", gateway.mode().id());
    ObjectNode listen =
        config
            .putObject("listen")
            .put("port", Port.PUBLIC.number)
            .put("metricsPort", Port.GATEWAY_METRICS.number);
    if (gateway.servesTls()) {
      listen
          .putObject("tls")
          .put("certFile", GatewayPod.TLS_DIR + "/tls.crt")
          .put("keyFile", GatewayPod.TLS_DIR + "/tls.key");
    }
    loki(config.putObject("loki"), plan);
    gateway.authentication().forEach(each -> config.withArrayProperty("tenants").add(tenant(each)));
    switch (gateway.mode()) {
      case STATIC -> roles(config, gateway);
      case DYNAMIC ->
          config.putObject("opa").put("url", requireNonNull(gateway.authorization().opa()).url());
      case OPENSHIFT_LOGGING, OPENSHIFT_NETWORK ->
          openShift(config.putObject("openshift"), gateway);
      case PASSTHROUGH -> passthrough(config.putObject("passthrough"), gateway);
    }
    return Output.yaml(config);
  }

  /** The longest that Loki lets any tenant's query run, rounded up. */
  static long queryTimeoutSeconds(Plan plan) {
    Stream<String> inLimits =
        Stream.concat(
                Stream.of(plan.limits().defaults(), plan.limits().global()),
                plan.limits().tenants().values().stream())
            .map(Limits.Tenant::queries)
            .filter(Objects::nonNull)
            .map(queries -> requireNonNullElse(queries.queryTimeout(), ""));
    Duration longest =
        Stream.concat(
                inLimits, Stream.of(plan.config().at("/limits_config/query_timeout").asText()))
            .flatMap(text -> Durations.parseWithDays(text).stream())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return longest.plusMillis(999).toSeconds();
  }

  private static void loki(ObjectNode loki, Plan plan) {
    loki.put("port", Port.HTTP.number);
    backEnd(loki.putObject("distributor"), plan, Component.DISTRIBUTOR);
    backEnd(loki.putObject("queryFrontend"), plan, Component.QUERY_FRONTEND);
    if (plan.runs(Component.RULER)) {
      backEnd(loki.putObject("ruler"), plan, Component.RULER);
    }
    if (plan.internalTls()) {
      loki.putObject("tls")
          .put("certFile", InternalTls.CERTIFICATE)
          .put("keyFile", InternalTls.KEY)
          .put("caFile", InternalTls.CA);
    }
    loki.put("queryTimeoutSeconds", queryTimeoutSeconds(plan));
  }

  private static void backEnd(ObjectNode backEnd, Plan plan, Component component) {
    backEnd
        .put("service", plan.serverName(component))
        .putArray("pods")
        .add(plan.hostOf(Services.name(plan, component, Port.GRPC)));
  }

  private static ObjectNode tenant(Tenants.Authentication given) {
    ObjectNode tenant = Trees.object().put("name", given.tenantName()).put("id", given.tenantId());
    String files = GatewayPod.TENANTS_DIR + "/" + given.tenantName() + ".";
    Tenants.Oidc issuer = given.oidc();
    if (issuer == null) {
      tenant.putObject("mTLS").put("caFile", files + GatewayPlan.CLIENT_CA);
      return tenant;
    }
    ObjectNode oidc =
        tenant
            .putObject("oidc")
            .put("issuerURL", issuer.issuerURL())
            .put("clientIDFile", files + GatewayPlan.CLIENT_ID);
    if (issuer.issuerCA() != null) {
      oidc.put("caFile", files + GatewayPlan.ISSUER_CA);
    }
    putUnlessEmpty(oidc, "usernameClaim", issuer.usernameClaim());
    putUnlessEmpty(oidc, "groupClaim", issuer.groupClaim());
    return tenant;
  }

  /** A role may name a tenant that the spec no longer has. That grants nothing, and is left out. */
  private static void roles(ObjectNode config, GatewayPlan gateway) {
    Set<String> known =
        gateway.authentication().stream()
            .map(Tenants.Authentication::tenantName)
            .collect(Collectors.toSet());
    ArrayNode roles = config.putArray("roles");
    for (Tenants.Role role : requireNonNull(gateway.authorization().roles())) {
      ObjectNode tree = Trees.mapper().valueToTree(role);
      tree.withArrayProperty("tenants").removeIf(tenant -> !known.contains(tenant.asText()));
      roles.add(tree);
    }
    config.set("roleBindings", Trees.mapper().valueToTree(gateway.authorization().roleBindings()));
  }

  private static void openShift(ObjectNode section, GatewayPlan gateway) {
    Tenants.OpenShift given =
        Binder.orEmpty(gateway.tenants().openshift(), Tenants.OpenShift.class);
    requireNonNullElse(given.adminGroups(), ADMIN_GROUPS)
        .forEach(section.putArray("adminGroups")::add);
    section
        .put("apiServer", "https://kubernetes.default.svc")
        .put("caFile", ACCOUNT_DIR + "/ca.crt")
        .put("tokenFile", ACCOUNT_DIR + "/token");
  }

  private static void passthrough(ObjectNode section, GatewayPlan gateway) {
    if (gateway.checksCertificates()) {
      section.put("caFile", GatewayPod.TENANTS_DIR + "/" + GatewayPlan.CLIENT_CA);
    }
    Tenants.Passthrough given =
        Binder.orEmpty(gateway.tenants().passthrough(), Tenants.Passthrough.class);
    putUnlessEmpty(section, "defaultTenant", given.defaultTenant());
  }

  private static void putUnlessEmpty(ObjectNode section, String key, @Nullable String text) {
    if (text != null && !text.isEmpty()) {
      section.put(key, text);
    }
  }
}
