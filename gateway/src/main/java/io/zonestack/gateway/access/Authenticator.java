package io.zonestack.gateway.access;

import io.vertx.core.Future;

/** Finds out who a caller is. It refuses with 401, or with 503 if it cannot tell. */
public interface Authenticator {
  Future<Caller> authenticate(Credentials credentials);
}
