package io.zonestack.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The kinds of fault. Those that stop all work for seconds have a lower weight, so they are rarer.
 */
enum FaultKind {
  KILL_LEADER(2),
  KILL_BOTH(1),
  RESTART_API_SERVER(1),
  COMPACT_ETCD(2),
  STALL_WATCHES(3),
  ANSWER_429(2),
  ANSWER_500(2),
  LOSE_ANSWERS(2),
  DELAY_REQUESTS(3),
  DELETE_CERTIFICATE(1),
  DELETE_MUTATING_CONFIGURATION(2),
  DELETE_VALIDATING_CONFIGURATION(2),
  DELETE_LEDGER(2);

  private final int weight;

  FaultKind(int weight) {
    this.weight = weight;
  }

  /** Draws a random sequence that starts with each kind once, and then follows the weights. */
  static List<FaultKind> sequence(int count, Random random) {
    List<FaultKind> faults = new ArrayList<>();
    while (faults.size() < count) {
      List<FaultKind> round = new ArrayList<>();
      for (FaultKind fault : values()) {
        round.addAll(Collections.nCopies(faults.isEmpty() ? 1 : fault.weight, fault));
      }
      Collections.shuffle(round, random);
      faults.addAll(round);
    }
    return faults.subList(0, count);
  }
}
