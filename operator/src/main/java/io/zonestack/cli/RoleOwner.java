package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.install.GeneratedRole;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The owner reference to the operator's ClusterRole, so that uninstalling takes the webhook
 * configurations along. It is read again each minute: an upgrade by OLM replaces the role.
 */
final class RoleOwner implements Supplier<Optional<ObjectNode>> {
  private static final Logger LOG = LoggerFactory.getLogger(RoleOwner.class);
  private static final Duration REREAD = Duration.ofSeconds(50);

  private final OperatorContext context;
  private final @Nullable String name;
  private Optional<ObjectNode> owner = Optional.empty();
  private Instant due = Instant.MIN;

  RoleOwner(OperatorContext context, @Nullable String name) {
    this.context = context;
    this.name = name;
  }

  @Override
  public Optional<ObjectNode> get() {
    Instant now = context.clock().instant();
    if (now.isAfter(due)) {
      // A role that has gone stays the owner, or we would rescue what it was to take along.
      Optional<ObjectNode> known = owner;
      owner = read().or(() -> known);
      if (owner.isEmpty() && due.equals(Instant.MIN)) {
        LOG.warn(
            "No ClusterRole of ours was found to own the webhook configurations; delete them by hand when you uninstall, or pass --cluster-role");
      }
      due = now.plus(REREAD);
    }
    return owner;
  }

  private Optional<ObjectNode> read() {
    return Optional.ofNullable(name)
        .or(() -> GeneratedRole.find(context.client()))
        .flatMap(role -> context.rest().get(Kind.CLUSTER_ROLE, new Key("", role)))
        .map(
            role ->
                Json.object()
                    .put("apiVersion", Kind.CLUSTER_ROLE.apiVersion())
                    .put("kind", Kind.CLUSTER_ROLE.kind())
                    .put("name", Key.of(role).name())
                    .put("uid", Generation.of(role).uid()));
  }
}
