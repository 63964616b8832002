package io.zonestack.loki;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How many calls of one kind a Loki process has made to the object store since it started. */
public record StoreCalls(long succeeded, long failed) {
  public static final StoreCalls NONE = new StoreCalls(0, 0);

  private static final Pattern SAMPLE =
      Pattern.compile(
          "(?m)^loki_objstore_bucket_operation(s|_failures)_total\\{.*operation=\"(\\w+)\".*} ([0-9]+(?:[.][0-9]+)?(?:e[+][0-9]+)?)$");

  /** Reads the calls by operation, such as {@code upload}, from a page of metrics. */
  static Map<String, StoreCalls> parse(String metrics) {
    Map<String, StoreCalls> calls = new HashMap<>();
    for (MatchResult sample : SAMPLE.matcher(metrics).results().toList()) {
      long count = (long) Double.parseDouble(sample.group(3));
      // Loki counts a failed call among all calls too.
      StoreCalls more =
          sample.group(1).equals("s") ? new StoreCalls(count, 0) : new StoreCalls(-count, count);
      calls.merge(
          sample.group(2),
          more,
          (a, b) -> new StoreCalls(a.succeeded + b.succeeded, a.failed + b.failed));
    }
    return calls;
  }

  /**
   * Whether the store refuses these calls. One success since the earlier sample says no, and only
   * failures say yes. With no call in between, the earlier answer stands.
   */
  public boolean isFailing(StoreCalls earlier, boolean wasFailing) {
    return succeeded <= earlier.succeeded && (failed > earlier.failed || wasFailing);
  }
}
