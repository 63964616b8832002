package io.zonestack.stack;

import io.zonestack.loki.StoreCalls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a ready canary's calls to the object store show. */
enum CanaryEvidence {
  PROVEN,
  REFUSED,
  NONE_YET;

  /** A compactor with retention switched off first calls the store ten minutes after its start. */
  private static final Duration UNTIL_FIRST_CALL = Duration.ofMinutes(11);

  /** How long the canary may not answer while the stack's other pods do. */
  private static final Duration UNTIL_FIRST_ANSWER = Duration.ofSeconds(20);

  /**
   * Weighs the calls. Where there can be no evidence, the canary's readiness has to do.
   *
   * @param calls by operation; null if the canary's metrics cannot be read
   * @param lokiAnswers whether the operator can reach the stack's pods at all
   */
  static CanaryEvidence of(
      @Nullable Map<String, StoreCalls> calls, boolean lokiAnswers, Duration readyFor) {
    if (calls == null) {
      return lokiAnswers && readyFor.compareTo(UNTIL_FIRST_ANSWER) < 0 ? NONE_YET : PROVEN;
    }
    List<StoreCalls> telling =
        Stream.of("iter", "upload").map(name -> calls.getOrDefault(name, StoreCalls.NONE)).toList();
    if (telling.stream().anyMatch(each -> each.isFailing(StoreCalls.NONE, false))) {
      return REFUSED;
    }
    // The calls at its start may fail for a missing object. Any other failure would have crashed
    // it.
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
