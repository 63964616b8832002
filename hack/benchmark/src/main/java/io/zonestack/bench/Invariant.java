package io.zonestack.bench;

/** What must hold whatever the faults. */
enum Invariant {
  RIGHT_ZONE("no wrong zone"),
  HAS_ZONE("no pod left without a zone"),
  ONE_ZONE_DOWN("never two zones down by our doing"),
  NO_NEEDLESS_RESTART("no needless restart"),
  RECOVERY("recovery with no help");

  final String words;

  Invariant(String words) {
    this.words = words;
  }

  record Violation(Invariant invariant, String evidence) {}

  Violation violation(String evidence) {
    return new Violation(this, evidence);
  }
}
