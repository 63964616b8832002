package io.zonestack.gateway.request;

import org.jspecify.annotations.Nullable;

/** An answer of the gateway's own. The caller sees the message, and only the log has the cause. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final int status;

  public Refusal(int status, String message) {
    this(status, message, null);
  }

  public Refusal(int status, String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.status = status;
  }

  /** Something that a decision needs cannot answer, so the caller should try again. */
  public static Refusal unavailable(String what, Throwable cause) {
    return new Refusal(503, what + " cannot answer; try again", cause);
  }
}
