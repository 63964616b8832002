package io.zonestack.loki;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.pki.CertificateSet;
import io.zonestack.pki.Leaf;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MutualTlsTest {
  private static final PodTls POD = new PodTls("obs", "client", "logs-ingester-http.obs.svc");
  private static final Map<String, Leaf> WANTED =
      Map.of(
          "server", new Leaf(Set.of(POD.serverName()), true), "client", new Leaf(Set.of(), false));
  private static final CertificateSet OURS = issue();

  private final Map<Key, ObjectNode> secrets = new HashMap<>();
  private final AtomicInteger served = new AtomicInteger();
  private Instant now = Instant.now();
  private final LokiClient client =
      new LokiClient(key -> Optional.ofNullable(secrets.get(key)), () -> now);
  private HttpsServer server;

  @BeforeEach
  void startAServerThatRequiresACertificate() throws IOException {
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(requireNonNull(OURS.leaves().get("server")).sslContext()) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    server.createContext(
        "/",
        exchange -> {
          served.incrementAndGet();
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    store(OURS);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aPodWithAnotherNameIsNotCalledEvenOverAnOpenConnection() {
    assertThat(call(POD)).isEmpty();

    assertThat(call(new PodTls("obs", "client", "logs-compactor-http.obs.svc")))
        .containsExactly(new LokiClient.Failure("a-0", "failed the TLS handshake", false));
    assertThat(served).hasValue(1);
  }

  @Test
  void aPodOfAnotherNamespaceIsNotShownTheCertificate() {
    assertThat(call(POD)).isEmpty();

    assertThat(call(new PodTls("other", "client", POD.serverName()))).hasSize(1);
    assertThat(served).hasValue(1);
  }

  @Test
  void theLastCertificateIsKeptUntilTheSecretHasAnother() {
    assertThat(call(POD)).isEmpty();
    secrets.clear();
    now = now.plusSeconds(11);
    assertThat(call(POD)).isEmpty();

    store(issue());
    now = now.plusSeconds(11);
    assertThat(call(POD)).as("of another CA").hasSize(1);
  }

  private List<LokiClient.Failure> call(PodTls tls) {
    InetSocketAddress address = server.getAddress();
    var pod = new PodAddress("a-0", address.getAddress().getHostAddress(), tls);
    return client.prepare(
        PodEndpoint.prepareShutdown(address.getPort()), List.of(pod), Duration.ofMinutes(1));
  }

  private void store(CertificateSet set) {
    secrets.put(
        new Key("obs", "client"),
        Json.object()
            .set("data", Json.tree(requireNonNull(set.leaves().get("client")).toSecretData())));
  }

  private static CertificateSet issue() {
    return new CertificateSet(null, Map.of()).renewed(WANTED, bundle -> true, Instant.now());
  }
}
