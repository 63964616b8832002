package io.zonestack.install;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.admission.ConfigurationOwner;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.stack.GatewayAuthorizer;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the ClusterRole that owns the webhook configurations: one that an uninstall deletes. That
 * is the operator's own role, except that OLM generates a new one for each release.
 */
public final class ClusterRoleOwner implements ConfigurationOwner {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterRoleOwner.class);
  private static final Duration REREAD = Duration.ofSeconds(50);
  private static final String ADMISSION = "admissionregistration.k8s.io";

  /** OLM starts a role's name with ours. Any other role, such as cluster-admin, is not ours. */
  private static final Pattern OURS =
      Pattern.compile(" of ClusterRole \"(" + Installation.NAME + "[^\"]*)\"");

  private final OperatorContext context;
  private final @Nullable String name;

  /** OLM v0 sets this variable to the name of the pod's ClusterServiceVersion. OLM v1 does not. */
  private final @Nullable String serviceVersion = System.getenv("OPERATOR_CONDITION_NAME");

  private Optional<OwnerReference> known = Optional.empty();
  private Instant nextRead = Instant.MIN;

  /** With a null name, the role is looked for. */
  public ClusterRoleOwner(OperatorContext context, @Nullable String name) {
    this.context = context;
    this.name = name;
  }

  @Override
  public boolean isPerRelease() {
    return name == null && serviceVersion != null;
  }

  @Override
  public synchronized Optional<OwnerReference> lastKnown() {
    return context.clock().instant().isAfter(nextRead) ? read().or(() -> known) : known;
  }

  @Override
  public synchronized Optional<OwnerReference> read() {
    Optional<OwnerReference> found =
        (isPerRelease() ? roleOfThisRelease() : lastingRole()).map(ClusterRoleOwner::reference);
    if (found.isPresent()) {
      known = found;
    } else if (nextRead.equals(Instant.MIN) && !isPerRelease()) {
      LOG.warn(
          "No ClusterRole of ours was found to own the webhook configurations; delete them by hand when you uninstall, or pass --cluster-role");
    }
    nextRead = context.clock().instant().plus(REREAD);
    return found;
  }

  /** On an uninstall, OLM v0 deletes only the ClusterRoles that it generated and labelled so. */
  private Optional<ClusterRole> roleOfThisRelease() {
    return context
        .client()
        .resources(ClusterRole.class)
        .withLabel("olm.owner", serviceVersion)
        .withLabel("olm.owner.namespace", context.scope().home())
        .list()
        .getItems()
        .stream()
        .filter(
            role -> role.getRules().stream().anyMatch(it -> it.getApiGroups().contains(ADMISSION)))
        .findFirst();
  }

  private Optional<ClusterRole> lastingRole() {
    return Optional.ofNullable(name)
        .or(() -> findGeneratedName(context.client()).map(ClusterRoleOwner::outlivingAnUpgrade))
        .map(role -> context.client().resources(ClusterRole.class).withName(role).get());
  }

  /**
   * OLM v1 deletes a release's generated role before the next release's pods run. It keeps the
   * gateways' role, which every bundle holds under one name, until the uninstall.
   */
  private static String outlivingAnUpgrade(String role) {
    return role.matches(Installation.NAME + "\\.v\\d.*") ? GatewayAuthorizer.NAME : role;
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
   * Finds the name of the operator's role. The API server's answer to "may I write my webhook
   * configuration?" names the role that allows it. Anyone may ask that, so the operator needs no
   * right to list roles or bindings.
   */
  static Optional<String> findGeneratedName(KubernetesClient client) {
    SelfSubjectAccessReview question =
        new SelfSubjectAccessReviewBuilder()
            .withNewSpec()
            .withNewResourceAttributes()
            .withGroup(ADMISSION)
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
