package io.zonestack.stack.model;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Rest;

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

  public static StackRefusedException nameConflict(
      ResourceRef taken, ResourceFingerprint live, StackDocument stack) {
    return new StackRefusedException(
        "NameConflict",
        live.isOfAnother(stack)
            ? "%s belongs to the stack %s; leave it, and give this stack another name or namespace"
                .formatted(taken, live.stack())
            : taken
                + " exists and does not belong to this stack; remove it, or give the stack another name");
  }

  /** The API server forbids a request that only stacks with a gateway or its protections need. */
  public static StackRefusedException rightsMissing(KubernetesClientException forbidden) {
    return new StackRefusedException(
        "RightsMissing",
        Rest.messageOf(forbidden)
            + "; if that is the operator, apply the roles of its release, as `zonestack install` prints them");
  }

  public ConditionDetail detail() {
    return new ConditionDetail(reason, String.valueOf(getMessage()));
  }
}
