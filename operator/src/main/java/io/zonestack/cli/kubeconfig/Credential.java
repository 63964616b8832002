package io.zonestack.cli.kubeconfig;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What proves who the user is, until it expires.
 *
 * @param authorization the value of that header, or empty for none
 */
record Credential(String authorization, @Nullable ClientCertificate certificate, Instant expiry) {
  static String bearer(String token) {
    return token.isEmpty() ? "" : "Bearer " + token;
  }

  @Override
  public String toString() {
    return "a credential";
  }
}
