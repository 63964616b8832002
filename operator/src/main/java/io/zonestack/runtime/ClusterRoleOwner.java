package io.zonestack.runtime;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.zonestack.install.GeneratedRole;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Supplies an ownerReference to the operator's ClusterRole, so that an uninstall also removes the
 * webhook configurations. The role is read again each minute, because an OLM upgrade replaces it.
 */
final class ClusterRoleOwner implements Supplier<Optional<OwnerReference>> {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterRoleOwner.class);
  private static final Duration REREAD = Duration.ofSeconds(50);

  private final OperatorContext context;
  private final @Nullable String name;
  private Optional<OwnerReference> owner = Optional.empty();
  private Instant nextRead = Instant.MIN;

  ClusterRoleOwner(OperatorContext context, @Nullable String name) {
    this.context = context;
    this.name = name;
  }

  @Override
  public Optional<OwnerReference> get() {
    Instant now = context.clock().instant();
    if (now.isAfter(nextRead)) {
      // Keep the ownerReference when the ClusterRole is deleted, so that garbage collection still
      // removes the webhook configurations.
      owner = read().or(() -> owner);
      if (owner.isEmpty() && nextRead.equals(Instant.MIN)) {
        LOG.warn(
            "No ClusterRole of ours was found to own the webhook configurations; delete them by hand when you uninstall, or pass --cluster-role");
      }
      nextRead = now.plus(REREAD);
    }
    return owner;
  }

  private Optional<OwnerReference> read() {
    return Optional.ofNullable(name)
        .or(() -> GeneratedRole.find(context.client()))
        .map(role -> context.client().resources(ClusterRole.class).withName(role).get())
        .map(
            role ->
                new OwnerReferenceBuilder()
                    .withApiVersion(role.getApiVersion())
                    .withKind(role.getKind())
                    .withName(role.getMetadata().getName())
                    .withUid(role.getMetadata().getUid())
                    .build());
  }
}
