package io.zonestack.e2e;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads all of a client's lines back every few seconds, and keeps what each read-back lacked. */
final class ReadBacks implements AutoCloseable {
  /** One read-back. It has no {@code lines} if a query failed. */
  private record Result(Instant began, DirectClient.@Nullable ReadBack lines) {
    int missing() {
      return lines == null ? 0 : lines.missing();
    }

    boolean whole() {
      return lines != null && lines.acknowledged() > 0 && lines.missing() == 0;
    }
  }

  private final DirectClient client;
  private final Loki loki;
  private final List<Result> results = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  ReadBacks(DirectClient client, Loki loki) {
    this.client = client;
    this.loki = loki;
    timer.scheduleWithFixedDelay(this::read, 0, 4, TimeUnit.SECONDS);
  }

  private void read() {
    Instant began = Instant.now();
    try {
      DirectClient.ReadBack lines = client.readBack(loki.reader());
      results.add(new Result(began, lines));
      if (lines.missing() > 0) {
        System.out.printf("%s, %s: %s%n", loki.namespace(), began, lines);
      }
    } catch (IOException | RuntimeException e) {
      results.add(new Result(began, null));
      System.out.printf("%s, %s: a read-back failed: %s%n", loki.namespace(), began, e);
    }
  }

  /** Waits for ten whole read-backs in a row from now on, and returns how many came before them. */
  int awaitTenWhole(Duration limit) {
    Instant now = Instant.now();
    List<Result> since =
        Cluster.await("ten whole read-backs in a row")
            .atMost(limit)
            .until(
                () -> results.stream().filter(result -> result.began().isAfter(now)).toList(),
                all ->
                    all.size() >= 10 && all.stream().skip(all.size() - 10).allMatch(Result::whole));
    int before = since.size() - 10;
    while (before > 0 && since.get(before - 1).whole()) {
      before--;
    }
    System.out.printf(
        "%s: ten whole read-backs in a row began after %d others and %d s; the last had %s%n",
        loki.namespace(),
        before,
        Duration.between(now, since.get(before).began()).toSeconds(),
        since.get(since.size() - 1).lines());
    return before;
  }

  /**
   * Prints the counts. Lines count as out of sight from a short read-back to the next whole one.
   */
  @Override
  public void close() {
    List<Result> all = List.copyOf(results);
    timer.shutdownNow();
    Duration outOfSight = Duration.ZERO;
    boolean lacking = false;
    for (int i = 0; i < all.size(); i++) {
      Result result = all.get(i);
      lacking = result.missing() > 0 || (lacking && !result.whole());
      if (lacking) {
        Instant next = i + 1 < all.size() ? all.get(i + 1).began() : Instant.now();
        outOfSight = outOfSight.plus(Duration.between(result.began(), next));
      }
    }
    System.out.printf(
        "%s: of %d read-backs, %d failed and %d lacked lines, %d at most; lines were out of sight for %d s%n",
        loki.namespace(),
        all.size(),
        all.stream().filter(result -> result.lines() == null).count(),
        all.stream().filter(result -> result.missing() > 0).count(),
        all.stream().mapToInt(Result::missing).max().orElse(0),
        outOfSight.toSeconds());
  }
}
