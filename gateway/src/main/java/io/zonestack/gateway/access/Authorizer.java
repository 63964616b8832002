package io.zonestack.gateway.access;

import io.vertx.core.Future;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.logql.Scope;

/**
 * Decides what a caller may do in one tenant. It refuses with 403, or with 503 if it cannot tell.
 */
public interface Authorizer {
  Future<Scope> authorize(Caller caller, Credentials credentials, LokiRequest request);

  static Refusal denied(Caller caller, LokiRequest request) {
    return new Refusal(
        403,
        "%s may not %s the logs of tenant %s"
            .formatted(
                caller.name(), request.writes() ? "write" : "read", request.route().tenant()));
  }
}
