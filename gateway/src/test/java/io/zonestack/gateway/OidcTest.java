package io.zonestack.gateway;

import static com.nimbusds.jose.JWSAlgorithm.ES256;
import static com.nimbusds.jose.JWSAlgorithm.RS256;
import static io.zonestack.gateway.TestGateway.send;
import static io.zonestack.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSHeader;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The keys and claims that the API server, as an issuer, does not give. */
class OidcTest extends WithStubLoki {
  private final StubIssuer issuer = new StubIssuer();

  @AfterEach
  void stopIssuer() {
    issuer.close();
  }

  @Test
  void aTokenMayBeSignedWithAnRsaOrAnEcKey() throws Exception {
    start("");
    assertThat(send(read(issuer.token(RS256, Map.of("sub", "ann")))).statusCode()).isEqualTo(200);
    assertThat(send(read(issuer.token(ES256, Map.of("sub", "ann")))).statusCode()).isEqualTo(200);
  }

  @Test
  void theUsernameClaimTakesThePlaceOfTheSubject() throws Exception {
    start("usernameClaim: login");
    assertThat(status(Map.of("sub", "bob", "login", "ann"))).isEqualTo(200);
    assertThat(status(Map.of("sub", "ann", "login", "bob"))).isEqualTo(403);
    assertThat(status(Map.of("sub", "ann"))).isEqualTo(401);
  }

  @Test
  void theGroupClaimIsOneTextOrAList() throws Exception {
    start("groupClaim: teams");
    assertThat(status(Map.of("sub", "bob", "teams", "shop"))).isEqualTo(200);
    assertThat(status(Map.of("sub", "bob", "teams", List.of("bank", "shop")))).isEqualTo(200);
    assertThat(status(Map.of("sub", "bob", "teams", "bank, shop"))).isEqualTo(403);
    assertThat(status(Map.of("sub", "bob", "groups", List.of("shop")))).isEqualTo(403);
  }

  @Test
  void aRequestWaitsForTheIssuersKeys() throws Exception {
    start("");
    issuer.hold();
    var answer =
        TestGateway.PLAIN.sendAsync(read(issuer.token("ann")).build(), BodyHandlers.ofString());
    eventually(() -> assertThat(issuer.asked).isNotEmpty());
    assertThat(answer).isNotDone();
    issuer.release();
    assertThat(answer.get().statusCode()).isEqualTo(200);
  }

  /** These 28 pushes would take most of the memory for requests. */
  @Test
  void tokensThatAwaitTheIssuerCannotCrowdOutAKnownCaller() throws Exception {
    start("");
    String known = issuer.token("ann");
    assertThat(send(read(known)).statusCode()).isEqualTo(200);
    issuer.hold();
    String ofNewKey =
        new JWSHeader.Builder(ES256).keyID("new").build().toBase64URL()
            + known.substring(known.indexOf('.'));
    String head =
        "POST /api/logs/v1/a%s HTTP/1.1\r\nAuthorization: Bearer %s\r\nContent-Length: 9000000\r\n\r\n";
    List<Socket> waiting = new ArrayList<>();
    for (int i = 0; i < 28; i++) {
      waiting.add(new Socket("127.0.0.1", gateway.port));
      waiting.get(i).getOutputStream().write(head.formatted(PUSH, ofNewKey).getBytes(UTF_8));
    }
    eventually(() -> assertThat(gateway.log).anyMatch(line -> line.contains("too many requests")));
    assertThat(send(read(known)).statusCode()).isEqualTo(200);
    for (Socket socket : waiting) {
      socket.close();
    }
  }

  private void start(String claims) throws IOException {
    gateway.start(
        """
        mode: static
        tenants: [{name: a, id: a, %s}]
        roles: [{name: r, resources: [logs], tenants: [a], permissions: [read]}]
        roleBindings: [{name: b, roles: [r], subjects: [{kind: user, name: ann}, {kind: group, name: shop}]}]
        """
            .formatted(issuer.oidc(gateway, claims)));
  }

  private int status(Map<String, ?> claims) throws Exception {
    return send(read(issuer.token(ES256, claims))).statusCode();
  }

  private HttpRequest.Builder read(String token) {
    return gateway.request("/api/logs/v1/a" + LABELS).header("Authorization", "Bearer " + token);
  }
}
