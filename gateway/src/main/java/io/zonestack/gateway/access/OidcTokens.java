package io.zonestack.gateway.access;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Ticker;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.vertx.core.Future;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.request.Refusal;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Knows a caller by a JWT that the tenant's issuer signed. */
final class OidcTokens implements Authenticator {
  private record Verified(Caller caller, Instant expires) {}

  private final Config.Oidc settings;
  private final IssuerKeys keys;
  private final DefaultJWTClaimsVerifier<SecurityContext> claims;
  private final Answers<String, Verified> verified;

  OidcTokens(Config.Oidc settings, IssuerKeys keys, Ticker clock) {
    this.settings = settings;
    this.keys = keys;
    verified = new Answers<>(clock);
    claims =
        new DefaultJWTClaimsVerifier<>(
            settings.clientIDFile().text().strip(),
            new JWTClaimsSet.Builder().issuer(settings.issuerURL()).build(),
            Set.of("exp"));
  }

  @Override
  public Future<Caller> authenticate(Credentials credentials) {
    return verified
        .get(credentials.tokenDigest(), () -> verify(credentials.token()))
        .map(
            token -> {
              if (!Instant.now().isBefore(token.expires())) {
                throw new Refusal(401, "the token has expired; get a new one");
              }
              return token.caller();
            });
  }

  private Future<Verified> verify(String token) {
    SignedJWT jwt;
    try {
      jwt = SignedJWT.parse(token);
      // The claims come first, so that a token that is not for us never causes a call to the
      // issuer.
      claims.verify(jwt.getJWTClaimsSet(), null);
    } catch (ParseException | BadJOSEException | RuntimeException e) {
      throw new Refusal(
          401, "the token is not a current JWT of this tenant's issuer and client ID");
    }
    return keys.forKeyId(jwt.getHeader().getKeyID()).map(set -> checkSignature(jwt, set));
  }

  private Verified checkSignature(SignedJWT jwt, JWKSet set) {
    var processor = new DefaultJWTProcessor<SecurityContext>();
    // Issuers give access tokens several types, such as JWT and at+jwt.
    processor.setJWSTypeVerifier((type, context) -> {});
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(
            JWSAlgorithm.Family.SIGNATURE, new ImmutableJWKSet<>(set)));
    try {
      JWTClaimsSet signed = processor.process(jwt, null);
      return new Verified(caller(signed), signed.getExpirationTime().toInstant());
    } catch (BadJOSEException | JOSEException e) {
      throw new Refusal(401, "the token is not signed by a key of this tenant's issuer");
    }
  }

  private Caller caller(JWTClaimsSet signed) {
    String nameClaim = requireNonNullElse(settings.usernameClaim(), "sub");
    if (!(signed.getClaim(nameClaim) instanceof String name) || name.isEmpty()) {
      throw new Refusal(401, "the token has no claim " + nameClaim + "; have the issuer add it");
    }
    // Issuers leave the claim out for a user who is in no group.
    Object groups = settings.groupClaim() == null ? null : signed.getClaim(settings.groupClaim());
    Stream<?> all = groups instanceof List<?> list ? list.stream() : Stream.ofNullable(groups);
    return new Caller(name, all.filter(String.class::isInstance).map(String.class::cast).toList());
  }
}
