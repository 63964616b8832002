package io.zonestack.guard.eviction;

import io.zonestack.admission.Answer;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Match;
import io.zonestack.admission.MatchConditions;
import io.zonestack.admission.Review;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.ledger.OrphanedPods;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.policy.Evictions;
import io.zonestack.kube.Key;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.topology.PodName;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits or refuses evictions of guarded pods. A refusal is a 429, on which a drain retries. */
public final class EvictionWebhook {
  private static final String NAME = "eviction.zonestack.io";

  private static final Logger LOG = LoggerFactory.getLogger(EvictionWebhook.class);

  /** Less than {@link Reservation#EVICTION_LIFE}, so that no answer outlives its reservation. */
  private static final int TIMEOUT_SECONDS = 10;

  private final OperatorContext context;
  private final GroupCache groups;
  private final OrphanedPods orphans;
  private final EvictionBatches batches;

  public EvictionWebhook(OperatorContext context, GroupCache groups) {
    this.context = context;
    this.groups = groups;
    this.orphans = new OrphanedPods(context, groups);
    this.batches =
        new EvictionBatches(
            (id, requests) ->
                groups
                    .ledgers()
                    .decide(
                        id,
                        state -> Evictions.decideAll(state, requests),
                        Evictions.Batch::ledger));
  }

  public void addTo(Webhooks webhooks) {
    webhooks.add(Hook.guard(NAME, TIMEOUT_SECONDS, this::match, this::admit), groups.caches());
    orphans.onChange(webhooks::changed);
  }

  /** Covers the pods of guarded sets, and those that a deleted set has left behind. */
  private Optional<Match> match() {
    return evictionsFrom(
        Stream.concat(groups.guardedSets(GroupId::hasZones).stream(), orphans.sets().stream())
            .distinct()
            .toList());
  }

  /** Matches evictions of the pods of these StatefulSets. */
  static Optional<Match> evictionsFrom(List<Key> sets) {
    return sets.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Match.inNamespaces(
                    "CREATE", "", List.of("pods/eviction"), MatchConditions.namespaces(sets))
                .unlessDisabledBy(Keys.NAMESPACE_GUARD)
                .when("guarded-pod", MatchConditions.condition(sets, "-[0-9]+")));
  }

  private Answer admit(Review review) {
    Key key = review.key();
    PodName pod = PodName.parse(key.name()).orElse(null);
    if (pod == null) {
      return Answer.allow();
    }
    LedgerStore.Ruling ruling =
        decide(key, new Evictions.Request(pod, review.isDryRun())).orElse(null);
    if (ruling == null) {
      return Answer.allow();
    }
    if (!review.isDryRun()) {
      GroupMonitor.count(context, "eviction", ruling.decision());
    }
    if (ruling.decision() instanceof Hold hold) {
      LOG.debug("Held the eviction of {}: {}", key, hold.message());
      return Answer.deny(
          429, "pod " + key + " cannot be evicted now: " + hold.message(ruling.state().now()));
    }
    return Answer.allow();
  }

  /** Empty if the pod is in no group that has zones. */
  private Optional<LedgerStore.Ruling> decide(Key pod, Evictions.Request request) {
    Key set = new Key(pod.namespace(), request.pod().set());
    // The cache names the group without a call. The decision's own read shows if it was right.
    return groups
        .cachedGroupOf(set)
        .filter(GroupId::hasZones)
        .map(id -> await(id, request))
        .filter(ruling -> ruling.state().group().set(set.name()).isPresent())
        .or(
            () ->
                groups
                    .groupOf(set)
                    .or(() -> orphans.groupOf(pod))
                    .filter(GroupId::hasZones)
                    .map(id -> await(id, request)));
  }

  private LedgerStore.Ruling await(GroupId id, Evictions.Request request) {
    try {
      // Answer a second before the API server gives up, so that the caller hears why.
      return batches.decide(id, request).orTimeout(TIMEOUT_SECONDS - 1, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw new UnknownStateException("the API server is too slow to read " + id);
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
