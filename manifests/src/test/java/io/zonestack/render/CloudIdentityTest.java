package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ServiceAccountSettings;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Stacks;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.storage.ObjectStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the pods get in token mode, and that a stack with a key gets none of it. */
class CloudIdentityTest {
  static final String TOKEN_FILE = "/var/run/secrets/storage/serviceaccount/token";
  private static final String FEDERATED =
      "{\"type\": \"external_account\", \"audience\": \"//pool\", \"credential_source\": {\"file\": \"%s\"}}"
          .formatted(TOKEN_FILE);
  private static final Map<String, Map<String, String>> SECRETS =
      Map.of(
          "s3", Map.of("bucketnames", "b", "region", "eu-west-1", "role_arn", "arn:role"),
          "gcs", Map.of("bucketname", "b", "key.json", FEDERATED),
          "azure",
              Map.of(
                  "container",
                  "c",
                  "account_name",
                  "a",
                  "environment",
                  "AzureGlobal",
                  "client_id",
                  "id",
                  "tenant_id",
                  "t"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3 | null | {} | sts.amazonaws.com | AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE | 443
          s3 | null | {audience: openshift} | openshift | AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE | 443
          s3 | token | {access_key_id: old} | sts.amazonaws.com | AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE | 443
          s3 | null | {sts_endpoint: 'http://sts.example:9000'} | sts.amazonaws.com | AWS_ROLE_ARN AWS_WEB_IDENTITY_TOKEN_FILE AWS_ENDPOINT_URL_STS | 443 9000
          s3 | token | {role_arn: ''} | '' | '' | 80 443
          gcs | null | {} | //pool | GOOGLE_APPLICATION_CREDENTIALS | 443
          gcs | null | {audience: mine} | mine | GOOGLE_APPLICATION_CREDENTIALS | 443
          gcs | token | {key.json: ''} | '' | '' | 80 443 988
          azure | null | {} | api://AzureADTokenExchange | AZURE_CLIENT_ID AZURE_TENANT_ID AZURE_FEDERATED_TOKEN_FILE | 443
          azure | null | {environment: AzureChinaCloud} | api://AzureADTokenExchange | AZURE_CLIENT_ID AZURE_TENANT_ID AZURE_FEDERATED_TOKEN_FILE AZURE_AUTHORITY_HOST | 443
          """)
  void theSecretDecidesTheLogin(
      String type, String mode, String keys, String audience, String variables, String ports) {
    Plan plan =
        plan(type, mode, secret(type, keys), "networkPolicies: {ruleSet: RestrictIngressEgress}");
    JsonNode pod = object(plan, "StatefulSet", "logs-ingester").at("/spec/template/spec");

    assertThat(String.join("", pod.findValuesAsText("audience"))).isEqualTo(audience);
    assertThat(
            String.join(
                " ",
                pod.at("/containers/0/env")
                    .valueStream()
                    .map(each -> each.get("name").asText())
                    .toList()))
        .isEqualTo(("POD_IP POD_NAMESPACE " + variables).strip());
    assertThat(pod.toString().contains("gcs-key")).isEqualTo(variables.contains("GOOGLE"));
    assertThat(
            object(plan, "NetworkPolicy", "logs-ingester")
                .at("/spec/egress")
                .findValuesAsText("port"))
        .endsWith(ports.split(" "));
    assertThat(Renderer.trees(plan).toString()).doesNotContain("account_key", "arn:role");
    assertThat(object(plan, "Deployment", "logs-distributor").toString())
        .doesNotContain("storage-token");
  }

  @ParameterizedTest
  @CsvSource({
    "eu-west-1, s3.eu-west-1.amazonaws.com",
    "cn-north-1, s3.cn-north-1.amazonaws.com.cn"
  })
  void theRegionGivesTheEndpoint(String region, String host) {
    Plan plan = plan("s3", "null", secret("s3", "region: " + region));
    assertThat(ObjectStore.of(plan.storage().type()).settings(plan).path("endpoint").asText())
        .isEqualTo(host);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3 | null | {region: ''} | key region is missing
          s3 | null | {region: 'hunter2/'} | key region must be
          s3 | null | {role_arn: 'hunter2 '} | white space
          s3 | null | {sts_endpoint: 'https://u:hunter2@sts'} | key sts_endpoint must be
          s3 | token | {role_arn: '', sts_endpoint: 'https://sts'} | key role_arn is missing
          gcs | token | {key.json: '{"type": "service_account"}'} | must be an external_account
          azure | null | {tenant_id: ''} | key tenant_id is missing
          azure | static | {} | key account_key is missing
          """)
  void aBadKeyIsNamedAndItsValueIsNot(String type, String mode, String keys, String message) {
    assertThat(read(stack(type, mode), secret(type, keys)).problems())
        .singleElement()
        .asString()
        .contains(message)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3 | {endpoint: 'http://minio:9000', access_key_id: i, access_key_secret: s} | role_arn
          azure | {account_key: a2V5} | client_id
          """)
  void aStrayRoleChangesNoPodOfAStackWithAKey(String type, String keys, String role) {
    Map<String, String> both = secret(type, keys);
    Map<String, String> onlyKey = new HashMap<>(both);
    onlyKey.remove(role);

    assertThat(Renderer.trees(plan(type, "null", both)))
        .isEqualTo(Renderer.trees(plan(type, "null", onlyKey)));
    assertThat(planned(type, "null", both).warnings().toString()).contains("has both " + role);
    assertThat(planned(type, "static", both).warnings().toString())
        .doesNotContain("credentialMode");
  }

  @Test
  void revisionOneMountsAGoogleTokenOnlyWhenAsked() {
    Map<String, String> secret = secret("gcs", "audience: mine");
    String first = "templateRevision: 1";

    assertThat(Renderer.trees(plan("gcs", "null", secret, first)))
        .isEqualTo(Renderer.trees(plan("gcs", "static", secret, first)));
    assertThat(planned("gcs", "null", secret, first).warnings().toString()).contains("set token");
    assertThat(Renderer.trees(plan("gcs", "token", secret, first)).toString())
        .contains("storage-token");
  }

  @ParameterizedTest
  @CsvSource({"s3, role_arn", "gcs, GKE", "azure, client_id"})
  void withoutTheSecretThePlanSaysWhatItAssumes(String type, String assumed) {
    Planned planned = Planner.plan(stack(type, "token"), Environment.offline());

    assertThat(planned.warnings().toString()).contains(assumed, "give render the Secret");
    assertThat(Renderer.trees(Objects.requireNonNull(planned.plan())).toString())
        .doesNotContain("access_key", "account_key", "key.json");
  }

  @Test
  void theAccountsAnnotationsRestartOnlyThePodsThatUseTheStore() {
    Plan before = Stacks.plan("serviceAccount: {name: logs}");
    Plan after = Stacks.plan("serviceAccount: {name: logs, annotations: {example.com/role: r}}");

    assertThat(object(after, "ServiceAccount", "logs").findValuesAsText("example.com/role"))
        .containsExactly("r");
    assertThat(identity(after)).hasSize(1).isNotEqualTo(identity(before));
    assertThat(identity(Stacks.plan())).isEmpty();
    assertThat(object(after, "Deployment", "logs-distributor"))
        .isEqualTo(object(before, "Deployment", "logs-distributor"));
  }

  private static List<String> identity(Plan plan) {
    return object(plan, "StatefulSet", "logs-ingester")
        .findValuesAsText(ServiceAccountSettings.IDENTITY_DIGEST);
  }

  static Map<String, String> secret(String type, String keys) {
    Map<String, String> data = new HashMap<>(SECRETS.get(type));
    Stacks.read("keys: {" + keys.replaceAll("^\\{|}$", "") + "}")
        .get(0)
        .get("keys")
        .forEachEntry((key, value) -> data.put(key, value.asText()));
    return data;
  }

  static Plan plan(String type, String mode, Map<String, String> secret, String... edits) {
    Planned planned = planned(type, mode, secret, edits);
    assertThat(planned.problems()).isEmpty();
    return Objects.requireNonNull(planned.plan());
  }

  private static Planned planned(
      String type, String mode, Map<String, String> data, String... edits) {
    ObjectNode stack = stack(type, mode, edits);
    StorageSecret secret = read(stack, data);
    assertThat(secret.problems()).isEmpty();
    return Planner.plan(stack, Environment.builder().storage(secret).build());
  }

  private static StorageSecret read(ObjectNode stack, Map<String, String> data) {
    StoragePlan storage = Stacks.plan(stack, Environment.offline()).storage();
    return StorageSecret.read(storage.type(), storage.credentialMode(), data);
  }

  static ObjectNode stack(String type, String mode, String... edits) {
    ObjectNode stack = Stacks.stack(edits);
    stack
        .withObject("/spec/storage/secret")
        .put("type", type)
        .put("credentialMode", mode.equals("null") ? null : mode);
    return stack;
  }

  static ObjectNode object(Plan plan, String kind, String name) {
    return Renderer.trees(plan).stream()
        .filter(
            each ->
                each.get("kind").asText().equals(kind)
                    && each.at("/metadata/name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
