package io.zonestack.gateway;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** An OIDC issuer on loopback, which signs any claims and can hold its answers back. */
final class StubIssuer implements AutoCloseable {
  private static final String CLIENT_ID = "logs";
  private static final JWKSet KEYS = newKeys();

  /** The path of each request that has arrived, whether or not it has been answered. */
  final List<String> asked = new CopyOnWriteArrayList<>();

  private final int port = Loopback.freePort();
  private final String url = "http://127.0.0.1:" + port;
  private final Vertx vertx = Main.vertx();
  private volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);

  StubIssuer() {
    vertx
        .createHttpServer()
        .connectionHandler(connection -> connection.exceptionHandler(failure -> {}))
        .requestHandler(this::handle)
        .listen(port, "127.0.0.1")
        .await();
  }

  private static JWKSet newKeys() {
    try {
      return new JWKSet(
          List.<JWK>of(
              new RSAKeyGenerator(2048).keyID("RS256").generate(),
              new ECKeyGenerator(Curve.P_256).keyID("ES256").generate()));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private void handle(HttpServerRequest request) {
    asked.add(request.path());
    String answer =
        request.path().equals("/keys")
            ? KEYS.toPublicJWKSet().toString()
            : JsonObject.of("issuer", url, "jwks_uri", url + "/keys").encode();
    var unused = released.thenRun(() -> request.response().end(answer));
  }

  /**
   * Answers nothing until {@link #release}. A gateway asks only while it lacks the keys, and gives
   * up after 5 s.
   */
  void hold() {
    released = new CompletableFuture<>();
  }

  void release() {
    released.complete(null);
  }

  /** A tenant's setting for this issuer, with any more fields, such as "groupClaim: groups". */
  String oidc(TestGateway gateway, String more) throws IOException {
    return "oidc: {issuerURL: '%s', clientIDFile: %s, %s}"
        .formatted(url, gateway.file("client", CLIENT_ID), more);
  }

  String token(String subject) throws JOSEException {
    return token(JWSAlgorithm.ES256, Map.of("sub", subject));
  }

  /** A current token with these claims, signed with RS256 or ES256. */
  String token(JWSAlgorithm algorithm, Map<String, ?> claims) throws JOSEException {
    var all =
        new JWTClaimsSet.Builder()
            .issuer(url)
            .audience(CLIENT_ID)
            .expirationTime(Date.from(Instant.now().plusSeconds(3600)));
    claims.forEach(all::claim);
    JWK key = KEYS.getKeyByKeyId(algorithm.getName());
    var jwt =
        new SignedJWT(new JWSHeader.Builder(algorithm).keyID(key.getKeyID()).build(), all.build());
    jwt.sign(new DefaultJWSSignerFactory().createJWSSigner(key, algorithm));
    return jwt.serialize();
  }

  @Override
  public void close() {
    vertx.close().await();
  }
}
