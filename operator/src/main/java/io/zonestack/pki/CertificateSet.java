package io.zonestack.pki;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A CA and the leaves that it signs, as their Secrets hold them. {@link #renewed} decides what they
 * should hold next. It reads no clock and calls nothing, though its new keys are random.
 *
 * <p>The peers read their leaves at each handshake, but their CA bundle only at start. So a CA is
 * renewed with its own key, and the bundles of before and after trust the same leaves. Only a lost
 * CA gets a new key, in three steps: the bundle gains the new CA; once every peer has that bundle,
 * the leaves are issued again; once every peer has those, the bundle drops the old CA.
 *
 * @param ca null if it is missing or damaged
 * @param leaves by name, without those that are missing or damaged
 */
public record CertificateSet(@Nullable TlsSecret ca, Map<String, TlsSecret> leaves) {
  static final Duration CA_LIFETIME = Duration.ofDays(3650);
  static final Duration LEAF_LIFETIME = Duration.ofDays(90);

  /** How long a kubelet is given to bring a changed Secret to its pods. It needs about a minute. */
  static final Duration DELIVERY = Duration.ofMinutes(10);

  /** A leaf with this long left stops waiting for the peers, since its expiry would cut off all. */
  private static final Duration LAST_CALL = Duration.ofDays(14);

  /**
   * Returns the set as it should be now, with exactly the wanted leaves.
   *
   * @param peersHave whether every running peer was started with a bundle
   */
  public CertificateSet renewed(
      Map<String, Leaf> wanted, Predicate<String> peersHave, Instant now) {
    ServingCertificate signer = signer(now);
    List<X509Certificate> trusted = new ArrayList<>(List.of(signer.certificate()));
    trusted.addAll(formerCas(signer, wanted.keySet(), now));
    String bundle =
        ca != null && ca.trusted().equals(trusted)
            ? ca.caData()
            : CertificateIssuer.bundle(trusted);
    boolean signerIsTrusted =
        trusted.size() == 1 || (peersHave.test(bundle) && isDelivered(signer, now));

    Map<String, TlsSecret> next = new TreeMap<>();
    wanted.forEach(
        (name, leaf) -> {
          ServingCertificate identity =
              Optional.ofNullable(leaves.get(name))
                  .map(TlsSecret::identity)
                  .filter(old -> works(old, leaf, trusted, now))
                  .filter(old -> now.plus(LAST_CALL).isBefore(old.expires()))
                  .filter(old -> !signerIsTrusted || isCurrent(old, signer, now))
                  .orElseGet(() -> CertificateIssuer.leaf(signer, leaf, now, LEAF_LIFETIME));
          next.put(name, new TlsSecret(identity, bundle));
        });
    return new CertificateSet(new TlsSecret(signer, bundle), next);
  }

  private ServingCertificate signer(Instant now) {
    if (ca == null || ca.identity().certificate().getBasicConstraints() < 0) {
      return CertificateIssuer.authority(null, now, CA_LIFETIME);
    }
    return now.isBefore(ca.identity().renewAt())
        ? ca.identity()
        : CertificateIssuer.authority(ca.identity(), now, CA_LIFETIME);
  }

  /** The CAs whose key is lost, and whose leaves a peer may still present. */
  private List<X509Certificate> formerCas(
      ServingCertificate signer, Set<String> wanted, Instant now) {
    List<TlsSecret> inUse =
        wanted.stream().sorted().map(leaves::get).filter(Objects::nonNull).toList();
    // If the CA's Secret is lost, take the old bundle from the leaves' Secrets.
    List<TlsSecret> bundles = ca == null || ca.trusted().isEmpty() ? inUse : List.of(ca);
    return bundles.stream()
        .flatMap(secret -> secret.trusted().stream())
        .distinct()
        .filter(former -> !former.getPublicKey().equals(signer.certificate().getPublicKey()))
        .filter(
            former ->
                inUse.stream()
                    .map(TlsSecret::identity)
                    .anyMatch(leaf -> leaf.isSignedBy(former) || !isDelivered(leaf, now)))
        .toList();
  }

  private static boolean works(
      ServingCertificate leaf, Leaf wanted, List<X509Certificate> trusted, Instant now) {
    return leaf.isValidFor(wanted.names(), now)
        && Leaf.of(leaf).serves() == wanted.serves()
        && trusted.stream().anyMatch(leaf::isSignedBy);
  }

  private static boolean isCurrent(
      ServingCertificate leaf, ServingCertificate signer, Instant now) {
    return now.isBefore(leaf.renewAt()) && leaf.isSignedBy(signer.certificate());
  }

  private static boolean isDelivered(ServingCertificate certificate, Instant now) {
    return now.isAfter(certificate.issued().plus(DELIVERY));
  }
}
