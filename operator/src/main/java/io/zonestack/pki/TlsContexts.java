package io.zonestack.pki;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Makes the JDK's TLS contexts from certificates that exist only in memory. */
public final class TlsContexts {
  private static final char[] NO_PASSWORD = {};

  private TlsContexts() {}

  /** Returns a context that presents our certificates, and trusts only the given authorities. */
  public static SSLContext create(
      List<ServingCertificate> ours, List<X509Certificate> authorities) {
    try {
      KeyStore keyStore = emptyStore();
      for (ServingCertificate each : ours) {
        Certificate[] chain = {each.certificate()};
        keyStore.setKeyEntry("key-" + keyStore.size(), each.key(), NO_PASSWORD, chain);
      }
      KeyStore trustStore = emptyStore();
      for (X509Certificate authority : authorities) {
        trustStore.setCertificateEntry("ca-" + trustStore.size(), authority);
      }
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(keyStore, NO_PASSWORD);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(trustStore);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot set up TLS", e);
    }
  }

  /** PKCS12 would spend time on encrypting a key that is never written out; JKS does not. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
