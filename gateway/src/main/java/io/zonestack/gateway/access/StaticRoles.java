package io.zonestack.gateway.access;

import io.vertx.core.Future;
import io.zonestack.gateway.config.Config;
import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.logql.Scope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides by the roles and bindings in the configuration. */
record StaticRoles(List<Config.Role> roles, List<Config.RoleBinding> bindings)
    implements Authorizer {
  @Override
  public Future<Scope> authorize(Caller caller, Credentials credentials, LokiRequest request) {
    Set<String> held = new HashSet<>();
    for (Config.RoleBinding binding : bindings) {
      if (binding.subjects().stream().anyMatch(subject -> names(subject, caller))) {
        held.addAll(binding.roles());
      }
    }
    boolean allowed =
        roles.stream()
            .anyMatch(
                role ->
                    held.contains(role.name())
                        && role.resources().contains("logs")
                        && role.tenants().contains(request.route().tenant())
                        && role.permissions().contains(request.writes() ? "write" : "read"));
    return allowed
        ? Future.succeededFuture(Scope.EVERYTHING)
        : Future.failedFuture(Authorizer.denied(caller, request));
  }

  private static boolean names(Config.Subject subject, Caller caller) {
    return switch (subject.kind()) {
      case USER -> subject.name().equals(caller.name());
      case GROUP -> caller.groups().contains(subject.name());
    };
  }
}
