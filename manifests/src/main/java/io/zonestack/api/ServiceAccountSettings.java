package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ServiceAccount of Loki's pods. */
@Section
public record ServiceAccountSettings(
    @JsonPropertyDescription(
            "The name that a cloud's trust is bound to. The stack creates the account. One that"
                + " exists must list the stack in its annotation "
                + ALLOWED_STACKS
                + "."
                + " Default: STACK-loki.")
        @Nullable String name,
    @JsonPropertyDescription(
            "The annotations of an account that the stack creates. Changing them restarts the pods"
                + " that use the object store.")
        @Nullable Map<String, String> annotations) {
  /** Annotation on a ServiceAccount: the stacks that may run as it, separated by commas. */
  public static final String ALLOWED_STACKS = "zonestack.io/allowed-stacks";

  /**
   * Pod annotation with a digest of the ServiceAccount's name and annotations and of the token's
   * audience. A cloud's webhook reads those annotations only when a pod is created.
   */
  public static final String IDENTITY_DIGEST = "zonestack.io/identity-digest";
}
