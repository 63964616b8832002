package io.zonestack.stack;

import io.zonestack.loki.StoreCalls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a ready canary's calls to the object store show. */
enum CanaryEvidence {
  PROVEN,
  REFUSED,
  NONE_YET;

  /** A compactor with retention switched off first calls the store ten minutes after its start. */
  private static final Duration UNTIL_FIRST_CALL = Duration.ofMinutes(11);

  /** Weighs the calls by operation. Where there can be no evidence, readiness has to do. */
  static CanaryEvidence of(Map<String, StoreCalls> calls, Duration readyFor) {
    List<StoreCalls> telling =
        Stream.of("iter", "upload").map(name -> calls.getOrDefault(name, StoreCalls.NONE)).toList();
    if (telling.stream().anyMatch(each -> each.isFailing(StoreCalls.NONE, false))) {
      return REFUSED;
    }
    // The gets and deletes at Loki's start may fail with "not found". Any other error crashes it,
    // so even a failed call proves access.
    boolean called =
        Stream.of("get", "delete")
                .anyMatch(
                    name -> !calls.getOrDefault(name, StoreCalls.NONE).equals(StoreCalls.NONE))
            || telling.stream().anyMatch(each -> each.succeeded() > 0);
    return called || calls.isEmpty() || readyFor.compareTo(UNTIL_FIRST_CALL) >= 0
        ? PROVEN
        : NONE_YET;
  }
}
