package io.zonestack.plan;

import io.zonestack.api.Tenants;
import io.zonestack.validation.Field;
import io.zonestack.validation.Syntax;
import java.util.Objects;

/**
 * One key of a Secret or a ConfigMap that the spec names, and that the gateway reads as a file.
 *
 * @param secret whether the object is a Secret, and not a ConfigMap
 * @param path the field of the spec that names it, for messages
 */
public record Source(boolean secret, String name, String key, String path) {
  /** The kind of the object. */
  public String kind() {
    return secret ? "Secret" : "ConfigMap";
  }

  /** Reads a {@link Tenants.Value} or a {@link Tenants.SecretValue}. */
  static Source ofValue(Field value) {
    boolean secret = !value.get("secretName").text().isEmpty();
    if (secret != value.get("configMapName").text().isEmpty()) {
      value.problem("must name one object; set either configMapName or secretName");
    }
    Field name = value.get(secret ? "secretName" : "configMapName");
    return checked(secret, name, value.get("key").text(), value.get("key"));
  }

  /** Reads a {@link Tenants.Ca}. */
  static Source ofCa(Field ca) {
    String key = Planner.unlessEmpty(ca.get("caKey").text());
    return checked(
        false,
        ca.get("caName"),
        Objects.requireNonNullElse(key, "service-ca.crt"),
        ca.get("caKey"));
  }

  static Source checked(boolean secret, Field name, String key, Field keyField) {
    Syntax.OBJECT_NAME.check(name.text(), name);
    Syntax.DATA_KEY.check(key, keyField);
    return new Source(secret, name.text(), key, name.path());
  }
}
