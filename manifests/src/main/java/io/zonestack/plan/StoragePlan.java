package io.zonestack.plan;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Storage;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A stack's object store and volumes.
 *
 * @param schemas sorted by date
 * @param className the volumes' storage class; null for the cluster's default, and empty for none
 * @param credentialMode null if the Secret's keys decide it
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record StoragePlan(
    Storage.Type type,
    String secretName,
    @Nullable String caName,
    String caKey,
    List<Storage.Schema> schemas,
    @Nullable String className,
    Storage.@Nullable CredentialMode credentialMode) {
  static final String SCHEMAS = "spec.storage.schemas";

  /** The constructor of 0.1.0. */
  public StoragePlan(
      Storage.Type type,
      String secretName,
      @Nullable String caName,
      String caKey,
      List<Storage.Schema> schemas,
      @Nullable String className) {
    this(type, secretName, caName, caKey, schemas, className, null);
  }

  /** Whether every schema is v13, so that Loki can take structured metadata on any day. */
  public boolean onlyV13() {
    return schemas.stream().allMatch(schema -> schema.version() == Storage.SchemaVersion.V13);
  }

  static StoragePlan of(ZoneStackSpec spec, @Nullable Instant now, Field specField) {
    Field field = specField.get("storage");
    Storage storage = Binder.orEmpty(spec.storage(), Storage.class);
    Storage.Secret secret = Binder.orEmpty(storage.secret(), Storage.Secret.class);
    Storage.Tls tls = Binder.orEmpty(storage.tls(), Storage.Tls.class);
    Storage.Type type = requireNonNullElse(secret.type(), Storage.Type.S3);
    String className = spec.storageClassName();
    String caKey = requireNonNullElse(Planner.unlessEmpty(tls.caKey()), "service-ca.crt");
    Syntax.OBJECT_NAME.check(Planner.unlessEmpty(className), specField.get("storageClassName"));
    Syntax.OBJECT_NAME.check(secret.name(), field.get("secret").get("name"));
    Syntax.OBJECT_NAME.check(tls.caName(), field.get("tls").get("caName"));
    Syntax.DATA_KEY.check(caKey, field.get("tls").get("caKey"));
    if (storage.tls() != null && type != Storage.Type.S3) {
      field.get("tls").problem("works for s3 only; remove it");
    }
    List<Storage.Schema> schemas = schemas(storage.schemas(), now, field.get("schemas"));
    StoragePlan plan =
        new StoragePlan(
            type,
            requireNonNullElse(secret.name(), ""),
            tls.caName(),
            caKey,
            schemas,
            className,
            secret.credentialMode());
    plan.warnOfOldSchemas(spec.config(), field.get("schemas"));
    return plan;
  }

  private void warnOfOldSchemas(@Nullable ObjectNode config, Field field) {
    if (onlyV13()) {
      return;
    }
    if (schemas.get(schemas.size() - 1).version() != Storage.SchemaVersion.V13) {
      field.warning("the last schema is older than v13; add v13 with a future date");
    } else if (config == null || !config.path("limits_config").has("allow_structured_metadata")) {
      field.warning(
          "structured metadata and OTLP are off because of an older schema; once v13 is in"
              + " effect, set limits_config.allow_structured_metadata: true in spec.config");
    }
  }

  private static List<Storage.Schema> schemas(
      @Nullable List<Storage.Schema> given, @Nullable Instant now, Field field) {
    if (given == null || given.isEmpty()) {
      return List.of(new Storage.Schema(Storage.SchemaVersion.V13, "2020-10-11"));
    }
    TreeMap<Instant, Storage.Schema> byStart = new TreeMap<>();
    for (int i = 0; i < given.size(); i++) {
      Field date = field.get(i).get("effectiveDate");
      Instant start = start(given.get(i));
      if (start == null) {
        date.refuse(date.text(), "is not a date; write it as YYYY-MM-DD, from 1970 on");
      } else if (byStart.put(start, given.get(i)) != null) {
        date.refuse(date.text(), "is repeated; each schema needs a date of its own");
      }
    }
    if (now != null && byStart.size() == given.size() && byStart.firstKey().isAfter(now)) {
      field.problem("no schema is in effect yet; date the first one in the past");
    }
    return List.copyOf(byStart.values());
  }

  /** The instant at which a schema takes effect, or null if its date is not valid. */
  static @Nullable Instant start(Storage.Schema schema) {
    try {
      LocalDate date = LocalDate.parse(requireNonNullElse(schema.effectiveDate(), ""));
      boolean plausible = date.getYear() >= 1970 && date.getYear() <= 2999;
      return plausible ? date.atStartOfDay().toInstant(ZoneOffset.UTC) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }
}
