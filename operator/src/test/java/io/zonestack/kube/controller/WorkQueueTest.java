package io.zonestack.kube.controller;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Threads;
import io.zonestack.kube.UnknownStateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The queue has two workers. Each run lasts until the test ends it, and the test fires timers. */
class WorkQueueTest {
  private record Run(String key, CompletableFuture<RuntimeException> outcome) {
    void succeed() {
      outcome.complete(null);
    }

    void fail(RuntimeException failure) {
      outcome.complete(failure);
    }
  }

  private record Timer(Duration delay, Runnable task, ScheduledFuture<?> handle) {}

  private final BlockingQueue<Run> runs = new LinkedBlockingQueue<>();
  private final BlockingQueue<Timer> timers = new LinkedBlockingQueue<>();
  private final AtomicBoolean leads = new AtomicBoolean(true);
  private final AtomicInteger errors = new AtomicInteger();

  @AutoClose
  private final WorkQueue<String> queue =
      new WorkQueue<>("test", 2, this::handle, leads::get, errors::incrementAndGet, this::schedule);

  @Test
  void aKeyAddedDuringItsRunRunsOnceMoreAfterwardsAndHoldsUpNoOther() throws Exception {
    queue.add("a");
    Run first = run("a");
    queue.add("a");
    queue.add("a");
    queue.add("b");
    Run other = run("b");

    first.succeed();
    run("a").succeed();

    assertNothingWaits();
    other.succeed();
  }

  @Test
  void keysWaitOnAStandbyUnlessTheyAreForgotten() throws Exception {
    leads.set(false);
    queue.add("gone");
    queue.add("a");
    queue.forget("gone");

    leads.set(true);
    queue.dispatch();

    Run held = run("a");
    assertNothingWaits();
    held.succeed();
  }

  @Test
  void retriesBackOffToTenSecondsAndASuccessResetsThat() throws Exception {
    List<Long> delays = new ArrayList<>();
    queue.add("a");
    for (int i = 0; i < 11; i++) {
      run("a").fail(refusal(409));
      Timer retry = next(timers);
      delays.add(retry.delay().toMillis());
      retry.task().run();
    }
    assertThat(delays)
        .containsExactly(20L, 40L, 80L, 160L, 320L, 640L, 1280L, 2560L, 5120L, 10_000L, 10_000L);

    Run good = run("a");
    queue.add("a");
    good.succeed();
    run("a").fail(refusal(409));

    assertThat(next(timers).delay()).hasMillis(20);
  }

  @Test
  void conflictsAndAFormerLeadersRefusedWritesAreNoErrors() throws Exception {
    queue.add("a");
    for (RuntimeException failure :
        List.of(refusal(409), refusal(500), new UnknownStateException("cannot tell"))) {
      run("a").fail(failure);
      next(timers).task().run();
    }
    assertThat(errors).hasValue(2);

    Run last = run("a");
    leads.set(false);
    last.fail(new KubernetesClientException("this replica is not the leader"));
    next(timers);

    assertThat(errors).hasValue(2);
  }

  @Test
  void onlyTheEarliestTimerOfAKeyIsKept() throws Exception {
    queue.addAfter("a", Duration.ofHours(2));
    queue.addAfter("a", Duration.ofHours(3));
    queue.addAfter("a", Duration.ofHours(1));

    assertThat(timers).map(Timer::delay).containsExactly(Duration.ofHours(2), Duration.ofHours(1));
    assertThat(timers).map(timer -> timer.handle().isCancelled()).containsExactly(true, false);

    queue.forget("a");
    assertThat(timers).allMatch(timer -> timer.handle().isCancelled());
  }

  @Test
  void closingInterruptsARun() throws Exception {
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    Consumer<String> waits =
        key -> {
          seen.add(key);
          Threads.pause(Duration.ofHours(1));
          seen.add("interrupted");
        };
    var one = new WorkQueue<>("test", 1, waits, () -> true, () -> {}, this::schedule);
    one.add("a");
    assertThat(next(seen)).isEqualTo("a");

    one.close();

    assertThat(next(seen)).isEqualTo("interrupted");
  }

  /** Keys run in order, so with one worker busy, any key that waited would come before this one. */
  private void assertNothingWaits() throws InterruptedException {
    queue.add("last");
    run("last").succeed();
  }

  private void handle(String key) {
    Run run = new Run(key, new CompletableFuture<>());
    runs.add(run);
    RuntimeException failure = run.outcome().join();
    if (failure != null) {
      throw failure;
    }
  }

  private ScheduledFuture<?> schedule(Duration delay, Runnable task) {
    ScheduledFuture<?> handle = Threads.after(delay, () -> {});
    timers.add(new Timer(delay, task, handle));
    return handle;
  }

  private Run run(String expectedKey) throws InterruptedException {
    Run run = next(runs);
    assertThat(run.key()).isEqualTo(expectedKey);
    return run;
  }

  private static <T> T next(BlockingQueue<T> events) throws InterruptedException {
    return requireNonNull(events.poll(2, TimeUnit.MINUTES), "nothing happened");
  }

  private static KubernetesClientException refusal(int code) {
    return new KubernetesClientException("refused", code, null);
  }
}
