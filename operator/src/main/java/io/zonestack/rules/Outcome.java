package io.zonestack.rules;

import io.zonestack.kube.Generation;
import java.util.Locale;

/**
 * What became of one generation of a rule in one stack.
 *
 * @param reason one CamelCase word, for the Ready condition
 */
record Outcome(Generation generation, State state, String reason, String message) {
  private static final int LONGEST_MESSAGE = 2000;

  /** From best to worst. */
  enum State {
    DELIVERED,
    PENDING,
    INVALID;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Outcome {
    if (message.length() > LONGEST_MESSAGE) {
      message = message.substring(0, message.offsetByCodePoints(LONGEST_MESSAGE, -1)) + "...";
    }
  }

  static Outcome delivered(RuleResource rule, Placement placement) {
    return new Outcome(
        rule.generation(),
        State.DELIVERED,
        "Delivered",
        "stored for the tenant " + placement.tenant());
  }

  static Outcome pending(RuleResource rule, String cause) {
    return new Outcome(rule.generation(), State.PENDING, "Pending", cause);
  }

  static Outcome invalid(RuleResource rule, String reason, String message) {
    return new Outcome(rule.generation(), State.INVALID, reason, message);
  }
}
