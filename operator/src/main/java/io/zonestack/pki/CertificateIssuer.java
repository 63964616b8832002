package io.zonestack.pki;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Set;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** Issues certificates. The operator loads Bouncy Castle only here, when one is due. */
public final class CertificateIssuer {
  private CertificateIssuer() {}

  /** Makes a new EC key, and a certificate for these host names that is signed by that key. */
  public static ServingCertificate selfSigned(Set<String> names, Instant now, Duration lifetime) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      BigInteger serial = new BigInteger(100, new SecureRandom());
      // Each subject is unique, because a CA bundle holds the old certificate beside the new one.
      X500Name subject = new X500Name("CN=zonestack-" + serial.toString(16));
      GeneralName[] alternatives =
          names.stream()
              .map(
                  name ->
                      new GeneralName(
                          IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName,
                          name))
              .toArray(GeneralName[]::new);
      X509v3CertificateBuilder builder =
          new JcaX509v3CertificateBuilder(
                  subject,
                  serial,
                  Date.from(now.minus(ServingCertificate.BACKDATE)),
                  Date.from(now.plus(lifetime)),
                  subject,
                  keys.getPublic())
              .addExtension(
                  Extension.subjectAlternativeName, false, new GeneralNames(alternatives));
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
      return new ServingCertificate(
          new JcaX509CertificateConverter().getCertificate(builder.build(signer)),
          keys.getPrivate());
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a certificate: " + e.getMessage(), e);
    }
  }
}
