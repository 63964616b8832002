package io.zonestack.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate authority that works through the openssl program. */
final class TestCa {
  private static final String NEW =
      "req -x509 -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";

  private final Path directory;

  TestCa(Path directory) throws Exception {
    this.directory = Files.createDirectories(directory);
    openssl(NEW + " -subj /CN=ca -keyout ca.key -out ca.crt");
  }

  /** Writes a Secret's three files, and returns the new certificate. */
  X509Certificate issue(Path secret, String uses, List<String> dnsNames) throws Exception {
    String names = dnsNames.stream().map(name -> "DNS:" + name).collect(Collectors.joining(","));
    openssl(
        NEW
            + " -subj /CN=leaf -CA ca.crt -CAkey ca.key -keyout tls.key -out tls.crt"
            + (" -addext basicConstraints=CA:FALSE -addext extendedKeyUsage=" + uses)
            + (names.isEmpty() ? "" : " -addext subjectAltName=" + names));
    Files.createDirectories(secret);
    for (String file : List.of("tls.crt", "tls.key", "ca.crt")) {
      Files.copy(
          directory.resolve(file), secret.resolve(file), StandardCopyOption.REPLACE_EXISTING);
    }
    return read("tls.crt");
  }

  /** A client that trusts this CA, and has no certificate. */
  SSLContext anonymous() throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust().getTrustManagers(), null);
    return context;
  }

  /** A client that trusts this CA, and has a certificate of it. */
  SSLContext client() throws Exception {
    issue(directory.resolve("client"), "clientAuth", List.of());
    openssl("pkcs12 -export -in tls.crt -inkey tls.key -out client.p12 -passout pass:test");
    char[] password = "test".toCharArray();
    var keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(KeyStore.getInstance(directory.resolve("client.p12").toFile(), password), password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust().getTrustManagers(), null);
    return context;
  }

  private TrustManagerFactory trust() throws Exception {
    KeyStore roots = KeyStore.getInstance("PKCS12");
    roots.load(null, null);
    roots.setCertificateEntry("ca", read("ca.crt"));
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(roots);
    return trust;
  }

  private X509Certificate read(String file) throws Exception {
    try (InputStream pem = Files.newInputStream(directory.resolve(file))) {
      return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
    }
  }

  private void openssl(String arguments) throws Exception {
    Process process =
        new ProcessBuilder(("openssl " + arguments).split(" "))
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
