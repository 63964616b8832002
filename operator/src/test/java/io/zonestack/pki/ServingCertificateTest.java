package io.zonestack.pki;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServingCertificateTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final ServingCertificate ISSUED = issue("a.example", "::1");

  @Test
  void theSecretIsByteForByteWhatTheFirstReleaseStored() throws CertificateEncodingException {
    X509KeyManager keys = (X509KeyManager) ISSUED.keyManagers()[0];
    PrivateKey key = keys.getPrivateKey(keys.chooseServerAlias("EC", null, null));
    Map<String, String> released =
        Map.of(
            "tls.crt", releasedPem("CERTIFICATE", ISSUED.certificate().getEncoded()),
            "tls.key", releasedPem("PRIVATE KEY", key.getEncoded()));

    assertThat(ISSUED.toSecretData()).isEqualTo(released);
    assertThat(ServingCertificate.fromSecretData(released)).contains(ISSUED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "no PEM",
        "-----BEGIN PRIVATE KEY-----\nAAAA",
        "-----BEGIN PRIVATE KEY-----\n!\n-----END PRIVATE KEY-----\n",
        "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n"
      })
  void aDamagedSecretHoldsNoCertificate(String text) {
    Map<String, String> good = ISSUED.toSecretData();
    assertThat(read(good.get("tls.crt"), base64(text))).isFalse();
    assertThat(read(base64(text), good.get("tls.key"))).isFalse();
  }

  @Test
  void aBundleHoldsItsCertificatesInOrder() {
    List<X509Certificate> both = List.of(ISSUED.certificate(), issue("b.example").certificate());
    assertThat(Pem.decodeCertificates(CertificateIssuer.bundle(both))).isEqualTo(both);
  }

  @Test
  void whatFollowsTheLeafMayBeRepeatedOrOutOfOrder() {
    X509Certificate other = issue("b.example").certificate();
    String chain = CertificateIssuer.bundle(List.of(ISSUED.certificate(), other, other));
    assertThat(read(chain, ISSUED.keyData())).isTrue();
  }

  @Test
  void anotherCertificatesKeyIsRefused() {
    String otherKey = issue("a.example").toSecretData().get("tls.key");
    assertThat(read(ISSUED.toSecretData().get("tls.crt"), otherKey)).isFalse();
  }

  @Test
  void itIsValidForItsNamesAndIsRenewedAfterTwoThirds() {
    assertThat(ISSUED.isValidFor(Set.of("a.example", "0:0:0:0:0:0:0:1"), NOW)).isTrue();
    assertThat(ISSUED.isValidFor(Set.of("b.example"), NOW)).isFalse();
    assertThat(ISSUED.isValidFor(Set.of("a.example"), NOW.plus(Duration.ofDays(3)))).isFalse();
    assertThat(ISSUED.renewAt()).isEqualTo(NOW.plus(Duration.ofDays(2)));
  }

  private static boolean read(String certificate, String key) {
    return ServingCertificate.fromSecretData(Map.of("tls.crt", certificate, "tls.key", key))
        .isPresent();
  }

  private static ServingCertificate issue(String... names) {
    return CertificateIssuer.selfSigned(Set.of(names), NOW, Duration.ofDays(3));
  }

  private static String releasedPem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return base64("-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
