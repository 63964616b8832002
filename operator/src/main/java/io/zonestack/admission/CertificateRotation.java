package io.zonestack.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.micrometer.core.instrument.Gauge;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.pki.CertificateIssuer;
import io.zonestack.pki.ServingCertificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the webhooks' certificate in a Secret, which the leader writes and every replica reads.
 *
 * <p>A new certificate is first added to the registered CA bundle, beside the old one. Replicas
 * serve it only once the API servers have had time to load that bundle, so no call fails.
 */
final class CertificateRotation {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateRotation.class);
  private static final String SECRET = "zonestack-webhook-tls";

  /** How long API servers get to load a changed bundle. */
  private static final Duration SETTLE = Duration.ofSeconds(3);

  /** How long a replaced certificate stays trusted, for replicas that are slow to switch. */
  private static final Duration OVERLAP = Duration.ofMinutes(10);

  private final OperatorContext context;
  private final WebhookSettings settings;
  private final WebhookConfigurations configurations;
  private final Key key;
  private final Set<String> names;
  private final Cache<Optional<ServingCertificate>> secret;
  private final Consumer<ServingCertificate> server;
  private final WorkQueue<String> switching;
  private volatile Optional<ServingCertificate> served = Optional.empty();

  /** The next certificate to serve, which the CA bundle has held since {@link #trustedSince}. */
  private @Nullable ServingCertificate candidate;

  private Instant trustedSince = Instant.MIN;

  CertificateRotation(
      OperatorContext context,
      WebhookSettings settings,
      WebhookConfigurations configurations,
      Consumer<ServingCertificate> server) {
    this.server = server;
    this.context = context;
    this.settings = settings;
    this.configurations = configurations;
    this.key = new Key(context.scope().home(), SECRET);
    this.names = settings.hostNames(key.namespace());
    ListSelector selector = ListSelector.of(Kind.SECRET).in(key.namespace()).named(SECRET);
    this.secret = context.watches().open(selector, CertificateRotation::parse);
    this.switching =
        context.queue("certificate", 1, configurations.caches(), unused -> switchOver());
    onChange(() -> switching.add(SECRET));
    configurations.onChange(() -> switching.add(SECRET));
    Gauge.builder("zonestack.certificate.expiry.timestamp.seconds", this::expirySeconds)
        .description("When the certificate that this replica serves expires")
        .register(context.metrics());
  }

  Cache<?> cache() {
    return secret;
  }

  void onChange(Runnable listener) {
    secret.onChange((changed, before, after) -> listener.run());
  }

  /** Returns whether the API server would accept this replica's certificate. */
  boolean isServing() {
    return served
        .filter(each -> each.isValidFor(names, now()) && configurations.trusts(each.certificate()))
        .isPresent();
  }

  /** Returns the stored certificate, after replacing it if it is due. Only the leader calls it. */
  ServingCertificate renew() {
    Optional<ServingCertificate> cached = stored().filter(this::needsNoRenewal);
    if (cached.isPresent()) {
      return cached.get();
    }
    var secrets = context.leaderClient().secrets().inNamespace(key.namespace());
    Optional<Secret> live = Optional.ofNullable(secrets.withName(SECRET).get());
    Optional<ServingCertificate> current =
        live.map(Secret::getData)
            .flatMap(ServingCertificate::fromSecretData)
            .filter(this::needsNoRenewal);
    if (current.isPresent()) {
      return current.get();
    }
    ServingCertificate issued =
        CertificateIssuer.selfSigned(names, now(), settings.certificateLifetime());
    Resource<Secret> next =
        secrets.resource(
            live.map(SecretBuilder::new)
                .orElseGet(() -> new SecretBuilder().withType("kubernetes.io/tls"))
                .editOrNewMetadata()
                .withName(SECRET)
                .addToLabels(Keys.NAME, Keys.MANAGER)
                .endMetadata()
                .withData(issued.toSecretData())
                .build());
    if (live.isPresent()) {
      next.update();
    } else {
      next.create();
    }
    LOG.info("Issued {} for {}, valid until {}", issued, names, issued.expires());
    return issued;
  }

  /** Returns what the API server is to trust: the newest certificate, and briefly older ones. */
  String caBundle(ServingCertificate newest) {
    Set<X509Certificate> trusted = new LinkedHashSet<>(List.of(newest.certificate()));
    if (now().isBefore(newest.issued().plus(OVERLAP))) {
      trusted.addAll(configurations.trusted());
      served.ifPresent(current -> trusted.add(current.certificate()));
    }
    trusted.removeIf(each -> !each.getNotAfter().toInstant().isAfter(now()));
    // Between renewals the stored text is the bundle, so the issuer need not be loaded.
    return trusted.size() == 1
        ? newest.certificateData()
        : CertificateIssuer.bundle(trusted.stream().limit(8).toList());
  }

  /** Serves the stored certificate: at once if calls fail anyway, or else once it is trusted. */
  private void switchOver() {
    ServingCertificate newest = stored().orElse(null);
    if (newest == null || served.equals(Optional.of(newest))) {
      return;
    }
    if (isServing()) {
      if (!configurations.trusts(newest.certificate())) {
        candidate = null;
        return;
      }
      if (!newest.equals(candidate)) {
        candidate = newest;
        trustedSince = now();
      }
      Duration left = Duration.between(now(), trustedSince.plus(SETTLE));
      if (!left.isNegative()) {
        switching.addAfter(SECRET, left);
        return;
      }
    }
    server.accept(newest);
    served = Optional.of(newest);
    LOG.info("Serving {}", newest);
  }

  private Optional<ServingCertificate> stored() {
    return secret.get(key).flatMap(each -> each);
  }

  private boolean needsNoRenewal(ServingCertificate each) {
    return each.isValidFor(names, now()) && now().isBefore(each.renewAt());
  }

  private static Optional<ServingCertificate> parse(ObjectNode secret) {
    return ServingCertificate.fromSecretData(Json.as(secret, Secret.class).getData());
  }

  private double expirySeconds() {
    return served.map(each -> (double) each.expires().getEpochSecond()).orElse(Double.NaN);
  }

  private Instant now() {
    return context.clock().instant();
  }
}
