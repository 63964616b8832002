package io.zonestack.validation;

import io.zonestack.plan.Environment;
import org.jspecify.annotations.Nullable;

/** The forms that text fields must have, each with the words that explain it to a user. */
public enum Syntax {
  STACK_NAME(
      "[a-z]([-a-z0-9]*[a-z0-9])?",
      253,
      "a valid stack name; use lower-case letters, digits and -, starting with a letter"),
  DNS_LABEL(
      "[a-z0-9]([-a-z0-9]*[a-z0-9])?",
      63,
      "a valid part of a name; use up to 63 lower-case letters, digits and inner -"),
  OBJECT_NAME(
      Forms.SUBDOMAIN,
      253,
      "a valid name; use up to 253 lower-case letters, digits, and inner - and ."),
  LABEL_KEY(
      "((?=[^/]{1,253}/)" + Forms.SUBDOMAIN + "/)?" + Forms.SEGMENT,
      317,
      "a valid label key; write it like topology.kubernetes.io/zone"),
  LABEL_VALUE(
      "(" + Forms.SEGMENT + ")?",
      63,
      "a valid label value; use up to 63 letters, digits, and inner -, _ and ."),
  DATA_KEY("(?!\\.$|\\.\\.)[-._a-zA-Z0-9]+", 253, "a valid key; use letters, digits, -, _ and ."),
  ENV_NAME(
      "[-._a-zA-Z][-._a-zA-Z0-9]*",
      253,
      "a valid variable name; use letters, digits, _, - and ., and no digit first"),
  PATH(
      "(?!.*(//|/\\.\\.?(/|$)))/[^:\\p{Cntrl}]+",
      1024,
      "an absolute path without . or .. in it; write it like /etc/certs"),
  IMAGE(
      "[a-zA-Z0-9\\[][-\\w.:/@\\[\\]]*",
      512,
      "an image reference; write it like " + Environment.DEFAULT_IMAGE),
  TENANT(
      "(?!\\.\\.?$)[-a-zA-Z0-9!_.*'()]+",
      150,
      "a tenant id that Loki accepts; use up to 150 letters, digits and !-_.*'()"),
  /** A tenant's name is a segment of URLs, and the start of keys in a Secret. */
  TENANT_NAME(
      "\\w[-.\\w]*",
      150,
      "a valid tenant name; use up to 150 letters, digits, _, and inner - and ."),
  SERVICE_NAME(
      "[a-z]([-a-z0-9]*[a-z0-9])?",
      63,
      "a valid Service name; use up to 63 lower-case letters, digits and inner -, starting with a letter"),
  /** Loki's limits take only whole numbers, with the units in falling order. */
  LOKI_DURATION(
      "(?=.*[1-9])([0-9]{1,3}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?([0-9]{1,9}ms)?",
      48,
      "a duration above zero; write it like 3m or 1m30s");

  private final String form;
  private final int longest;
  private final String expected;

  Syntax(String form, int longest, String expected) {
    this.form = form;
    this.longest = longest;
    this.expected = expected;
  }

  /** Reports a value of another form. Returns whether the value is present and well formed. */
  public boolean check(@Nullable String value, Field field) {
    boolean valid = value != null && value.length() <= longest && value.matches(form);
    if (value != null && !valid) {
      field.refuse(value, "is not " + expected);
    }
    return valid;
  }

  private static final class Forms {
    static final String SUBDOMAIN =
        "[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";
    static final String SEGMENT = "[a-zA-Z0-9]([-\\w.]{0,61}[a-zA-Z0-9])?";
  }
}
