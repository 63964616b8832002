package io.zonestack.gateway;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate with its key, made for one test. */
record Certificate(KeyPair keys, X509Certificate x509) {
  static final GeneralName LOCALHOST = new GeneralName(GeneralName.dNSName, "localhost");

  static Certificate authority() throws Exception {
    return sign(null, "CN=" + UUID.randomUUID(), 1, null);
  }

  static KeyPair newKeys() throws Exception {
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }

  Certificate server() throws Exception {
    return sign(this, "CN=server", 1, KeyPurposeId.id_kp_serverAuth, LOCALHOST);
  }

  Certificate client(String subject, GeneralName... names) throws Exception {
    return sign(this, subject, 1, KeyPurposeId.id_kp_clientAuth, names);
  }

  static Certificate sign(
      Certificate issuer, String subject, int daysLeft, KeyPurposeId use, GeneralName... names)
      throws Exception {
    KeyPair keys = newKeys();
    var builder =
        new JcaX509v3CertificateBuilder(
            issuer == null
                ? new X500Name(subject)
                : X500Name.getInstance(issuer.x509.getSubjectX500Principal().getEncoded()),
            BigInteger.valueOf(System.nanoTime()),
            Date.from(Instant.now().minus(Duration.ofDays(2))),
            Date.from(Instant.now().plus(Duration.ofDays(daysLeft))),
            new X500Name(subject),
            keys.getPublic());
    builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null));
    if (use != null) {
      builder.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(use));
    }
    if (names.length > 0) {
      builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
    }
    var signer =
        new JcaContentSignerBuilder("SHA256withECDSA")
            .build((issuer == null ? keys : issuer.keys).getPrivate());
    return new Certificate(
        keys, new JcaX509CertificateConverter().getCertificate(builder.build(signer)));
  }

  String certificatePem() throws IOException {
    return pem(x509);
  }

  String keyPem() throws IOException {
    return pem(new JcaPKCS8Generator(keys.getPrivate(), null));
  }

  static String pem(Object object) throws IOException {
    var text = new StringWriter();
    try (var writer = new JcaPEMWriter(text)) {
      writer.writeObject(object);
    }
    return text.toString();
  }

  ServerSSLOptions serving() throws IOException {
    return new ServerSSLOptions()
        .setKeyCertOptions(
            new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(certificatePem()))
                .setKeyValue(Buffer.buffer(keyPem())));
  }

  /** TLS that trusts this authority, and presents a certificate if one is given. */
  SSLContext tls(Certificate presented) throws Exception {
    var trusted = KeyStore.getInstance("JKS");
    trusted.load(null, null);
    trusted.setCertificateEntry("ca", x509);
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    var own = KeyStore.getInstance("JKS");
    own.load(null, null);
    if (presented != null) {
      own.setKeyEntry(
          "key", presented.keys.getPrivate(), new char[0], new X509Certificate[] {presented.x509});
    }
    var key = KeyManagerFactory.getInstance("SunX509");
    key.init(own, new char[0]);
    var context = SSLContext.getInstance("TLS");
    context.init(key.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
