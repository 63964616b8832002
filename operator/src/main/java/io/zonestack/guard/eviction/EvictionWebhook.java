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
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.policy.Evictions;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.topology.PodName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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

  public EvictionWebhook(OperatorContext context, GroupCache groups) {
    this.context = context;
    this.groups = groups;
    this.orphans = new OrphanedPods(context, groups);
  }

  public void addTo(Webhooks webhooks) {
    webhooks.add(Hook.guard(NAME, TIMEOUT_SECONDS, this::match, this::admit), groups.caches());
    orphans.onChange(webhooks::changed);
  }

  /** Covers the pods of guarded sets, and those that a deleted set has left behind. */
  private Optional<Match> match() {
    List<Key> sets =
        Stream.concat(groups.guardedSets(GroupId::hasZones).stream(), orphans.sets().stream())
            .distinct()
            .toList();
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
    Key set = new Key(key.namespace(), pod.set());
    GroupId id = groups.groupOf(set).or(() -> orphans.groupOf(key)).orElse(null);
    if (id == null || !id.hasZones()) {
      return Answer.allow();
    }
    Function<GroupState, Decision> rule = state -> Evictions.decide(state, pod);
    LedgerStore.Ruling ruling =
        review.isDryRun() ? groups.ledgers().preview(id, rule) : groups.ledgers().decide(id, rule);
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
}
