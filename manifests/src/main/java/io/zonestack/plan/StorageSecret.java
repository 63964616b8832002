package io.zonestack.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import io.zonestack.api.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a stack needs to know of its storage Secret. It holds no credential, and its problems quote
 * no value.
 *
 * @param settings the store's settings under Loki's own keys, with dots for nesting
 * @param digest changes when a key that Loki reads changes
 * @param problems the missing and malformed keys
 */
public record StorageSecret(
    Storage.Type type, Map<String, String> settings, String digest, List<String> problems) {
  private static final Map<String, String> AZURE_SUFFIXES =
      new TreeMap<>(
          Map.of(
              "AzureGlobal", "blob.core.windows.net",
              "AzurePublicCloud", "blob.core.windows.net",
              "AzureChinaCloud", "blob.core.chinacloudapi.cn",
              "AzureGermanCloud", "blob.core.cloudapi.de",
              "AzureUSGovernment", "blob.core.usgovcloudapi.net"));

  /** Reads a Secret's decoded data. */
  public static StorageSecret read(Storage.Type type, Map<String, String> data) {
    Reader reader = new Reader(data);
    switch (type) {
      case S3 -> reader.s3();
      case GCS -> reader.gcs();
      case AZURE -> reader.azure();
    }
    return new StorageSecret(
        type,
        Collections.unmodifiableMap(reader.settings),
        Digests.of(reader.used.toString()),
        List.copyOf(reader.problems));
  }

  private static final class Reader {
    private final Map<String, String> data;
    private final Map<String, String> settings = new TreeMap<>();
    private final List<String> problems = new ArrayList<>();
    private final StringBuilder used = new StringBuilder();

    Reader(Map<String, String> data) {
      this.data = data;
    }

    void s3() {
      String bucket = required("bucketnames");
      if (bucket.contains(",")) {
        problems.add("key bucketnames names several buckets; Loki's client takes one");
      }
      set("bucket_name", bucket);
      set("region", optional("region"));
      endpoint(required("endpoint"));
      credential("access_key_id");
      credential("access_key_secret");
      switch (optional("forcepathstyle")) {
        case "" -> {}
        case "true" -> set("bucket_lookup_type", "path");
        case "false" -> set("bucket_lookup_type", "virtual-hosted");
        default -> problems.add("key forcepathstyle must be true or false");
      }
      encryption();
    }

    private void endpoint(String endpoint) {
      if (endpoint.isEmpty()) {
        return;
      }
      Matcher url =
          Pattern.compile("(https?)://(([\\w.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?)/?")
              .matcher(endpoint);
      if (!url.matches()) {
        problems.add(
            "key endpoint must be an http or https URL with no path and no user,"
                + " such as https://s3.eu-west-1.amazonaws.com");
        return;
      }
      set("endpoint", url.group(2));
      set("insecure", url.group(1).equals("http") ? "true" : "");
      if (url.group(3).endsWith(".amazonaws.com") && !settings.containsKey("region")) {
        problems.add("key region is missing, and AWS needs it");
      }
    }

    private void encryption() {
      String type = optional("sse_type");
      set("sse.type", type);
      if (type.equals("SSE-KMS")) {
        set("sse.kms_key_id", required("sse_kms_key_id"));
        String context = optional("sse_kms_encryption_context");
        if (!context.isEmpty() && !isJsonObject(context)) {
          problems.add("key sse_kms_encryption_context must be a JSON object");
        }
        set("sse.kms_encryption_context", context);
      } else if (!type.isEmpty() && !type.equals("SSE-S3")) {
        problems.add("key sse_type must be SSE-S3 or SSE-KMS");
      }
    }

    void gcs() {
      set("bucket_name", required("bucketname"));
      String key = required("key.json");
      if (!key.isEmpty() && !isJsonObject(key)) {
        problems.add("key key.json must be a service account's key file, in JSON");
      }
    }

    void azure() {
      set("container_name", required("container"));
      set("account_name", required("account_name"));
      if (!credential("account_key").matches("[A-Za-z0-9+/]*={0,2}")) {
        problems.add("key account_key must be the base64 text that Azure shows");
      }
      String suffix = optional("endpoint_suffix");
      String environment = optional("environment");
      if (!suffix.isEmpty()) {
        set("endpoint_suffix", suffix);
      } else if (AZURE_SUFFIXES.containsKey(environment)) {
        set("endpoint_suffix", AZURE_SUFFIXES.get(environment));
      } else {
        problems.add(
            "needs the key endpoint_suffix, or the key environment with one of "
                + String.join(", ", AZURE_SUFFIXES.keySet()));
      }
    }

    /** A credential reaches Loki as it stands, so stray white space cannot be dropped. */
    private String credential(String key) {
      String value = required(key);
      if (!value.isEmpty() && !value.equals(data.get(key))) {
        problems.add(
            "key " + key + " starts or ends with white space; store it without, as echo -n does");
      }
      return value;
    }

    private String required(String key) {
      String value = optional(key);
      if (value.isEmpty()) {
        problems.add("key " + key + " is missing or empty");
      }
      return value;
    }

    private String optional(String key) {
      String value = data.getOrDefault(key, "").strip();
      if (!value.isEmpty()) {
        used.append(key).append('=').append(value.length()).append(':').append(value);
      }
      return value;
    }

    private void set(String setting, String value) {
      if (!value.isEmpty()) {
        settings.put(setting, value);
      }
    }

    private static boolean isJsonObject(String text) {
      try {
        return Trees.mapper()
            .reader()
            .with(
                DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .readTree(text)
            .isObject();
      } catch (JsonProcessingException e) {
        return false;
      }
    }
  }
}
