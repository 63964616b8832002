package io.zonestack.stack;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStack;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Json;
import io.zonestack.kube.Rest;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planner;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.secrets.GatewayFiles;
import io.zonestack.stack.secrets.RulerCredentials;
import io.zonestack.stack.secrets.StackSecrets;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tells {@code status} and {@code wait} whether the operator has acted on a stack's current Secret
 * and CA. Editing those does not raise the stack's generation, so a status can look up to date and
 * still describe the old ones.
 */
public final class SecretRolloutCheck {
  private SecretRolloutCheck() {}

  /** Corrects a verdict from the status, unless the caller may not read the Secret. */
  public static Verdict correct(
      Verdict reported, Rest rest, ZoneStack stack, List<HasMetadata> workloads) {
    if (List.of(GatewayFiles.MISSING, RulerCredentials.MISSING).contains(reported.status())
        && hasSources(rest, stack)) {
      return Verdict.waiting(
          Verdict.STALE,
          "the operator has not yet read the stack's Secrets and CAs as they are now");
    }
    boolean aboutSecrets = ReferencedSecrets.REASONS.contains(reported.status());
    if (!aboutSecrets && reported.outcome() != Verdict.Outcome.SUCCEEDED) {
      return reported;
    }
    StackDocument document = StackDocument.of(Json.tree(stack));
    if (!document.isManaged()) {
      return reported;
    }
    ReferencedSecrets.Names names;
    try {
      names = StackPlanner.validate(document.tree(), null);
    } catch (StackRefusedException e) {
      // The operator accepted a spec that this command refuses, so their releases differ. Trust the
      // reported status.
      return reported;
    }
    ReferencedSecrets secrets =
        Rest.unless(403, () -> ReferencedSecrets.read(rest::get, names)).orElse(null);
    if (secrets == null) {
      return reported;
    }
    ConditionDetail problem = secrets.problem();
    if (problem != null) {
      return Verdict.failed(problem.reason(), problem.message());
    }
    boolean behind =
        workloads.stream()
            .filter(ObservedState::isIngester)
            .anyMatch(workload -> workload instanceof StatefulSet set && !hasDigests(set, secrets));
    return aboutSecrets || behind
        ? Verdict.waiting(
            Verdict.STALE,
            "the operator has not yet read the storage Secret and CA as they are now")
        : reported;
  }

  private static boolean hasSources(Rest rest, ZoneStack stack) {
    StackDocument document = StackDocument.of(Json.tree(stack));
    Plan plan = Planner.plan(document.tree(), Environment.offline()).plan();
    var secrets = new StackSecrets(rest::get, document);
    return plan != null
        && Rest.unless(
                403,
                () ->
                    GatewayFiles.hasAllSources(secrets, plan)
                        && RulerCredentials.hasAllSources(secrets, plan))
            .orElse(false);
  }

  private static boolean hasDigests(StatefulSet set, ReferencedSecrets secrets) {
    Map<String, String> annotations = set.getSpec().getTemplate().getMetadata().getAnnotations();
    return requireNonNull(secrets.storage()).digest().equals(annotations.get(Keys.SECRET_DIGEST))
        && Objects.equals(secrets.caDigest(), annotations.get(Keys.CA_DIGEST));
  }
}
