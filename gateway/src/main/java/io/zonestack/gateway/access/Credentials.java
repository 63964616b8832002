package io.zonestack.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpServerRequest;
import io.zonestack.gateway.request.Refusal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;

/** What a request offers as proof of who made it. */
public final class Credentials {
  private static final String BEARER = "Bearer ";

  private final HttpServerRequest request;

  public Credentials(HttpServerRequest request) {
    this.request = request;
  }

  String token() {
    String header = request.getHeader("Authorization");
    String token =
        header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
            ? header.substring(BEARER.length())
            : request.getHeader("X-Forwarded-Access-Token");
    if (token == null || token.isBlank()) {
      throw new Refusal(401, "no token; send one in the header Authorization: Bearer");
    }
    return token.strip();
  }

  /** Stands for the token in caches, so that they keep no token and their keys are small. */
  String tokenDigest() {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(token().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The handshake proved that the caller holds the first certificate's key, and nothing more. */
  List<X509Certificate> certificates() {
    try {
      return request.connection().peerCertificates().stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (SSLPeerUnverifiedException e) {
      throw new Refusal(401, "no client certificate; connect with one");
    }
  }
}
