package io.zonestack.cli.kubeconfig;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** Issues client certificates, with EC keys in PKCS #8. */
final class ClientAuthority {
  record Issued(String certificate, String key) {}

  private static final String NAME = "clients";

  private final KeyPair own = newKeys();

  ClientAuthority() throws Exception {}

  String certificate() throws Exception {
    return sign(NAME, own);
  }

  Issued issue(String user) throws Exception {
    KeyPair keys = newKeys();
    return new Issued(sign(user, keys), pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
  }

  private String sign(String name, KeyPair keys) throws Exception {
    var signed =
        new JcaX509v3CertificateBuilder(
                new X500Name("CN=" + NAME),
                BigInteger.valueOf(System.currentTimeMillis()),
                Date.from(Instant.now().minusSeconds(3600)),
                Date.from(Instant.now().plusSeconds(3600)),
                new X500Name("CN=" + name),
                keys.getPublic())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(keys == own))
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(own.getPrivate()));
    return pem("CERTIFICATE", signed.getEncoded());
  }

  private static KeyPair newKeys() throws Exception {
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    return generator.generateKeyPair();
  }

  private static String pem(String type, byte[] der) throws IOException {
    var text = new StringWriter();
    try (var writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(type, der));
    }
    return text.toString();
  }
}
