package io.zonestack.gateway.access;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Ticker;
import io.vertx.core.Future;
import io.zonestack.gateway.request.Refusal;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.X509TrustManager;

/** Knows a caller by a client certificate from the tenant's CA. */
final class ClientCertificates implements Authenticator {
  /** The kinds of subject alternative name that name a caller, best first: email, URI, DNS, IP. */
  private static final List<Integer> NAME_KINDS = List.of(1, 6, 2, 7);

  private final X509TrustManager authority;
  private final boolean needsName;
  private final Answers<List<X509Certificate>, Caller> verified;

  ClientCertificates(X509TrustManager authority, boolean needsName, Ticker clock) {
    this.authority = authority;
    this.needsName = needsName;
    verified = new Answers<>(clock);
  }

  @Override
  public Future<Caller> authenticate(Credentials credentials) {
    List<X509Certificate> chain = credentials.certificates();
    return verified.get(chain, () -> Future.succeededFuture(verify(chain)));
  }

  private Caller verify(List<X509Certificate> chain) {
    X509Certificate leaf = chain.get(0);
    try {
      // The trust manager does not look at the dates of a certificate that is itself trusted.
      leaf.checkValidity();
      authority.checkClientTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
      return new Caller(name(leaf), organizationalUnits(leaf));
    } catch (CertificateException | NamingException e) {
      throw new Refusal(
          401, "the certificate is not a current client certificate from this tenant's CA");
    }
  }

  private String name(X509Certificate leaf) throws CertificateException {
    Collection<List<?>> names = requireNonNullElse(leaf.getSubjectAlternativeNames(), List.of());
    for (Integer kind : NAME_KINDS) {
      for (List<?> name : names) {
        if (name.get(0).equals(kind)) {
          return name.get(1).toString();
        }
      }
    }
    if (needsName) {
      throw new Refusal(401, "the certificate names nobody; give it an email, URI, DNS or IP name");
    }
    return leaf.getSubjectX500Principal().getName();
  }

  private static List<String> organizationalUnits(X509Certificate leaf) throws NamingException {
    List<String> units = new ArrayList<>();
    for (Rdn part : new LdapName(leaf.getSubjectX500Principal().getName()).getRdns()) {
      // Go puts several units into one part of the name.
      Attribute unit = part.toAttributes().get("OU");
      for (int i = 0; unit != null && i < unit.size(); i++) {
        units.add(unit.get(i).toString());
      }
    }
    return units;
  }
}
