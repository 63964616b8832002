package io.zonestack.pki;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * What a Secret in cert-manager's layout holds: a certificate, its key, and the CAs to trust.
 *
 * @param caData the bundle of those CAs, in base64-encoded PEM
 */
public record TlsSecret(ServingCertificate identity, String caData) {
  /** Returns nothing if the certificate or the key is damaged. A damaged bundle trusts nobody. */
  public static Optional<TlsSecret> fromSecretData(Map<String, String> data) {
    return ServingCertificate.fromSecretData(data)
        .map(identity -> new TlsSecret(identity, data.getOrDefault("ca.crt", "")));
  }

  public Map<String, String> toSecretData() {
    Map<String, String> data = new TreeMap<>(identity.toSecretData());
    data.put("ca.crt", caData);
    return data;
  }

  public List<X509Certificate> trusted() {
    return Pem.decodeCertificates(caData);
  }

  /** A context that presents the certificate, and trusts the bundle and no other CA. */
  public SSLContext sslContext() {
    try {
      KeyStore anchors = KeyStore.getInstance("PKCS12");
      anchors.load(null, null);
      for (X509Certificate ca : trusted()) {
        anchors.setCertificateEntry(String.valueOf(anchors.size()), ca);
      }
      var trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(anchors);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(identity.keyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot use " + identity, e);
    }
  }
}
