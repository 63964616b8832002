package io.zonestack.pki;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;

/** Hands certificates to the JDK's TLS, through key stores that exist only in memory. */
public final class KeyStores {
  private static final char[] NO_PASSWORD = {};

  private KeyStores() {}

  /** Returns key managers that present these certificates. With none, every handshake fails. */
  public static KeyManagerFactory presenting(List<ServingCertificate> certificates) {
    try {
      KeyStore store = empty();
      for (ServingCertificate each : certificates) {
        Certificate[] chain = {each.certificate()};
        store.setKeyEntry("key-" + store.size(), each.key(), NO_PASSWORD, chain);
      }
      KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
      factory.init(store, NO_PASSWORD);
      return factory;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot set up TLS", e);
    }
  }

  /** Returns trust managers that accept only what these authorities have signed. */
  public static TrustManagerFactory trusting(List<X509Certificate> authorities) {
    try {
      KeyStore store = empty();
      for (X509Certificate authority : authorities) {
        store.setCertificateEntry("ca-" + store.size(), authority);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return factory;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot set up TLS", e);
    }
  }

  /** PKCS12 would spend time on encrypting a key that is never written out; JKS does not. */
  private static KeyStore empty() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }
}
