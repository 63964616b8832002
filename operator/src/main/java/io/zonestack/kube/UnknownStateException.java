package io.zonestack.kube;

/**
 * Something that a decision needs cannot be read, so the answer is no. The message is for users.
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
