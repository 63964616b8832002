package io.zonestack.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * PEM, and the base64 of PEM that a Secret's data and a {@code caBundle} hold.
 *
 * <p>This uses the JDK alone. Bouncy Castle's jars are signed, and loading any class from them
 * keeps megabytes of signatures on the heap.
 */
public final class Pem {
  private Pem() {}

  /** Returns the certificates of a PEM file, or none if it is damaged. */
  public static List<X509Certificate> certificates(byte[] pem) {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(pem))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (GeneralSecurityException damaged) {
      return List.of();
    }
  }

  /** Returns the certificates of base64-encoded PEM, or none if it is damaged. */
  public static List<X509Certificate> decodeCertificates(String base64) {
    return certificates(Base64.getDecoder().decode(base64));
  }

  /** Returns the certificates as base64-encoded PEM. */
  public static String encodeCertificates(Collection<X509Certificate> certificates) {
    StringBuilder pem = new StringBuilder();
    try {
      for (X509Certificate certificate : certificates) {
        pem.append(block("CERTIFICATE", certificate.getEncoded()));
      }
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException("a parsed certificate cannot be encoded", e);
    }
    return base64(pem.toString());
  }

  /** Returns the EC key of base64-encoded PKCS #8 PEM, or nothing if it holds no such key. */
  static Optional<PrivateKey> decodeKey(String base64) {
    String pem = new String(Base64.getDecoder().decode(base64), US_ASCII);
    String body =
        pem.lines().filter(line -> !line.startsWith("-----")).collect(Collectors.joining());
    try {
      PKCS8EncodedKeySpec key = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(body));
      return Optional.of(KeyFactory.getInstance("EC").generatePrivate(key));
    } catch (GeneralSecurityException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  static String encodeKey(PrivateKey key) {
    return base64(block("PRIVATE KEY", key.getEncoded()));
  }

  private static String block(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, body);
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(US_ASCII));
  }
}
