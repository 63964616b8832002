package io.zonestack.logql;

/** A query that cannot be read with certainty, and so cannot be confined. */
public final class BadQueryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadQueryException(String message) {
    super(message, null, false, false);
  }
}
