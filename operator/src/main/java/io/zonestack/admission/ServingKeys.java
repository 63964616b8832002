package io.zonestack.admission;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** The certificate that new connections get. It can be swapped under a running server. */
final class ServingKeys extends X509ExtendedKeyManager {
  private volatile @Nullable ServingCertificate current;

  /** A handshake that chose this one just before the swap still finds it by its alias. */
  private volatile @Nullable ServingCertificate previous;

  Optional<ServingCertificate> current() {
    return Optional.ofNullable(current);
  }

  void serve(ServingCertificate next) {
    previous = current;
    current = next;
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal[] issuers, SSLEngine engine) {
    return keyType.equals("EC") ? current().map(ServingCertificate::toString).orElse(null) : null;
  }

  @Override
  public X509Certificate @Nullable [] getCertificateChain(String alias) {
    return find(alias).map(found -> new X509Certificate[] {found.certificate()}).orElse(null);
  }

  @Override
  public @Nullable PrivateKey getPrivateKey(String alias) {
    return find(alias).map(ServingCertificate::key).orElse(null);
  }

  private Optional<ServingCertificate> find(String alias) {
    return Stream.of(current, previous)
        .filter(identity -> identity != null && identity.toString().equals(alias))
        .findFirst();
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
    return null;
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
    return null;
  }
}
