package io.zonestack.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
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
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;
import org.jspecify.annotations.Nullable;

/**
 * Issues certificates and writes PEM. Call it only around a renewal: it alone uses Bouncy Castle,
 * whose signed jars keep megabytes of signatures on the heap once any class of theirs is loaded.
 */
public final class CertificateIssuer {
  private interface Extensions {
    void addTo(JcaX509v3CertificateBuilder builder) throws GeneralSecurityException, IOException;
  }

  private CertificateIssuer() {}

  /** Makes a new EC key, and a certificate for these host names that is signed by that key. */
  public static ServingCertificate selfSigned(Set<String> names, Instant now, Duration lifetime) {
    KeyPair keys = newKeys();
    X500Name subject = newSubject();
    return issue(
        subject, keys, subject, keys.getPrivate(), now, lifetime, to -> addNames(to, names));
  }

  /**
   * Makes a CA. One that extends an earlier CA has its name and key, so each of the two
   * certificates verifies whatever the other has signed.
   */
  static ServingCertificate authority(
      @Nullable ServingCertificate extended, Instant now, Duration lifetime) {
    KeyPair keys =
        extended == null
            ? newKeys()
            : new KeyPair(extended.certificate().getPublicKey(), extended.privateKey());
    X500Name subject = extended == null ? newSubject() : subjectOf(extended);
    return issue(
        subject,
        keys,
        subject,
        keys.getPrivate(),
        now,
        lifetime,
        to ->
            to.addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign))
                .addExtension(
                    Extension.subjectKeyIdentifier,
                    false,
                    new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic())));
  }

  /** Makes a new EC key, and a certificate for it that the CA signs. */
  static ServingCertificate leaf(
      ServingCertificate ca, Leaf wanted, Instant now, Duration lifetime) {
    KeyPurposeId[] uses =
        wanted.serves()
            ? new KeyPurposeId[] {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth}
            : new KeyPurposeId[] {KeyPurposeId.id_kp_clientAuth};
    return issue(
        newSubject(),
        newKeys(),
        subjectOf(ca),
        ca.privateKey(),
        now,
        lifetime,
        to -> {
          addNames(to, wanted.names());
          to.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(uses))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils()
                      .createAuthorityKeyIdentifier(ca.certificate().getPublicKey()));
        });
  }

  private static ServingCertificate issue(
      X500Name subject,
      KeyPair keys,
      X500Name issuer,
      PrivateKey issuerKey,
      Instant now,
      Duration lifetime,
      Extensions extensions) {
    try {
      var builder =
          new JcaX509v3CertificateBuilder(
              issuer,
              serial(),
              Date.from(now.minus(ServingCertificate.BACKDATE)),
              Date.from(now.plus(lifetime)),
              subject,
              keys.getPublic());
      extensions.addTo(builder);
      var signer =
          new JcaContentSignerBuilder(ServingCertificate.signatureOf(issuerKey)).build(issuerKey);
      var certificate = new JcaX509CertificateConverter().getCertificate(builder.build(signer));
      String key = encode(List.of(new PemObject("PRIVATE KEY", keys.getPrivate().getEncoded())));
      return new ServingCertificate(certificate, bundle(List.of(certificate)), key);
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a certificate: " + e.getMessage(), e);
    }
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has the curve P-256", e);
    }
  }

  private static BigInteger serial() {
    return new BigInteger(100, new SecureRandom());
  }

  /** Each subject is unique, because a CA bundle holds the old certificate beside the new one. */
  private static X500Name newSubject() {
    return new X500Name("CN=zonestack-" + serial().toString(16));
  }

  private static X500Name subjectOf(ServingCertificate ca) {
    return X500Name.getInstance(ca.certificate().getSubjectX500Principal().getEncoded());
  }

  private static void addNames(JcaX509v3CertificateBuilder builder, Set<String> names)
      throws IOException {
    if (!names.isEmpty()) {
      GeneralName[] alternatives =
          names.stream().sorted().map(CertificateIssuer::name).toArray(GeneralName[]::new);
      builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(alternatives));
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
