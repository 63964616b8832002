package io.zonestack.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads certificates from PEM, and from the base64 of PEM that Kubernetes objects hold. */
public final class Pem {
  /** The label of a private key with no password, for {@link #blocks}. */
  public static final String PLAIN_KEY = "(?<!ENCRYPTED )PRIVATE KEY";

  private Pem() {}

  /**
   * Returns the blocks whose label ends in this pattern. The JDK and fabric8 stumble over any
   * others.
   */
  public static byte[] blocks(String label, byte[] pem) {
    return Pattern.compile("-----BEGIN ([A-Z ]*" + label + ")-----[^-]+-----END \\1-----")
        .matcher(new String(pem, US_ASCII))
        .results()
        .map(block -> block.group() + "\n")
        .collect(joining())
        .getBytes(US_ASCII);
  }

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
