package io.zonestack.topology;

/** A pod's zone, or why it has none. */
public sealed interface Resolution {
  /** The zone, named by the node's values for the pod's topology keys. */
  record Zone(String name) implements Resolution {}

  /** There is no zone. The message names the node and each key at fault, and says what to do. */
  record Unresolved(Reason reason, String message) implements Resolution {}

  /** Why a pod has no zone. */
  enum Reason {
    NO_KEYS("ZoneKeysMissing"),
    KEY_NOT_ALLOWED("ZoneKeyNotAllowed"),
    NO_NODE("ZoneNodeMissing"),
    LABEL_MISSING("ZoneLabelMissing"),
    LABEL_EMPTY("ZoneLabelEmpty");

    private final String word;

    Reason(String word) {
      this.word = word;
    }

    /** The reason as Events carry it. */
    public String word() {
      return word;
    }
  }
}
