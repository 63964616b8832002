package io.zonestack.pki;

import java.security.cert.CertificateParsingException;
import java.util.List;
import java.util.Set;

/**
 * A certificate that a CA is to sign. Every leaf can be a client's.
 *
 * @param names the host names that it must be valid for
 * @param serves whether it can be a server's too
 */
public record Leaf(Set<String> names, boolean serves) {
  private static final String SERVER_AUTH = "1.3.6.1.5.5.7.3.1";

  /** What a certificate was issued for. */
  public static Leaf of(ServingCertificate issued) {
    try {
      List<String> uses = issued.certificate().getExtendedKeyUsage();
      return new Leaf(issued.names(), uses == null || uses.contains(SERVER_AUTH));
    } catch (CertificateParsingException damaged) {
      return new Leaf(issued.names(), false);
    }
  }
}
