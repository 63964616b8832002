package io.zonestack.gateway;

import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.PemTrustOptions;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.time.Duration;
import javax.net.ssl.SSLSession;
import org.bouncycastle.asn1.x509.GeneralName;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReloadTest extends WithStubLoki {
  private static final String READ = "/api/logs/v1/a" + LABELS;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Limits RECHECKING =
      new Limits(10, 10, MINUTE, MINUTE, MINUTE, Duration.ofMillis(20));

  private Certificate ca;
  private HttpClient ann;

  @BeforeEach
  void issue() throws Exception {
    ca = Certificate.authority();
    ann =
        TestGateway.client(
            ca.tls(ca.client("CN=x", new GeneralName(GeneralName.rfc822Name, "ann@example.com"))));
    gateway.serving(ca.server());
  }

  private String granting(String user) throws IOException {
    return """
        mode: static
        tenants: [{name: a, id: a, mTLS: {caFile: %s}}]
        roles: [{name: r, resources: [logs], tenants: [a], permissions: [read]}]
        roleBindings: [{name: b, roles: [r], subjects: [{kind: user, name: %s}]}]
        """
        .formatted(gateway.file("ca.crt", ca.certificatePem()), user);
  }

  private int read() throws Exception {
    return send(ann, gateway.request(READ)).statusCode();
  }

  @Test
  void rolesChangeAndABadEditKeepsTheLastGoodOnes() throws Exception {
    gateway.start(granting("bob@example.com"));
    assertThat(read()).isEqualTo(403);
    gateway.configure(granting("ann@example.com"));
    eventually(() -> assertThat(read()).isEqualTo(200));

    gateway.configure(granting("bob@example.com") + "rolez: []");
    eventually(() -> assertThat(gateway.metrics()).contains("config_last_reload_successful 0"));
    assertThat(gateway.log).filteredOn(line -> line.contains("rolez: unknown field")).hasSize(1);
    assertThat(read()).isEqualTo(200);

    gateway.configure(granting("bob@example.com"));
    eventually(() -> assertThat(read()).isEqualTo(403));
    eventually(() -> assertThat(gateway.metrics()).contains("config_last_reload_successful 1"));
  }

  @Test
  void aNewClientCaShutsOutOpenConnectionsAndTails() throws Exception {
    gateway.start(granting("ann@example.com"), RECHECKING);
    assertThat(read()).isEqualTo(200);
    try (var tail = new Tail(ann, gateway.request("/api/logs/v1/a/loki/api/v1/tail").build())) {
      gateway.file("ca.crt", Certificate.authority().certificatePem());
      eventually(() -> assertThat(read()).isEqualTo(401));
      eventually(() -> assertThat(tail.ended).isTrue());
    }
  }

  @Test
  void aTailEndsWhenItsRightIsTakenAway() throws Exception {

    gateway.start(granting("ann@example.com"), RECHECKING);
    try (var tail = new Tail(ann, gateway.request("/api/logs/v1/a/loki/api/v1/tail").build())) {
      gateway.configure(granting("ann@example.com").replace("name: b,", "name: c,"));
      eventually(() -> assertThat(gateway.log).anyMatch(line -> line.contains("reloaded")));
      tail.socket.sendText("still here", true);
      eventually(() -> assertThat(tail.received).hasToString("still here"));
      gateway.configure(granting("bob@example.com"));
      eventually(() -> assertThat(tail.ended).isTrue());
    }
  }

  @Test
  void theServedCertificateChangesOnlyTogetherWithItsKey() throws Exception {
    Certificate first = ca.server();
    Certificate second = ca.server();
    gateway.serving(first).start(granting("ann@example.com"));
    gateway.file("serving.crt", second.certificatePem());
    eventually(
        () -> assertThat(gateway.log).anyMatch(line -> line.contains("its own unencrypted")));
    assertThat(served()).isEqualTo(first.x509());
    gateway.file("serving.key", second.keyPem());
    eventually(() -> assertThat(served()).isEqualTo(second.x509()));
    assertThat(String.join("", gateway.log)).doesNotContain("PRIVATE");
  }

  private Object served() throws Exception {
    return send(TestGateway.client(ca.tls(null)), gateway.request(READ))
        .sslSession()
        .orElseThrow()
        .getPeerCertificates()[0];
  }

  @Test
  void theGatewayShowsLokiItsRenewedCertificateAndChecksLokis() throws Exception {
    var tls =
        ca.server()
            .serving()
            .setClientAuth(ClientAuth.REQUIRED)
            .setTrustOptions(
                new PemTrustOptions().addCertValue(Buffer.buffer(ca.certificatePem())));
    try (var secure = new StubLoki("127.0.0.1", Loopback.freePort(), tls)) {
      secure.behaviour = request -> request.response().end(peer(request.sslSession()));
      String files =
          gateway.keyPair("own", ca.client("CN=first"))
              + ", caFile: "
              + gateway.file("internal.crt", ca.certificatePem());
      gateway.loki(secure.port, "[]", "tls: {" + files + "}").start(granting("ann@example.com"));
      assertThat(send(ann, gateway.request(READ)).body()).isEqualTo("CN=first");

      gateway.keyPair("own", ca.client("CN=second"));
      eventually(() -> assertThat(send(ann, gateway.request(READ)).body()).isEqualTo("CN=second"));
      gateway.file("internal.crt", Certificate.authority().certificatePem());
      eventually(() -> assertThat(read()).isEqualTo(502));
    }
  }

  private static String peer(SSLSession session) {
    try {
      return session.getPeerPrincipal().getName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
