package io.zonestack.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * Issues certificates and writes PEM. Call it only around a renewal: it alone uses Bouncy Castle,
 * whose signed jars keep megabytes of signatures on the heap once any class of theirs is loaded.
 */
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
          names.stream().map(CertificateIssuer::name).toArray(GeneralName[]::new);
      var builder =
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
      var certificate = new JcaX509CertificateConverter().getCertificate(builder.build(signer));
      String key = encode(List.of(new PemObject("PRIVATE KEY", keys.getPrivate().getEncoded())));
      return new ServingCertificate(certificate, bundle(List.of(certificate)), key);
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a certificate: " + e.getMessage(), e);
    }
  }

  /** Returns the certificates as base64-encoded PEM. */
  public static String bundle(List<X509Certificate> certificates) {
    try {
      List<PemObject> blocks = new ArrayList<>();
      for (X509Certificate certificate : certificates) {
        blocks.add(new PemObject("CERTIFICATE", certificate.getEncoded()));
      }
      return encode(blocks);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("a parsed certificate cannot be encoded", e);
    }
  }

  private static GeneralName name(String host) {
    return new GeneralName(
        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private static String encode(List<PemObject> blocks) throws IOException {
    StringWriter pem = new StringWriter();
    try (PemWriter writer = new PemWriter(pem)) {
      for (PemObject block : blocks) {
        writer.writeObject(block);
      }
    }
    return Base64.getEncoder().encodeToString(pem.toString().getBytes(US_ASCII));
  }
}
