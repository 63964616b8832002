package io.zonestack.stack;

import static io.zonestack.api.ServiceAccountSettings.ALLOWED_STACKS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Kind;
import io.zonestack.plan.AccountPlan;
import io.zonestack.plan.Problem;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lets a stack run as a ServiceAccount that is someone else's, if that account lists the stack. So
 * it takes the right to edit an account to lend it, and the operator never writes to it.
 */
final class SharedAccount {
  private SharedAccount() {}

  /**
   * Returns the desired state without the account, if that exists and is not the stack's.
   *
   * @param polled reads the account, and has the stack reconciled again when that changes
   */
  static DesiredState leaveAlone(
      DesiredState desired, StackDocument stack, Function<ResourceRef, Optional<ObjectNode>> polled)
      throws StackRefusedException {
    AccountPlan account = desired.plan().account();
    String name = stack.key().name();
    ResourceRef ref = new ResourceRef(Kind.SERVICE_ACCOUNT, account.name());
    ObjectNode live = account.hasDefaultName(name) ? null : polled.apply(ref).orElse(null);
    if (live == null || ResourceFingerprint.of(live).belongsTo(stack)) {
      return desired;
    }
    JsonNode annotations = live.at("/metadata/annotations");
    if (Stream.of(annotations.path(ALLOWED_STACKS).asText().split(","))
        .map(String::strip)
        .noneMatch(name::equals)) {
      throw new StackRefusedException(
          "ServiceAccountNotShared",
          "spec.serviceAccount.name: %s exists and is not this stack's; use another name, or have its owner add %s to its annotation %s"
              .formatted(ref, name, ALLOWED_STACKS));
    }
    List<Problem> warnings = new ArrayList<>(desired.warnings());
    if (account.annotations().entrySet().stream()
        .anyMatch(
            wanted -> !wanted.getValue().equals(annotations.path(wanted.getKey()).textValue()))) {
      warnings.add(
          new Problem(
              "spec.serviceAccount.annotations",
              "are not written to " + ref + ", which is not this stack's; annotate it yourself"));
    }
    return new DesiredState(
        desired.plan(),
        desired.resources().stream().filter(resource -> !resource.ref().equals(ref)).toList(),
        warnings,
        desired.pruner());
  }
}
