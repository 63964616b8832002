package io.zonestack.stack;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStack;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Json;
import io.zonestack.kube.Rest;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Whether the operator has acted on a stack's Secret and CA as they are now. It polls them, and
 * changing them moves no generation, so a status can be fresh and still be about the old ones.
 */
public final class SecretRolloutCheck {
  private SecretRolloutCheck() {}

  /** Corrects a verdict that came from the status. It stands if the caller may not read Secrets. */
  public static Verdict correct(
      Verdict reported, Rest rest, ZoneStack stack, List<HasMetadata> workloads) {
    boolean aboutInputs = ReferencedSecrets.REASONS.contains(reported.status());
    if (!aboutInputs && reported.outcome() != Verdict.Outcome.SUCCEEDED) {
      return reported;
    }
    Stack tree = Stack.of(Json.tree(stack));
    if (!tree.isManaged()) {
      return reported;
    }
    ReferencedSecrets inputs;
    try {
      inputs =
          ReferencedSecrets.read(
              rest::get, ReferencedSecrets.Names.of(DesiredState.validate(tree.tree(), null)));
    } catch (Blocked byAnotherVersion) {
      return reported;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403) {
        return reported;
      }
      throw e;
    }
    Cause problem = inputs.problem();
    if (problem != null) {
      return Verdict.failed(problem.reason(), problem.message());
    }
    boolean behind =
        workloads.stream()
            .filter(ObservedState::isIngester)
            .anyMatch(workload -> workload instanceof StatefulSet set && !hasDigests(set, inputs));
    return aboutInputs || behind
        ? Verdict.waiting(
            Verdict.STALE,
            "the operator has not yet read the storage Secret and CA as they are now")
        : reported;
  }

  private static boolean hasDigests(StatefulSet set, ReferencedSecrets inputs) {
    Map<String, String> annotations = set.getSpec().getTemplate().getMetadata().getAnnotations();
    return requireNonNull(inputs.storage()).digest().equals(annotations.get(Keys.SECRET_DIGEST))
        && Objects.equals(inputs.caDigest(), annotations.get(Keys.CA_DIGEST));
  }
}
