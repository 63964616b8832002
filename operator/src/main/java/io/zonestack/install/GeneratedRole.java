package io.zonestack.install;

import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the operator's ClusterRole where OLM generated its name.
 *
 * <p>The API server's answer to "may I write my webhook configuration?" names the role that allows
 * it. Anyone may ask that, so the operator needs no right to list roles or bindings.
 */
public final class GeneratedRole {
  /** OLM starts a role's name with ours. Any other role, such as cluster-admin, is not ours. */
  private static final Pattern OURS =
      Pattern.compile(" of ClusterRole \"(" + Installation.NAME + "[^\"]*)\"");

  private GeneratedRole() {}

  /** Returns the role's name, or nothing if none of our roles gives the caller that right. */
  public static Optional<String> find(KubernetesClient client) {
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
