package io.zonestack.plan;

import java.util.Arrays;
import java.util.Optional;

/**
 * A version of the pod templates. A stack keeps its revision when the operator is upgraded, so that
 * templates can improve without restarting its pods. A released revision never changes.
 */
public enum TemplateRevision {
  V1(1, "Revision 1 has the pod templates of zonestack 0.1.0."),
  V2(
      2,
      "Revision 2 keeps traffic in its zone, gives up on a lost zone's pods within seconds,"
          + " lets pods serve on while traffic moves away from them, shortens the ingesters'"
          + " grace period to 600 s, takes a stopping ingester out of the ring below factor 3, lets"
          + " cluster-autoscaler remove the pods' nodes, applies retention daily unless it is global,"
          + " lets Loki choose the bucket's addressing style under forcepathstyle: false, accepts"
          + " late lines, caches query results, and fits the queriers to their CPU and memory.");

  private final int number;
  private final String fixes;

  TemplateRevision(int number, String fixes) {
    this.number = number;
    this.fixes = fixes;
  }

  /** The revision that new stacks and {@code render} take. */
  public static TemplateRevision latest() {
    return values()[values().length - 1];
  }

  /** The revision with this number, if this release knows it. */
  public static Optional<TemplateRevision> of(int number) {
    return Arrays.stream(values()).filter(revision -> revision.number == number).findFirst();
  }

  /** The value of {@code templateRevision} in a spec and in a status. */
  public int number() {
    return number;
  }

  /** A sentence for users on what this revision fixes in the one before it. */
  public String fixes() {
    return fixes;
  }

  /** Whether this revision has the changes of that one. */
  public boolean atLeast(TemplateRevision other) {
    return number >= other.number;
  }

  /** The latest revision, unless this is the latest. */
  public Optional<TemplateRevision> newer() {
    return this == latest() ? Optional.empty() : Optional.of(latest());
  }
}
