package io.zonestack.admission;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The TLS server that the API server calls. */
final class WebhookServer implements AutoCloseable {
  private final HttpsServer server;
  private final Connections connections = new Connections("webhook", 256);

  WebhookServer(Endpoint endpoint, ServingKeys keys, List<Hook> hooks, MeterRegistry metrics)
      throws IOException {
    Connections.configureServers();
    SSLContext context = context(keys, endpoint.clientCa());
    SSLParameters tls = context.getDefaultSSLParameters();
    tls.setProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
    tls.setNeedClientAuth(endpoint.clientCa() != null);
    server = HttpsServer.create(endpoint.listen(), 1024);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters parameters) {
            parameters.setSSLParameters(tls);
          }
        });
    server.setExecutor(connections);
    hooks.forEach(
        hook -> server.createContext(hook.path(), new HookHandler(hook, connections, metrics)));
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
    connections.close();
  }

  private static SSLContext context(ServingKeys keys, @Nullable Path clientCa) throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      TrustManager[] trust = clientCa == null ? new TrustManager[0] : trusting(clientCa);
      context.init(new KeyManager[] {keys}, trust, null);
      context.getServerSessionContext().setSessionCacheSize(64);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot set up TLS: " + e.getMessage(), e);
    }
  }

  private static TrustManager[] trusting(Path file) throws IOException, GeneralSecurityException {
    List<X509Certificate> authorities =
        Files.isReadable(file)
            ? ServingCertificate.certificates(
                Base64.getEncoder().encodeToString(Files.readAllBytes(file)))
            : List.of();
    if (authorities.isEmpty()) {
      throw new IOException(
          "--webhook-client-ca: " + file + " is no readable file of PEM certificates");
    }
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate authority : authorities) {
      store.setCertificateEntry("ca-" + store.size(), authority);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return factory.getTrustManagers();
  }
}
