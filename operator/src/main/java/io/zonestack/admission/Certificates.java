package io.zonestack.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Gauge;
import io.zonestack.api.Keys;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the certificate in its Secret, which the leader writes and every replica serves from. A new
 * certificate is first added to the registered bundle beside the old one, and served only once the
 * API servers have had time to load that, so that no call fails in between.
 */
final class Certificates {
  private static final Logger LOG = LoggerFactory.getLogger(Certificates.class);
  private static final String SECRET = "zonestack-webhook-tls";

  /** How long API servers get to load a changed bundle. */
  private static final Duration SETTLE = Duration.ofSeconds(3);

  /** How long a replaced certificate stays trusted, for replicas that are slow to switch. */
  private static final Duration OVERLAP = Duration.ofMinutes(10);

  private final OperatorContext context;
  private final Endpoint endpoint;
  private final Configurations configurations;
  private final Key key;
  private final Set<String> names;
  private final Cache<Optional<ServingCertificate>> secret;
  private final ServingKeys keys = new ServingKeys();
  private final WorkQueue<String> switching;
  private @Nullable ServingCertificate candidate;
  private Instant trustedSince = Instant.MIN;

  Certificates(OperatorContext context, Endpoint endpoint, Configurations configurations) {
    this.context = context;
    this.endpoint = endpoint;
    this.configurations = configurations;
    this.key = new Key(context.scope().home(), SECRET);
    this.names = endpoint.names(key.namespace());
    this.secret =
        context
            .watches()
            .open(
                ListSelector.of(Kind.SECRET).in(key.namespace()).named(SECRET),
                ServingCertificate::read);
    this.switching =
        context.queue("certificate", 1, configurations.caches(), unused -> switchOver());
    onChange(() -> switching.add(SECRET));
    configurations.onChange(() -> switching.add(SECRET));
    Gauge.builder(
            "zonestack.certificate.expiry.timestamp.seconds",
            () ->
                keys.current()
                    .map(served -> (double) served.expires().getEpochSecond())
                    .orElse(Double.NaN))
        .description("When the certificate that this replica serves expires")
        .register(context.metrics());
  }

  ServingKeys keys() {
    return keys;
  }

  Cache<?> cache() {
    return secret;
  }

  void onChange(Runnable listener) {
    secret.onChange((changed, before, after) -> listener.run());
  }

  /** Whether the API server would accept this replica's certificate. */
  boolean isServing() {
    return keys.current().filter(this::isUsable).isPresent();
  }

  /** The leader's part: returns the stored certificate, having replaced it if it is due. */
  ServingCertificate renew() {
    Optional<ServingCertificate> cached = stored().filter(this::isGood);
    if (cached.isPresent()) {
      return cached.get();
    }
    Rest rest = context.leaderRest();
    Optional<ObjectNode> live = rest.get(Kind.SECRET, key);
    Optional<ServingCertificate> current =
        live.flatMap(ServingCertificate::read).filter(this::isGood);
    if (current.isPresent()) {
      return current.get();
    }
    ServingCertificate issued = Issuer.issue(names, now(), endpoint.certificateLifetime());
    ObjectNode next =
        live.orElseGet(() -> Kind.SECRET.skeleton(key).put("type", "kubernetes.io/tls"));
    next.withObject("/metadata/labels").put(Keys.NAME, Keys.MANAGER);
    next.set("data", issued.secretData());
    if (live.isPresent()) {
      rest.update(Kind.SECRET, next);
    } else {
      rest.create(Kind.SECRET, next);
    }
    LOG.info("Issued {} for {}, valid until {}", issued, names, issued.expires());
    return issued;
  }

  /** What the API server is to trust: the newest certificate, and for a while those before it. */
  String bundle(ServingCertificate newest) {
    Set<X509Certificate> trusted = new LinkedHashSet<>(List.of(newest.certificate()));
    if (now().isBefore(newest.issued().plus(OVERLAP))) {
      trusted.addAll(configurations.trusted());
      keys.current().ifPresent(served -> trusted.add(served.certificate()));
    }
    return ServingCertificate.bundle(
        trusted.stream()
            .filter(each -> each.getNotAfter().toInstant().isAfter(now()))
            .limit(8)
            .toList());
  }

  private void switchOver() {
    ServingCertificate newest = stored().orElse(null);
    if (newest == null || keys.current().equals(Optional.of(newest))) {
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
    keys.serve(newest);
    LOG.info("Serving {}", newest);
  }

  private Optional<ServingCertificate> stored() {
    return secret.get(key).flatMap(identity -> identity);
  }

  private boolean isGood(ServingCertificate identity) {
    return identity.serves(names, now()) && now().isBefore(identity.renewAt());
  }

  private boolean isUsable(ServingCertificate identity) {
    return identity.serves(names, now()) && configurations.trusts(identity.certificate());
  }

  private Instant now() {
    return context.clock().instant();
  }
}
