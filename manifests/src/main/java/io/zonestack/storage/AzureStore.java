package io.zonestack.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.validation.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Azure Blob Storage. */
final class AzureStore extends ObjectStore {
  private static final SecretKey CONTAINER = required("container", "container_name");
  private static final SecretKey ACCOUNT = required("account_name", "account_name");
  private static final SecretKey ACCOUNT_KEY = required("account_key", null);
  private static final SecretKey SUFFIX = optional("endpoint_suffix", "endpoint_suffix");
  private static final SecretKey ENVIRONMENT = optional("environment", null);

  private static final Map<String, String> SUFFIX_BY_ENVIRONMENT =
      new TreeMap<>(
          Map.of(
              "AzureGlobal", "blob.core.windows.net",
              "AzurePublicCloud", "blob.core.windows.net",
              "AzureChinaCloud", "blob.core.chinacloudapi.cn",
              "AzureGermanCloud", "blob.core.cloudapi.de",
              "AzureUSGovernment", "blob.core.usgovcloudapi.net"));

  @Override
  void read(SecretReader secret) {
    secret.read(CONTAINER);
    secret.read(ACCOUNT);
    if (!secret.readCredential(ACCOUNT_KEY).matches("[A-Za-z0-9+/]*={0,2}")) {
      secret.problem(ACCOUNT_KEY, "must be the base64 text that Azure shows");
    }
    boolean hasSuffix = !secret.read(SUFFIX).isEmpty();
    String cloudSuffix = SUFFIX_BY_ENVIRONMENT.get(secret.read(ENVIRONMENT));
    if (!hasSuffix && cloudSuffix != null) {
      secret.set("endpoint_suffix", cloudSuffix);
    } else if (!hasSuffix) {
      String clouds = String.join(", ", SUFFIX_BY_ENVIRONMENT.keySet());
      secret.problem("needs the key endpoint_suffix, or the key environment with one of " + clouds);
    }
  }

  /** Without the Secret this names the public cloud, whose port every other cloud has too. */
  @Override
  public Optional<Endpoint> endpoint(Plan plan) {
    StorageSecret secret = plan.environment().storage();
    Map<String, String> settings = secret == null ? Map.of() : secret.settings();
    return Endpoint.of(
        "https://"
            + settings.getOrDefault("account_name", "account")
            + "."
            + settings.getOrDefault("endpoint_suffix", "blob.core.windows.net"));
  }

  @Override
  List<SecretKey> variableKeys() {
    return List.of(ACCOUNT, CONTAINER, SUFFIX);
  }

  @Override
  List<EnvVar> credentials(StoragePlan storage) {
    return List.of(ACCOUNT_KEY.env(ACCOUNT_KEY.variable(), storage));
  }

  @Override
  public ObjectNode settings(Plan plan) {
    return super.settings(plan).put("account_key", ACCOUNT_KEY.reference());
  }
}
