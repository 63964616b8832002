package io.zonestack.gateway.config;

/** A configuration that cannot be used. The message names the field, the cause and the fix. */
public final class BadConfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadConfigException(String field, String problem) {
    super(field.isEmpty() ? problem : field + ": " + problem);
  }
}
