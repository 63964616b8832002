package io.zonestack.autoscale.remote;

/** Says why a kubeconfig is refused. The message goes into status, so it quotes no credential. */
public final class KubeconfigException extends Exception {
  private static final long serialVersionUID = 1L;

  private final String reason;

  KubeconfigException(String reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** The reason in one word, for the member's status. */
  public String reason() {
    return reason;
  }
}
