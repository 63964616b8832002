package io.zonestack.pki;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A self-signed serving certificate with its private key. */
public record ServingCertificate(X509Certificate certificate, PrivateKey key) {
  /** A certificate is valid from before it was made, for peers whose clocks are behind. */
  static final Duration BACKDATE = Duration.ofHours(1);

  /** Reads a TLS Secret's data. Returns nothing if it is damaged, or the key does not match. */
  public static Optional<ServingCertificate> fromSecretData(Map<String, String> data) {
    Optional<PrivateKey> key = Pem.decodeKey(data.getOrDefault("tls.key", ""));
    return Pem.decodeCertificates(data.getOrDefault("tls.crt", "")).stream()
        .findFirst()
        .flatMap(leaf -> key.map(found -> new ServingCertificate(leaf, found)))
        .filter(ServingCertificate::keyMatches);
  }

  public Map<String, String> toSecretData() {
    return Map.of(
        "tls.crt", Pem.encodeCertificates(List.of(certificate)), "tls.key", Pem.encodeKey(key));
  }

  public Instant issued() {
    return certificate.getNotBefore().toInstant().plus(BACKDATE);
  }

  public Instant expires() {
    return certificate.getNotAfter().toInstant();
  }

  /** Returns when to replace the certificate: two thirds into its life. */
  public Instant renewAt() {
    return expires().minus(Duration.between(issued(), expires()).dividedBy(3));
  }

  /** Returns whether the certificate is valid now, for all of these host names. */
  public boolean isValidFor(Set<String> names, Instant now) {
    return now.isBefore(expires())
        && now.isAfter(certificate.getNotBefore().toInstant())
        && names().containsAll(names.stream().map(ServingCertificate::canonical).toList());
  }

  /** Leaves the private key out, so that the result is safe to log. */
  @Override
  public String toString() {
    return "certificate " + certificate.getSerialNumber().toString(16);
  }

  private Set<String> names() {
    try {
      Collection<List<?>> entries = certificate.getSubjectAlternativeNames();
      return entries == null
          ? Set.of()
          : entries.stream()
              .map(entry -> canonical(String.valueOf(entry.get(1))))
              .collect(Collectors.toSet());
    } catch (CertificateParsingException damaged) {
      return Set.of();
    }
  }

  /** Gives an IPv6 address one spelling. The brackets keep the JDK from looking it up in DNS. */
  private static String canonical(String name) {
    try {
      return name.contains(":") ? InetAddress.getByName("[" + name + "]").getHostAddress() : name;
    } catch (UnknownHostException notAnAddress) {
      return name;
    }
  }

  private boolean keyMatches() {
    try {
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException mismatched) {
      return false;
    }
  }
}
