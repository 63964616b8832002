package io.zonestack.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.zonestack.devcluster.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;

/** An OIDC issuer on loopback, with one key. */
final class Issuer implements AutoCloseable {
  /** The tokens' subject and audience. */
  static final String NAME = "bench";

  final String url;

  private final HttpServer server;
  private final KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();

  Issuer() throws GeneralSecurityException, IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    url = "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    // One document is both the discovery page and the key set.
    byte[] document =
        """
        {"issuer": "%1$s", "jwks_uri": "%1$s/keys", "keys": [{"kty": "RSA", "e": "AQAB", "n": "%2$s"}]}"""
            .formatted(url, encode(((RSAPublicKey) keys.getPublic()).getModulus().toByteArray()))
            .getBytes(UTF_8);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, document.length);
            exchange.getResponseBody().write(document);
          }
        });
    server.start();
  }

  /** A token that lasts a day. */
  String token() throws GeneralSecurityException {
    String claims =
        "{\"iss\": \"%s\", \"sub\": \"%2$s\", \"aud\": \"%2$s\", \"exp\": %3$s}"
            .formatted(url, NAME, Instant.now().getEpochSecond() + 86_400);
    String signed =
        encode("{\"alg\": \"RS256\"}".getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(keys.getPrivate());
    signature.update(signed.getBytes(UTF_8));
    return signed + "." + encode(signature.sign());
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
