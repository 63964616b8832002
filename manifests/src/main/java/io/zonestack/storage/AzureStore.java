package io.zonestack.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.StorageSecret.Identity;
import io.zonestack.validation.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Azure Blob Storage. */
final class AzureStore extends ObjectStore {
  private static final SecretKey CONTAINER = required("container", "container_name");
  private static final SecretKey ACCOUNT = required("account_name", "account_name");
  private static final SecretKey ACCOUNT_KEY = required("account_key", null);
  private static final SecretKey CLIENT = required("client_id", null);
  private static final SecretKey TENANT = required("tenant_id", null);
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

  private static final String AZURE_AUDIENCE = "api://AzureADTokenExchange";

  /** The login servers of the clouds other than the public one. */
  private static final Map<String, String> AUTHORITY_BY_SUFFIX =
      Map.of(
          "blob.core.chinacloudapi.cn", "https://login.chinacloudapi.cn/",
          "blob.core.cloudapi.de", "https://login.microsoftonline.de/",
          "blob.core.usgovcloudapi.net", "https://login.microsoftonline.us/");

  @Override
  void read(SecretReader secret) {
    secret.read(CONTAINER);
    secret.read(ACCOUNT);
    boolean usesToken = secret.usesToken(CLIENT, ACCOUNT_KEY);
    if (usesToken) {
      secret.readCredential(CLIENT);
      secret.readCredential(TENANT);
    } else if (!secret.readCredential(ACCOUNT_KEY).matches("[A-Za-z0-9+/]*={0,2}")) {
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
    if (usesToken) {
      String suffix = hasSuffix || cloudSuffix == null ? secret.peek(SUFFIX) : cloudSuffix;
      secret.logInAs(
          new Identity(secret.audience(AZURE_AUDIENCE), AUTHORITY_BY_SUFFIX.get(suffix)));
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
  List<SecretKey> variableKeys(Plan plan) {
    return List.of(ACCOUNT, CONTAINER, SUFFIX);
  }

  @Override
  List<EnvVar> credentials(StoragePlan storage) {
    return List.of(ACCOUNT_KEY.env(ACCOUNT_KEY.variable(), storage));
  }

  @Override
  List<EnvVar> tokenVariables(StoragePlan storage, Identity identity) {
    List<EnvVar> env = new ArrayList<>();
    env.add(CLIENT.env("AZURE_CLIENT_ID", storage));
    env.add(TENANT.env("AZURE_TENANT_ID", storage));
    env.add(new EnvVar("AZURE_FEDERATED_TOKEN_FILE", TOKEN_FILE, null));
    if (identity.tokenService() != null) {
      env.add(new EnvVar("AZURE_AUTHORITY_HOST", identity.tokenService(), null));
    }
    return env;
  }

  @Override
  Identity assumedIdentity() {
    return new Identity(AZURE_AUDIENCE, null);
  }

  @Override
  String assumption() {
    return "that it has client_id and tenant_id of Azure's public cloud, and no audience";
  }

  @Override
  public ObjectNode settings(Plan plan) {
    ObjectNode settings = super.settings(plan);
    return usesToken(plan) ? settings : settings.put("account_key", ACCOUNT_KEY.reference());
  }
}
