package io.zonestack.pki;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.X509KeyManager;

/**
 * A certificate with its private key.
 *
 * @param certificateData the certificate as a Secret holds it, in base64-encoded PEM
 * @param keyData the key, likewise
 */
public record ServingCertificate(
    X509Certificate certificate, String certificateData, String keyData) {
  /** A certificate is valid from before it was made, for peers whose clocks are behind. */
  static final Duration BACKDATE = Duration.ofHours(1);

  static {
    // Each key passes through a key store in memory, which has no password. Stretching that empty
    // password would take 50 ms for each key.
    System.setProperty("keystore.pkcs12.keyPbeIterationCount", "1");
  }

  /** Reads a TLS Secret's data. Returns nothing if it is damaged, or the key does not match. */
  public static Optional<ServingCertificate> fromSecretData(Map<String, String> data) {
    String certificateData = data.getOrDefault("tls.crt", "");
    String keyData = data.getOrDefault("tls.key", "");
    return Pem.decodeCertificates(certificateData).stream()
        .findFirst()
        .map(leaf -> new ServingCertificate(leaf, certificateData, keyData))
        .filter(ServingCertificate::keyMatches);
  }

  public Map<String, String> toSecretData() {
    return Map.of("tls.crt", certificateData, "tls.key", keyData);
  }

  /** Returns what presents this certificate in a TLS handshake. */
  public KeyManager[] keyManagers() {
    return keyManagers(certificateData);
  }

  private KeyManager[] keyManagers(String chain) {
    try {
      return SSLUtils.keyManagers(chain, null, keyData, null, algorithm(), "", null, null);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot read the key of " + this, e);
    }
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

  /** Leaves the chain out, because a key store refuses one that is out of order. */
  PrivateKey privateKey() {
    String leaf;
    try {
      leaf = Base64.getEncoder().encodeToString(certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException("a parsed certificate cannot be encoded", e);
    }
    X509KeyManager keys = (X509KeyManager) keyManagers(leaf)[0];
    return keys.getPrivateKey(keys.chooseServerAlias(algorithm(), null, null));
  }

  /** Our own keys are EC. One that a user brings may be RSA. */
  static String signatureOf(PrivateKey key) {
    return key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA";
  }

  boolean isSignedBy(X509Certificate ca) {
    return signed(ca, certificate);
  }

  /** Whether one of the CAs signed it, directly or through the certificates that follow it. */
  public boolean chainsTo(List<X509Certificate> cas) {
    X509Certificate last = certificate;
    for (X509Certificate link : Pem.decodeCertificates(certificateData)) {
      if (link.equals(last) || signed(link, last)) {
        if (cas.stream().anyMatch(ca -> signed(ca, link))) {
          return true;
        }
        last = link;
      }
    }
    return false;
  }

  private static boolean signed(X509Certificate ca, X509Certificate certificate) {
    try {
      certificate.verify(ca.getPublicKey());
      return true;
    } catch (GeneralSecurityException another) {
      return false;
    }
  }

  private String algorithm() {
    return certificate.getPublicKey().getAlgorithm();
  }

  /** The host names that the certificate is for. */
  public Set<String> names() {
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

  /** Gives an IPv6 address one spelling, and leaves a host name as it is. */
  private static String canonical(String name) {
    InetAddress address = NetUtil.createInetAddressFromIpAddressString(name);
    return address == null ? name : address.getHostAddress();
  }

  private boolean keyMatches() {
    try {
      PrivateKey key = privateKey();
      Signature signature = Signature.getInstance(signatureOf(key));
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException | RuntimeException damaged) {
      // The parsers throw several unchecked types for a key that is missing or cut short.
      return false;
    }
  }
}
