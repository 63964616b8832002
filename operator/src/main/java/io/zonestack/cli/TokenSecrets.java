package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage.CredentialMode;
import io.zonestack.kube.Key;
import io.zonestack.kube.SecretData;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.plan.StorageSecret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Plans a stack with no cluster. A stack with keys needs no look at its storage Secret, but in
 * token mode the Secret decides what the pods mount, so it is read if the input has it.
 */
final class TokenSecrets {
  private TokenSecrets() {}

  static Planned plan(ObjectNode stack, Environment offline, List<ObjectNode> input) {
    Planned planned = Planner.plan(stack, offline);
    Plan plan = planned.plan();
    ObjectNode found =
        input.stream()
            .filter(each -> plan != null && isSecretOf(plan, each))
            .findFirst()
            .orElse(null);
    if (plan == null || found == null) {
      return planned;
    }
    CredentialMode mode = plan.storage().credentialMode();
    StorageSecret secret = StorageSecret.read(plan.storage().type(), mode, decoded(found));
    if (secret.identity() == null && mode != CredentialMode.TOKEN) {
      return planned;
    }
    if (!secret.problems().isEmpty()) {
      throw new BadInputException(
          "Secret/" + plan.storage().secretName() + ": " + String.join("; ", secret.problems()));
    }
    return Planner.plan(
        stack, Environment.builder().gatewayImage(offline.gatewayImage()).storage(secret).build());
  }

  private static boolean isSecretOf(Plan plan, ObjectNode object) {
    Key key = Key.of(object);
    return object.path("kind").asText().equals("Secret")
        && key.name().equals(plan.storage().secretName())
        && (key.namespace().isEmpty() || key.namespace().equals(plan.namespace()));
  }

  /** A value that is not base64 counts as missing, since a file may hold a placeholder. */
  private static Map<String, String> decoded(ObjectNode secret) {
    Map<String, String> values = new HashMap<>();
    SecretData.of(secret)
        .forEach((key, value) -> values.put(key, SecretData.decode(value).orElse("")));
    return values;
  }
}
