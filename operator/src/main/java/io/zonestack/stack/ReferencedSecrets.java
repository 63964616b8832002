package io.zonestack.stack;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.SecretData;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.secrets.StackSecrets;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The storage Secret and the CA that a stack names. They are the user's objects, so they are read
 * by name and never watched, and only digests of the credentials are kept.
 *
 * @param problem why the stack cannot run with them, if it cannot
 */
record ReferencedSecrets(
    @Nullable StorageSecret storage, @Nullable String caDigest, @Nullable ConditionDetail problem) {

  private static final String SECRET_MISSING = "StorageSecretMissing";
  private static final String SECRET_INVALID = "StorageSecretInvalid";
  private static final String CA_MISSING = "StorageCAMissing";

  /** The reasons of every {@link #problem}. */
  static final Set<String> REASONS = Set.of(SECRET_MISSING, SECRET_INVALID, CA_MISSING);

  /** The objects that a spec refers to. */
  record Names(
      Key secret,
      Storage.Type type,
      Storage.@Nullable CredentialMode mode,
      @Nullable String caName,
      String caKey) {
    static Names of(Plan plan) {
      var storage = plan.storage();
      return new Names(
          new Key(requireNonNull(plan.namespace()), storage.secretName()),
          storage.type(),
          storage.credentialMode(),
          storage.caName(),
          storage.caKey());
    }
  }

  static ReferencedSecrets read(StackSecrets.Reader reader, Names names) {
    String name = names.secret().name();
    ObjectNode secret = reader.get(Kind.SECRET, names.secret()).orElse(null);
    if (secret == null) {
      return failed(
          SECRET_MISSING,
          "spec.storage.secret.name: there is no Secret " + name + " in this namespace; create it");
    }
    Map<String, String> values = SecretData.of(secret);
    if (values.values().stream().map(SecretData::decode).anyMatch(Optional::isEmpty)) {
      return failed(
          SECRET_INVALID,
          "Secret " + name + ": a value under data is not base64; put plain text under stringData");
    }
    values.replaceAll((key, value) -> SecretData.decode(value).orElseThrow());
    StorageSecret storage = StorageSecret.read(names.type(), names.mode(), values);
    if (!storage.problems().isEmpty()) {
      return failed(
          SECRET_INVALID, "Secret " + name + ": " + String.join("; ", storage.problems()));
    }
    String caName = names.caName();
    if (caName == null) {
      return new ReferencedSecrets(storage, null, null);
    }
    String ca =
        reader
            .get(Kind.CONFIG_MAP, new Key(names.secret().namespace(), caName))
            .map(map -> map.path("data").path(names.caKey()).asText(""))
            .orElse("");
    return ca.isBlank()
        ? failed(
            CA_MISSING,
            "spec.storage.tls: there is no ConfigMap %s with the key %s; create it, or set caKey"
                .formatted(caName, names.caKey()))
        : new ReferencedSecrets(storage, Digests.of(ca), null);
  }

  private static ReferencedSecrets failed(String reason, String message) {
    return new ReferencedSecrets(null, null, new ConditionDetail(reason, message));
  }
}
