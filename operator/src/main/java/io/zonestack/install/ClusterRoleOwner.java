package io.zonestack.install;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Supplies an ownerReference to the operator's ClusterRole, so that an uninstall also removes the
 * webhook configurations. The role is read again each minute, because an OLM upgrade replaces it.
 */
public final class ClusterRoleOwner implements Supplier<Optional<OwnerReference>> {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterRoleOwner.class);
  private static final Duration REREAD = Duration.ofSeconds(50);

  /** OLM starts a role's name with ours. Any other role, such as cluster-admin, is not ours. */
  private static final Pattern OURS =
      Pattern.compile(" of ClusterRole \"(" + Installation.NAME + "[^\"]*)\"");

  private final OperatorContext context;
  private final @Nullable String name;
  private Optional<OwnerReference> owner = Optional.empty();
  private Instant nextRead = Instant.MIN;

  public ClusterRoleOwner(OperatorContext context, @Nullable String name) {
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
        .or(() -> findGeneratedName(context.client()))
        .map(role -> context.client().resources(ClusterRole.class).withName(role).get())
        .map(ClusterRoleOwner::reference);
  }

  private static OwnerReference reference(ClusterRole role) {
    return new OwnerReferenceBuilder()
        .withApiVersion(role.getApiVersion())
        .withKind(role.getKind())
        .withName(role.getMetadata().getName())
        .withUid(role.getMetadata().getUid())
        .build();
  }

  /**
   * Finds the name that OLM generated for the role. The API server's answer to "may I write my
   * webhook configuration?" names the role that allows it. Anyone may ask that, so the operator
   * needs no right to list roles or bindings.
   */
  static Optional<String> findGeneratedName(KubernetesClient client) {
    SelfSubjectAccessReview question =
        new SelfSubjectAccessReviewBuilder()
            .withNewSpec()
            .withNewResourceAttributes()
            .withGroup("admissionregistration.k8s.io")
            .withResource("validatingwebhookconfigurations")
            .withName(Installation.NAME)
            .withVerb("patch")
            .endResourceAttributes()
            .endSpec()
            .build();
    String reason = client.resource(question).create().getStatus().getReason();
    Matcher role = OURS.matcher(String.valueOf(reason));
    return role.find() ? Optional.of(role.group(1)) : Optional.empty();
  }
}
