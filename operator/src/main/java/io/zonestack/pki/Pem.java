package io.zonestack.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** PEM, and the base64 of PEM that a Secret's data and a {@code caBundle} hold. */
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
    return encode(certificates);
  }

  /** Returns the EC key of base64-encoded PKCS #8 PEM, or nothing if it holds no such key. */
  static Optional<PrivateKey> decodeKey(String base64) {
    String pem = new String(Base64.getDecoder().decode(base64), US_ASCII);
    try (PemReader reader = new PemReader(new StringReader(pem))) {
      PemObject key = reader.readPemObject();
      return key == null
          ? Optional.empty()
          : Optional.of(
              KeyFactory.getInstance("EC")
                  .generatePrivate(new PKCS8EncodedKeySpec(key.getContent())));
    } catch (IOException | GeneralSecurityException | IllegalStateException damaged) {
      return Optional.empty();
    }
  }

  /** Writes PKCS #8 rather than Bouncy Castle's default of SEC 1, which 0.1.0 cannot read. */
  static String encodeKey(PrivateKey key) {
    return encode(List.of(new PemObject("PRIVATE KEY", key.getEncoded())));
  }

  private static String encode(Collection<?> objects) {
    StringWriter pem = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
      for (Object object : objects) {
        writer.writeObject(object);
      }
    } catch (IOException e) {
      throw new IllegalStateException("cannot write PEM", e);
    }
    return Base64.getEncoder().encodeToString(pem.toString().getBytes(US_ASCII));
  }
}
