package io.zonestack.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Pushes twice a second, never retrying, and remembers which lines Loki acknowledged. */
final class SteadyPushes implements AutoCloseable {
  private static final String JOB = "steady";

  private final Loki loki;
  private final Instant since = Instant.now();
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final List<String> refusals = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private int batch;

  SteadyPushes(Loki loki) {
    this.loki = loki;
    timer.scheduleWithFixedDelay(this::push, 0, 500, TimeUnit.MILLISECONDS);
  }

  private void push() {
    batch++;
    try {
      loki.push(JOB, batch);
      for (int stream = 0; stream < Loki.STREAMS; stream++) {
        acknowledged.add(Loki.line(batch, stream));
      }
    } catch (IOException | RuntimeException e) {
      refusals.add(e.toString());
    }
  }

  /** Shows that Loki takes writes now, and returns every line that it has ever acknowledged. */
  void assertNothingLost(String when) {
    int more = acknowledged.size() + 5 * Loki.STREAMS;
    Cluster.await("writes " + when)
        .untilAsserted(
            () -> assertThat(acknowledged.size()).as("refused: %s", refusals).isGreaterThan(more));
    Set<String> expected = Set.copyOf(acknowledged);
    Cluster.await("every line " + when)
        .untilAsserted(
            () -> {
              Set<String> missing = new HashSet<>(expected);
              missing.removeAll(loki.reader().lines("{job=\"" + JOB + "\"}", since));
              assertThat(missing.size()).as("lines missing of %d", expected.size()).isZero();
            });
    System.out.printf(
        "%s, %s, after %d s: %d acknowledged lines read back; %d pushes refused so far%n",
        loki.namespace(),
        when,
        Instant.now().getEpochSecond() - since.getEpochSecond(),
        expected.size(),
        refusals.size());
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
