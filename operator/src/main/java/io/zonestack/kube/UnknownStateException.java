package io.zonestack.kube;

/**
 * Thrown when something that a decision depends on cannot be read. The caller refuses or retries,
 * and shows the message to users.
 */
public final class UnknownStateException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnknownStateException(String message) {
    super(message);
  }

  public UnknownStateException(String message, Throwable cause) {
    super(message, cause);
  }
}
