package io.zonestack.guard.eviction;

import static java.util.Objects.requireNonNull;

import io.zonestack.guard.ledger.LedgerStore.Ruling;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.policy.Evictions;
import io.zonestack.kube.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * Decides together the evictions that arrive while their group is being read. A drain asks for all
 * of a node's pods at once, and one read of the group and one write of its ledger serve them all.
 */
final class EvictionBatches {
  private record Waiting(Evictions.Request request, CompletableFuture<Ruling> answer) {}

  private final BiFunction<GroupId, List<Evictions.Request>, Evictions.Batch> rule;

  /** Each group's next batch. A group is here exactly while a worker decides for it. */
  private final Map<GroupId, List<Waiting>> next = new HashMap<>();

  EvictionBatches(BiFunction<GroupId, List<Evictions.Request>, Evictions.Batch> rule) {
    this.rule = rule;
  }

  /** The group is read after this call. A caller that gives up should complete the future. */
  synchronized CompletableFuture<Ruling> decide(GroupId id, Evictions.Request request) {
    if (!next.containsKey(id)) {
      Threads.WORKERS.execute(() -> work(id));
    }
    var waiting = new Waiting(request, new CompletableFuture<>());
    next.computeIfAbsent(id, unused -> new ArrayList<>()).add(waiting);
    return waiting.answer();
  }

  private void work(GroupId id) {
    for (List<Waiting> batch = take(id); !batch.isEmpty(); batch = take(id)) {
      try {
        answer(id, batch);
      } catch (RuntimeException | Error e) {
        batch.forEach(waiting -> waiting.answer().completeExceptionally(e));
      }
    }
  }

  /** Leaves out those whose callers have gone, since a reservation would only hold other zones. */
  private synchronized List<Waiting> take(GroupId id) {
    List<Waiting> batch = requireNonNull(next.remove(id));
    batch.removeIf(waiting -> waiting.answer().isDone());
    if (!batch.isEmpty()) {
      next.put(id, new ArrayList<>());
    }
    return batch;
  }

  private void answer(GroupId id, List<Waiting> batch) {
    Evictions.Batch decided = rule.apply(id, batch.stream().map(Waiting::request).toList());
    for (int i = 0; i < batch.size(); i++) {
      batch.get(i).answer().complete(new Ruling(decided.state(), decided.decisions().get(i)));
    }
  }
}
