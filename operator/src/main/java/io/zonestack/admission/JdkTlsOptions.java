package io.zonestack.admission;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.vertx.core.net.SSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import io.zonestack.pki.ServingCertificate;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Gives Vert.x a TLS context that the JDK made. Netty's own server context would first test itself
 * by loading Bouncy Castle's whole provider: 600 classes, which the operator has no memory for.
 */
final class JdkTlsOptions extends SSLEngineOptions {
  private final List<X509Certificate> clientAuthorities;
  private volatile KeyManager[] keys = {};

  JdkTlsOptions(List<X509Certificate> clientAuthorities) {
    this.clientAuthorities = clientAuthorities;
    // In a burst the API server opens a connection for each call. On the event loop, those
    // handshakes would hold up the open connections until every call had timed out.
    setUseWorkerThread(true);
  }

  /** Sets the certificate of the contexts that Vert.x asks for from now on. */
  void present(ServingCertificate certificate) {
    keys = certificate.keyManagers();
  }

  @Override
  public SSLEngineOptions copy() {
    return this;
  }

  @Override
  public SslContextFactory sslContextFactory() {
    return this::create;
  }

  private SslContext create() throws SSLException {
    SSLContext context;
    try {
      context = SSLContext.getInstance("TLS");
      context.init(keys, trustManagers(), null);
    } catch (GeneralSecurityException | IOException e) {
      throw new SSLException("cannot set up TLS", e);
    }
    // Callers must not be able to fill the heap with sessions.
    context.getServerSessionContext().setSessionCacheSize(64);
    return new JdkSslContext(
        context,
        /* isClient= */ false,
        /* ciphers= */ null,
        IdentityCipherSuiteFilter.INSTANCE,
        /* apn= */ null,
        clientAuthorities.isEmpty() ? ClientAuth.NONE : ClientAuth.REQUIRE,
        new String[] {"TLSv1.3", "TLSv1.2"},
        /* startTls= */ false);
  }

  /** Trusts the client authorities alone, and none of the JDK's. */
  private TrustManager[] trustManagers() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate authority : clientAuthorities) {
      store.setCertificateEntry("ca-" + store.size(), authority);
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    return trust.getTrustManagers();
  }
}
