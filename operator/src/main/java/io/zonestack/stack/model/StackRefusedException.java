package io.zonestack.stack.model;

/** The operator applies none of a stack's spec, so its workloads stay as they are. */
public final class StackRefusedException extends Exception {
  private static final long serialVersionUID = 1;

  private final String reason;

  public StackRefusedException(String reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }

  public StackRefusedException(ConditionDetail detail) {
    this(detail.reason(), detail.message());
  }

  public ConditionDetail detail() {
    return new ConditionDetail(reason, String.valueOf(getMessage()));
  }
}
