package io.zonestack.autoscale.remote;

/** Says why a kubeconfig is refused. The message goes into status, so it quotes no credential. */
public final class KubeconfigException extends Exception {
  private static final long serialVersionUID = 1L;

  private final String reason;

  private KubeconfigException(String reason, String message) {
    super(message);
    this.reason = reason;
  }

  static KubeconfigException invalid(String message) {
    return new KubeconfigException("BadKubeconfig", message);
  }

  static KubeconfigException notAllowed(String message) {
    return new KubeconfigException("ServerNotAllowed", message);
  }

  /** The reason in one word, for the member's status. */
  public String reason() {
    return reason;
  }
}
