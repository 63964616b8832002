package io.zonestack.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMapVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.zonestack.plan.Plan;
import io.zonestack.plan.StoragePlan;
import io.zonestack.plan.StorageSecret;
import io.zonestack.plan.StorageSecret.Identity;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.plan.Trees;
import io.zonestack.render.Output;
import io.zonestack.validation.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amazon S3, and the servers that speak its API. */
final class S3Store extends ObjectStore {
  private static final SecretKey BUCKET = required("bucketnames", "bucket_name");
  private static final SecretKey ENDPOINT = required("endpoint", "endpoint");
  private static final SecretKey REGION = optional("region", "region");
  private static final SecretKey KEY_ID = required("access_key_id", null);
  private static final SecretKey KEY_SECRET = required("access_key_secret", null);
  private static final SecretKey ROLE = optional("role_arn", null);
  private static final SecretKey STS_ENDPOINT = optional("sts_endpoint", null);
  private static final SecretKey PATH_STYLE = optional("forcepathstyle", null);
  private static final SecretKey SSE_TYPE = optional("sse_type", "sse.type");
  private static final SecretKey KMS_KEY = optional("sse_kms_key_id", "sse.kms_key_id");
  private static final SecretKey KMS_CONTEXT =
      optional("sse_kms_encryption_context", "sse.kms_encryption_context");

  private static final String AWS_AUDIENCE = "sts.amazonaws.com";
  private static final String INSECURE_VARIABLE = VARIABLE_PREFIX + "INSECURE";
  private static final String LOOKUP = "bucket_lookup_type";
  private static final String VIRTUAL_HOSTED = "virtual-hosted";
  private static final String CA_DIR = "/etc/loki/ca";
  private static final Pattern URL =
      Pattern.compile("(https?)://(([\\w.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?)/?");

  @Override
  void read(SecretReader secret) {
    String bucket = secret.read(BUCKET);
    if (bucket.contains(",")) {
      secret.problem(BUCKET, "names several buckets; Loki's client takes one");
    }
    if (secret.usesToken(ROLE, KEY_ID)) {
      readRole(secret, bucket);
    } else {
      boolean hasRegion = !secret.read(REGION).isEmpty();
      readEndpoint(secret, bucket, hasRegion);
      secret.readCredential(KEY_ID);
      secret.readCredential(KEY_SECRET);
    }
    switch (secret.read(PATH_STYLE)) {
      case "" -> {}
      case "true" -> secret.set(LOOKUP, "path");
      case "false" -> secret.set(LOOKUP, VIRTUAL_HOSTED);
      default -> secret.problem(PATH_STYLE, "must be true or false");
    }
    switch (secret.read(SSE_TYPE)) {
      case "", "SSE-S3" -> {}
      case "SSE-KMS" -> {
        secret.read(KMS_KEY.asRequired());
        secret.readJsonObject(KMS_CONTEXT, "must be a JSON object");
      }
      default -> secret.problem(SSE_TYPE, "must be SSE-S3 or SSE-KMS");
    }
  }

  /** Without a role in the Secret, the pods rely on what EKS adds to them. */
  private static void readRole(SecretReader secret, String bucket) {
    String region = secret.read(REGION.asRequired());
    if (!region.matches("[-\\w]*")) {
      secret.problem(REGION, "must be a region's name, such as eu-west-1");
    }
    if (secret.peek(ENDPOINT).isEmpty()) {
      secret.set("endpoint", regionalHost(region) + (region.startsWith("cn-") ? ".cn" : ""));
    } else {
      readEndpoint(secret, bucket, /* hasRegion= */ true);
    }
    boolean hasRole = !secret.readCredential(ROLE).isEmpty();
    String sts = secret.read(STS_ENDPOINT);
    boolean isUrl = URL.matcher(sts).matches();
    if (!sts.isEmpty() && !isUrl) {
      secret.problem(STS_ENDPOINT, "must be an http or https URL with no path and no user");
    } else if (isUrl && !hasRole) {
      secret.problem(ROLE, "is missing, and sts_endpoint needs it");
    }
    secret.logInAs(
        new Identity(hasRole ? secret.audience(AWS_AUDIENCE) : null, isUrl ? sts : null));
  }

  private static String regionalHost(String region) {
    return "s3." + region + ".amazonaws.com";
  }

  /** The Secret holds a URL, but Loki takes a host and a flag for plain HTTP. */
  private static void readEndpoint(SecretReader secret, String bucket, boolean hasRegion) {
    String endpoint = secret.read(ENDPOINT);
    Matcher url = URL.matcher(endpoint);
    if (url.matches()) {
      secret.set("endpoint", url.group(2));
      secret.set("insecure", url.group(1).equals("http") ? "true" : "");
      if (url.group(3).endsWith(".amazonaws.com") && !hasRegion) {
        secret.problem(REGION, "is missing, and AWS needs it");
      }
      // Loki compares all that precedes the first dot, which in a name without dots has the port.
      if (!bucket.isEmpty() && url.group(2).split("\\.", 2)[0].equals(bucket)) {
        secret.problem(
            ENDPOINT,
            "has a host that starts with the bucket's name, which Loki refuses; give the server's"
                + " address without the bucket, or use another name for the server");
      }
    } else if (!endpoint.isEmpty()) {
      // A malformed URL may hold a password, so it must not stay in the settings.
      secret.set("endpoint", "");
      secret.problem(
          ENDPOINT,
          "must be an http or https URL with no path and no user,"
              + " such as https://s3.eu-west-1.amazonaws.com");
    }
  }

  @Override
  public Optional<Endpoint> endpoint(Plan plan) {
    if (plan.environment().storage() == null && usesToken(plan)) {
      return Endpoint.of("https://" + regionalHost("region"));
    }
    return Optional.ofNullable(plan.environment().storage())
        .map(StorageSecret::settings)
        .flatMap(
            settings ->
                Endpoint.of(
                    (settings.containsKey("insecure") ? "http://" : "https://")
                        + settings.getOrDefault("endpoint", "")));
  }

  @Override
  List<SecretKey> variableKeys(Plan plan) {
    return usesToken(plan)
        ? List.of(BUCKET, REGION.asRequired(), SSE_TYPE, KMS_KEY, KMS_CONTEXT)
        : List.of(BUCKET, ENDPOINT, REGION, SSE_TYPE, KMS_KEY, KMS_CONTEXT);
  }

  @Override
  List<EnvVar> credentials(StoragePlan storage) {
    return List.of(
        KEY_ID.env("AWS_ACCESS_KEY_ID", storage), KEY_SECRET.env("AWS_SECRET_ACCESS_KEY", storage));
  }

  @Override
  List<EnvVar> tokenVariables(StoragePlan storage, Identity identity) {
    List<EnvVar> env = new ArrayList<>();
    env.add(ROLE.asRequired().env("AWS_ROLE_ARN", storage));
    env.add(new EnvVar("AWS_WEB_IDENTITY_TOKEN_FILE", TOKEN_FILE, null));
    if (identity.tokenService() != null) {
      env.add(new EnvVar("AWS_ENDPOINT_URL_STS", identity.tokenService(), null));
      if (storage.caName() != null) {
        env.add(new EnvVar("AWS_CA_BUNDLE", CA_DIR + "/ca.crt", null));
      }
    }
    return env;
  }

  @Override
  Identity assumedIdentity() {
    return new Identity(AWS_AUDIENCE, null);
  }

  @Override
  String assumption() {
    return "that it has role_arn, and no audience, endpoint or sts_endpoint";
  }

  @Override
  public List<EnvVar> env(Plan plan) {
    List<EnvVar> env = super.env(plan);
    if (plan.environment().storage() == null && !usesToken(plan)) {
      env.add(new EnvVar(INSECURE_VARIABLE, "true #$(" + ENDPOINT.variable() + ")=false", null));
    }
    return env;
  }

  @Override
  public ObjectNode settings(Plan plan) {
    ObjectNode settings = super.settings(plan);
    boolean usesToken = usesToken(plan);
    if (usesToken) {
      settings.put("native_aws_auth_enabled", true);
    }
    if (plan.environment().storage() == null) {
      if (usesToken) {
        settings.put("endpoint", regionalHost(REGION.reference()));
      } else {
        settings.put("endpoint", "${" + ENDPOINT.variable() + "#*://}");
        // The variable holds "true #URL=false". For an https URL this expansion cuts it to "false".
        // For an http URL it cuts nothing, and YAML reads "true" followed by a comment.
        settings.set("insecure", Output.unquoted("${" + INSECURE_VARIABLE + "##*https:*=}"));
      }
      // Loki pastes the context in before it parses the file, and JSON has double quotes.
      Trees.at(settings, "sse")
          .set("kms_encryption_context", Output.singleQuoted(KMS_CONTEXT.reference()));
    } else if (settings.has("insecure")) {
      settings.put("insecure", settings.get("insecure").asBoolean());
    }
    // Revision 1 takes forcepathstyle: "false" to force the other style, which fails on servers
    // that have no host name for each bucket. Later revisions let Loki's client choose.
    if (plan.templateRevision() != TemplateRevision.V1
        && settings.path(LOOKUP).asText().equals(VIRTUAL_HOSTED)) {
      settings.remove(LOOKUP);
    }
    if (plan.storage().caName() != null) {
      settings.putObject("http").put("tls_ca_path", CA_DIR + "/ca.crt");
    }
    return settings;
  }

  @Override
  public Map<String, Volume> volumes(Plan plan) {
    Map<String, Volume> volumes = super.volumes(plan);
    StoragePlan storage = plan.storage();
    if (storage.caName() != null) {
      var ca =
          new ConfigMapVolumeSourceBuilder()
              .withName(storage.caName())
              .addNewItem()
              .withKey(storage.caKey())
              .withPath("ca.crt")
              .endItem();
      volumes.put(
          CA_DIR, new VolumeBuilder().withName("storage-ca").withConfigMap(ca.build()).build());
    }
    return volumes;
  }
}
