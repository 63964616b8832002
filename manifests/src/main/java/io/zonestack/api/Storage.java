package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The object store and the index schemas in it. */
@Section
public record Storage(
    @JsonPropertyDescription(
            "The index schemas by date. One that is in effect, or will be within two "
                + "hours, cannot be added, changed or removed on a live stack. Default: v13"
                + " from 2020-10-11.")
        @Size(max = 64)
        @Nullable List<Schema> schemas,
    @JsonPropertyDescription("The Secret with the bucket and its keys.") @Required
        @Nullable Secret secret,
    @JsonPropertyDescription("A custom certificate authority, for s3 only.") @Nullable Tls tls) {
  /** A kind of object store. */
  public enum Type {
    @JsonProperty("s3")
    S3,
    @JsonProperty("gcs")
    GCS,
    @JsonProperty("azure")
    AZURE;

    /** The name in a spec, which is Loki's too. */
    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A version of Loki's index. */
  public enum SchemaVersion {
    @JsonProperty("v11")
    V11,
    @JsonProperty("v12")
    V12,
    @JsonProperty("v13")
    V13;

    /** The name in a spec, which is Loki's too. */
    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** How Loki authenticates to the store. */
  public enum CredentialMode {
    @JsonProperty("static")
    STATIC,
    @JsonProperty("token")
    TOKEN
  }

  /** A schema and its first day. */
  @Section
  public record Schema(
      @JsonPropertyDescription("The schema's version. Use v13 for new data.") @Required
          @Nullable SchemaVersion version,
      @JsonPropertyDescription("The first day of this schema in UTC, as YYYY-MM-DD.") @Required
          @Nullable String effectiveDate) {}

  /** A reference to the storage Secret. */
  @Section
  public record Secret(
      @JsonPropertyDescription("The name of a Secret in the stack's namespace.") @Required
          @Nullable String name,
      @JsonPropertyDescription("The kind of store. It cannot change on a live stack.") @Required
          @Nullable Type type,
      @JsonPropertyDescription(
              "With token, Loki logs in as the pods' ServiceAccount and needs no key. Default: token if"
                  + " the Secret names a role or a federated identity and has no key, else static.")
          @Nullable CredentialMode credentialMode) {}

  /** A reference to a CA bundle. */
  @Section
  public record Tls(
      @JsonPropertyDescription("The name of a ConfigMap in the stack's namespace.") @Required
          @Nullable String caName,
      @JsonPropertyDescription(
              "The key of the PEM bundle in that ConfigMap. Default: service-ca.crt.")
          @Nullable String caKey) {}
}
