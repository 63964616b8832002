package io.zonestack.guard.eviction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.zonestack.guard.ledger.LedgerStore.Ruling;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.policy.Evictions;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EvictionBatchesTest {
  private final List<List<String>> decided = new CopyOnWriteArrayList<>();

  /** Ends the read for the pod a-0. */
  private final CompletableFuture<Void> firstRead = new CompletableFuture<>();

  /** Answers each eviction with a hold that names its pod. */
  private final EvictionBatches batches =
      new EvictionBatches(
          (id, requests) -> {
            List<String> pods = requests.stream().map(request -> request.pod().toString()).toList();
            decided.add(pods);
            if (pods.contains("a-0")) {
              firstRead.join();
            }
            var empty = new Group(id, List.of(), List.of());
            return new Evictions.Batch(
                GroupState.of(empty, Ledger.EMPTY, Instant.EPOCH),
                pods.stream().<Decision>map(Hold::unknown).toList(),
                null);
          });

  private CompletableFuture<Ruling> evict(String stack, String pod) {
    var request = new Evictions.Request(PodName.parse(pod).orElseThrow(), false);
    return batches.decide(GroupId.stack("obs", stack), request);
  }

  private CompletableFuture<Ruling> startFirstRead() {
    CompletableFuture<Ruling> first = evict("logs", "a-0");
    await().until(() -> !decided.isEmpty());
    return first;
  }

  @Test
  void thoseThatArriveDuringAReadShareTheNextUnlessTheirCallerHasGone() {
    startFirstRead();
    CompletableFuture<Ruling> second = evict("logs", "a-1");
    evict("logs", "a-2").cancel(false);
    CompletableFuture<Ruling> fourth = evict("logs", "a-3");
    firstRead.complete(null);

    assertThat(second.join().decision()).isEqualTo(Hold.unknown("a-1"));
    assertThat(fourth.join().decision()).isEqualTo(Hold.unknown("a-3"));
    assertThat(decided).containsExactly(List.of("a-0"), List.of("a-1", "a-3"));
  }

  @Test
  void aSlowGroupHoldsUpNoOther() {
    CompletableFuture<Ruling> first = startFirstRead();

    assertThat(evict("other", "b-0").join().decision()).isEqualTo(Hold.unknown("b-0"));
    assertThat(first).isNotDone();
    firstRead.complete(null);
  }

  @Test
  void aFailureReachesItsOwnBatchAlone() {
    CompletableFuture<Ruling> first = startFirstRead();
    CompletableFuture<Ruling> second = evict("logs", "a-1");
    firstRead.completeExceptionally(new UnknownStateException("no answer"));

    assertThatThrownBy(first::join).hasRootCauseMessage("no answer");
    assertThat(second.join().decision()).isEqualTo(Hold.unknown("a-1"));
  }
}
