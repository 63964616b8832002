package io.zonestack.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A self-signed serving certificate with its key, and when to replace it. */
record ServingCertificate(X509Certificate certificate, PrivateKey key) {
  /** A certificate is valid from before it was made, for servers whose clocks are behind. */
  static final Duration BACKDATE = Duration.ofHours(1);

  /** Reads a TLS Secret. Empty if it is damaged, or its key is not its certificate's. */
  static Optional<ServingCertificate> read(JsonNode secret) {
    try {
      List<X509Certificate> chain = certificates(secret.path("data").path("tls.crt").asText(""));
      String pem =
          new String(
              Base64.getDecoder().decode(secret.path("data").path("tls.key").asText("")), UTF_8);
      byte[] der = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
      PrivateKey key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(der));
      return chain.stream()
          .findFirst()
          .map(first -> new ServingCertificate(first, key))
          .filter(ServingCertificate::isPair);
    } catch (GeneralSecurityException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  /** The certificates in base64 of PEM, as Secrets and CA bundles hold them; none if damaged. */
  static List<X509Certificate> certificates(String base64) {
    try {
      byte[] pem = Base64.getDecoder().decode(base64);
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(pem))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (GeneralSecurityException | IllegalArgumentException damaged) {
      return List.of();
    }
  }

  /** The reverse of {@link #certificates}. */
  static String bundle(Collection<X509Certificate> certificates) {
    StringBuilder pem = new StringBuilder();
    try {
      for (Certificate each : certificates) {
        pem.append(pem("CERTIFICATE", each.getEncoded()));
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("a parsed certificate cannot be encoded", e);
    }
    return base64(pem.toString());
  }

  ObjectNode secretData() {
    return Json.object()
        .put("tls.crt", bundle(List.of(certificate)))
        .put("tls.key", base64(pem("PRIVATE KEY", key.getEncoded())));
  }

  Instant issued() {
    return certificate.getNotBefore().toInstant().plus(BACKDATE);
  }

  Instant expires() {
    return certificate.getNotAfter().toInstant();
  }

  /** Two thirds into its life. */
  Instant renewAt() {
    return expires().minus(Duration.between(issued(), expires()).dividedBy(3));
  }

  /** Whether it is valid now and made out to all of these names. */
  boolean serves(Set<String> names, Instant now) {
    return now.isBefore(expires())
        && now.isAfter(certificate.getNotBefore().toInstant())
        && names().containsAll(names.stream().map(ServingCertificate::canonical).toList());
  }

  @Override
  public String toString() {
    return "certificate " + certificate.getSerialNumber().toString(16);
  }

  private Set<String> names() {
    try {
      Collection<List<?>> entries = certificate.getSubjectAlternativeNames();
      return entries == null
          ? Set.of()
          : entries.stream()
              .map(entry -> canonical(String.valueOf(entry.get(1))))
              .collect(Collectors.toSet());
    } catch (CertificateParsingException damaged) {
      return Set.of();
    }
  }

  /** An IPv6 address has many spellings. A name with a colon is a literal and is not looked up. */
  private static String canonical(String name) {
    try {
      return name.contains(":") ? InetAddress.getByName("[" + name + "]").getHostAddress() : name;
    } catch (UnknownHostException notAnAddress) {
      return name;
    }
  }

  private boolean isPair() {
    try {
      Signature signature = Signature.getInstance("SHA256withECDSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException mismatched) {
      return false;
    }
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
