package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.api.Replication;
import io.zonestack.api.Templates;
import io.zonestack.api.Tenants;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import io.zonestack.validation.TenantChecks;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stack's gateway.
 *
 * @param name the name of its Deployment, ServiceAccount and ConfigMap, and of the Secret that the
 *     operator fills from {@code files}
 * @param tenants the spec's section, which has passed validation
 * @param files the tenants' client IDs and CAs, by their key in that Secret
 * @param certificate the serving certificate, or null for plain HTTP
 * @param serviceCa whether OpenShift's service CA issues that certificate
 * @param prefersOwnZone whether its Services and those that it calls keep traffic in its zone
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record GatewayPlan(
    String name,
    String image,
    Tenants.Mode mode,
    Tenants tenants,
    Map<String, Source> files,
    @Nullable KeyPair certificate,
    boolean serviceCa,
    List<String> serviceAliases,
    boolean prefersOwnZone) {

  /** The endings of the keys in {@link #files}. A tenant's keys start with its name and a dot. */
  public static final String CLIENT_ID = "client-id";

  public static final String ISSUER_CA = "issuer-ca";
  public static final String CLIENT_CA = "client-ca";

  /** A certificate and its key. Pods mount them from where they are, and nobody copies them. */
  public record KeyPair(Source certificate, Source privateKey) {}

  /** The {@link #name} of the gateway of the stack with this name. */
  public static String nameIn(String stack) {
    return stack + "-" + Component.GATEWAY.id();
  }

  /** Whether its ServiceAccount needs the right to create TokenReviews and SubjectAccessReviews. */
  public boolean reviewsTokens() {
    return mode.reviewsTokens();
  }

  public boolean servesTls() {
    return certificate != null;
  }

  /** Whether it has an Ingress or a Route. */
  public boolean isExposed() {
    return !Boolean.TRUE.equals(tenants.disableIngress());
  }

  /** Whether a Route takes the place of the Ingress, as on OpenShift. */
  public boolean usesRoute(Environment environment) {
    return serviceCa || Boolean.TRUE.equals(environment.openShift());
  }

  /** The tenants that the spec lists. Only the modes static and dynamic have any. */
  public List<Tenants.Authentication> authentication() {
    return requireNonNullElse(tenants.authentication(), List.of());
  }

  public Tenants.Authorization authorization() {
    return Binder.orEmpty(tenants.authorization(), Tenants.Authorization.class);
  }

  /** Whether some callers must show a certificate, so that no proxy may end their TLS. */
  public boolean checksCertificates() {
    return checksCertificates(files);
  }

  private static boolean checksCertificates(Map<String, Source> files) {
    return files.keySet().stream().anyMatch(key -> key.endsWith(CLIENT_CA));
  }

  /** Returns null for a stack without tenants. */
  static @Nullable GatewayPlan of(
      String stack, ZoneStackSpec spec, ZonePlan zones, Environment environment, Field specField) {
    Templates.Gateway template =
        Binder.orEmpty(
            Binder.orEmpty(spec.template(), Templates.class).gateway(), Templates.Gateway.class);
    Field settings = specField.get("template").get("gateway");
    Tenants tenants = spec.tenants();
    if (tenants == null) {
      if (settings.isSet() && !specField.get("tenants").isSet()) {
        settings.warning("is ignored: only a stack with spec.tenants has a gateway");
      }
      return null;
    }
    String name = nameIn(stack);
    String image = Planner.unlessEmpty(template.image());
    Syntax.IMAGE.check(image, settings.get("image"));
    Tenants.Mode mode = requireNonNullElse(tenants.mode(), Tenants.Mode.OPENSHIFT_LOGGING);
    Field field = specField.get("tenants");
    Map<String, Source> files = Map.of();
    KeyPair own = null;
    boolean serviceCa = false;
    // The rules below relate fields to each other, so a malformed one would set off false alarms.
    if (field.isSound()) {
      field = field.holding(Trees.mapper().valueToTree(tenants));
      TenantChecks.check(mode, field);
      files = files(mode, field);
      own = ownCertificate(field.get("gateway").get("tls"));
      refuseOwnName(name, files, own, field);
      serviceCa = own == null && usesServiceCa(checksCertificates(files), environment, field);
      if (mode == Tenants.Mode.PASSTHROUGH && files.isEmpty() && (own != null || serviceCa)) {
        Field ca = field.get("passthrough").get("ca");
        ca.problem("is required when the gateway serves TLS; name the CA of its callers");
      }
    }
    Boolean inZone = Binder.orEmpty(spec.replication(), Replication.class).keepTrafficInZone();
    return new GatewayPlan(
        name,
        requireNonNullElse(image, environment.gatewayImage()),
        mode,
        tenants,
        files,
        serviceCa ? issuedTo(name + "-http") : own,
        serviceCa,
        requireNonNullElse(template.serviceAliases(), List.of()),
        requireNonNullElse(inZone, !zones.maxSkews().isEmpty()));
  }

  private static Map<String, Source> files(Tenants.Mode mode, Field tenants) {
    Map<String, Source> files = new TreeMap<>();
    for (Field tenant : tenants.get("authentication").items()) {
      String prefix = tenant.get("tenantName").text() + ".";
      Field oidc = tenant.get("oidc");
      if (oidc.isSet()) {
        Field secret = oidc.get("secret").get("name");
        files.put(prefix + CLIENT_ID, Source.checked(true, secret, "clientID", secret));
        if (oidc.get("issuerCA").isSet()) {
          files.put(prefix + ISSUER_CA, Source.ofCa(oidc.get("issuerCA")));
        }
      } else if (tenant.get("mTLS").isSet()) {
        files.put(prefix + CLIENT_CA, Source.ofCa(tenant.get("mTLS").get("ca")));
      }
    }
    Field ca = tenants.get("passthrough").get("ca");
    if (mode == Tenants.Mode.PASSTHROUGH && ca.isSet()) {
      files.put(CLIENT_CA, Source.ofValue(ca));
    }
    return Collections.unmodifiableMap(files);
  }

  /** The stack writes a Secret and a ConfigMap of this name, over whatever they held. */
  private static void refuseOwnName(
      String name, Map<String, Source> files, @Nullable KeyPair own, Field tenants) {
    Stream.concat(
            files.values().stream(),
            own == null ? Stream.of() : Stream.of(own.certificate(), own.privateKey()))
        .filter(source -> source.name().equals(name))
        .forEach(
            source ->
                tenants
                    .at(source.path())
                    .refuse(
                        name,
                        "is the name of the gateway's own " + source.kind() + "; use another"));
  }

  private static @Nullable KeyPair ownCertificate(Field tls) {
    Field certificate = tls.get("certificate");
    Field key = tls.get("privateKey");
    if (certificate.isSet() != key.isSet()) {
      (key.isSet() ? certificate : key)
          .problem("is missing; set both certificate and privateKey, or neither");
    }
    return certificate.isSet() && key.isSet()
        ? new KeyPair(Source.ofValue(certificate), Source.ofValue(key))
        : null;
  }

  /**
   * Client certificates need a serving certificate. A spec with none of its own is right only for
   * OpenShift, so without a cluster to ask it is taken to be meant for that.
   */
  private static boolean usesServiceCa(boolean needed, Environment environment, Field tenants) {
    Boolean openShift = environment.openShift();
    Field tls = tenants.get("gateway").get("tls");
    if (needed && openShift == null) {
      tls.warning(
          "is not set, but callers show certificates, so the gateway serves the one that"
              + " OpenShift issues for its Service; on another cluster, set certificate and privateKey");
    } else if (needed && Boolean.FALSE.equals(openShift)) {
      tls.problem(
          "is required, because callers can show a certificate only over TLS; set certificate and"
              + " privateKey");
    }
    return requireNonNullElse(openShift, needed);
  }

  private static KeyPair issuedTo(String secret) {
    String path = "spec.tenants.gateway.tls";
    return new KeyPair(
        new Source(true, secret, "tls.crt", path), new Source(true, secret, "tls.key", path));
  }
}
