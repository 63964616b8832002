package io.zonestack.loki;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An ingester's queue of streams to flush. One that is being retried is not in the queue, so an
 * empty queue proves a flush only if no failure was counted meanwhile.
 *
 * @param failures how many flushes have failed since the ingester started
 */
public record FlushQueue(double length, double failures) {
  public static final FlushQueue UNUSED = new FlushQueue(0, 0);

  static FlushQueue parse(String metrics) throws IOException {
    return new FlushQueue(
        sample(metrics, "flush_queue_length"), sample(metrics, "chunks_flush_failures_total"));
  }

  private static double sample(String metrics, String name) throws IOException {
    Matcher found =
        Pattern.compile("(?m)^\\w+_ingester_" + name + " ([0-9]+(?:[.][0-9]+)?(?:e[+][0-9]+)?)$")
            .matcher(metrics);
    if (!found.find()) {
      throw new IOException("/metrics has no loki_ingester_" + name);
    }
    return Double.parseDouble(found.group(1));
  }
}
