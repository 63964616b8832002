package io.zonestack.gateway.access;

import com.github.benmanes.caffeine.cache.Ticker;
import com.nimbusds.jose.jwk.JWKSet;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.zonestack.gateway.request.Refusal;
import java.text.ParseException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The signing keys of one OIDC issuer, found by discovery and fetched again when they may have
 * changed.
 */
final class IssuerKeys {
  /** How long the last keys stay in use while the issuer cannot answer. */
  static final Duration OUTAGE = Duration.ofHours(1);

  /** Tokens with made-up key ids must not flood the issuer. */
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final JsonClient client;
  private final String issuer;
  private final Ticker clock;

  private @Nullable JWKSet keys;
  private long fetchedAt;
  private long triedAt;
  private boolean failing;
  private @Nullable Future<JWKSet> fetching;

  IssuerKeys(Vertx vertx, JsonClient client, String issuer, Ticker clock) {
    this.vertx = vertx;
    this.client = client;
    this.issuer = issuer;
    this.clock = clock;
    triedAt = clock.read() - PAUSE.toNanos();
  }

  /** The keys to check a token against. An unknown key may be a new one, so it causes a fetch. */
  Future<JWKSet> forKeyId(@Nullable String keyId) {
    JWKSet known = keys;
    long age = clock.read() - fetchedAt;
    if (known == null
        || age > OUTAGE.toNanos()
        || (keyId != null && known.getKeyByKeyId(keyId) == null)) {
      return fetch();
    }
    if (age < Answers.LIFETIME.toNanos()) {
      return Future.succeededFuture(known);
    }
    // Once the issuer has failed, no request waits for it to fail again.
    Future<JWKSet> fresh = fetch();
    return failing ? Future.succeededFuture(known) : fresh.otherwise(known);
  }

  private Future<JWKSet> fetch() {
    if (fetching == null || fetching.isComplete()) {
      long wait = triedAt + PAUSE.toNanos() - clock.read();
      fetching =
          vertx
              .timer(Math.max(1, wait / 1_000_000))
              .compose(
                  unused ->
                      client.get(
                          issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration",
                          null))
              .compose(discovery -> client.get(keysUrl(discovery.orFail()), null))
              .map(answer -> parse(answer.orFail()))
              .andThen(
                  result -> {
                    triedAt = clock.read();
                    failing = result.failed();
                    if (!failing) {
                      keys = result.result();
                      fetchedAt = triedAt;
                    }
                  })
              .recover(
                  failure ->
                      Future.failedFuture(Refusal.unavailable("the token's issuer", failure)));
    }
    return fetching;
  }

  private String keysUrl(JsonObject discovery) {
    if (!issuer.equals(discovery.getString("issuer"))) {
      throw new IllegalStateException(
          "it calls itself " + discovery.getString("issuer") + "; make that the issuerURL");
    }
    String url = discovery.getString("jwks_uri", "");
    if (issuer.startsWith("https:") && !url.startsWith("https:")) {
      throw new IllegalStateException("it does not serve its keys over HTTPS");
    }
    return url;
  }

  private static JWKSet parse(JsonObject document) {
    try {
      return JWKSet.parse(document.encode());
    } catch (ParseException e) {
      throw new IllegalStateException("its keys cannot be read", e);
    }
  }
}
