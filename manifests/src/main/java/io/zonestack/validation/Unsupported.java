package io.zonestack.validation;

import org.jspecify.annotations.Nullable;

/** The fields of a LokiStack that a ZoneStack does not have, and what to do without them. */
public final class Unsupported {
  private Unsupported() {}

  /** Why the field at a path is not supported, or null if a LokiStack does not have it either. */
  public static @Nullable String reason(String path) {
    return path.equals("spec.replicationFactor")
        ? "not supported: use spec.replication.factor"
        : null;
  }
}
