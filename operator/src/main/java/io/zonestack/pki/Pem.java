package io.zonestack.pki;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;

/** Reads certificates from PEM, and from the base64 of PEM that Kubernetes objects hold. */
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
}
