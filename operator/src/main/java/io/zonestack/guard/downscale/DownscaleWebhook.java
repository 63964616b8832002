package io.zonestack.guard.downscale;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.admission.Answer;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Match;
import io.zonestack.admission.MatchConditions;
import io.zonestack.admission.Review;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.guard.downscale.tracker.ZoneTracker;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.OrdinalRange;
import io.zonestack.guard.policy.DownscaleHistory;
import io.zonestack.guard.policy.Downscales;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.kube.Key;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.loki.LokiClient;
import java.util.List;
import java.util.Optional;

/** Admits or refuses writes that remove pods from a guarded StatefulSet. It never changes them. */
public final class DownscaleWebhook {
  private static final String NAME = "downscale.zonestack.io";

  /** Leaves time for the ledger, the tracker, preparing the pods and undoing that. */
  private static final int TIMEOUT_SECONDS = 20;

  /** CEL for a lower replica count. It checks each field, since a Scale omits a count of zero. */
  static final String FEWER_REPLICAS = replicas("object") + " < " + replicas("oldObject");

  private static final String OTHER_START = start("object") + " != " + start("oldObject");

  private final OperatorContext context;
  private final GroupCache groups;
  private final LedgerStore ledgers;
  private final DownscaleHistoryReader histories;
  private final PodPreparer preparer;

  public DownscaleWebhook(
      OperatorContext context, GroupCache groups, ZoneTracker tracker, LokiClient loki) {
    this.context = context;
    this.groups = groups;
    this.ledgers = groups.ledgers();
    this.histories = new DownscaleHistoryReader(context.rest(), tracker);
    this.preparer = new PodPreparer(context, ledgers, loki);
  }

  private static String replicas(String object) {
    return "(has(%1$s.spec) && has(%1$s.spec.replicas) ? %1$s.spec.replicas : 0)".formatted(object);
  }

  private static String start(String object) {
    return "(has(%1$s.spec) && has(%1$s.spec.ordinals) && has(%1$s.spec.ordinals.start) ? %1$s.spec.ordinals.start : 0)"
        .formatted(object);
  }

  public void addTo(Webhooks webhooks) {
    webhooks.add(Hook.guard(NAME, TIMEOUT_SECONDS, this::match, this::admit), groups.caches());
  }

  private Optional<Match> match() {
    List<Key> sets = groups.guardedSets(group -> true);
    List<String> resources = List.of("statefulsets", "statefulsets/scale");
    return updatesOf(resources, sets)
        .map(match -> match.when("guarded-set", MatchConditions.condition(sets, "")))
        .map(match -> match.when("loses-pods", FEWER_REPLICAS + " || " + OTHER_START));
  }

  /** Matches updates in the namespaces of these workloads. Empty if there are no workloads. */
  static Optional<Match> updatesOf(List<String> resources, List<Key> workloads) {
    return Optional.of(MatchConditions.namespaces(workloads))
        .filter(namespaces -> !namespaces.isEmpty())
        .map(namespaces -> Match.inNamespaces("UPDATE", "apps", resources, namespaces))
        .map(match -> match.unlessDisabledBy(Keys.NAMESPACE_GUARD));
  }

  static Answer refuse(Review review, String kind, String why) {
    int from = review.oldObject().at("/spec/replicas").asInt();
    int to = review.object().at("/spec/replicas").asInt();
    return Answer.deny(
        403,
        "%s %s cannot go from %d to %d replicas: %s".formatted(kind, review.key(), from, to, why));
  }

  private Answer admit(Review review) {
    GroupId id = groups.groupOf(review.key()).orElse(null);
    if (id == null) {
      return Answer.allow();
    }
    Decision decision;
    try {
      decision =
          review.isDryRun()
              ? ledgers.preview(id, state -> judge(state, review)).decision()
              : reserveAndPrepare(id, review);
    } catch (UnknownStateException e) {
      decision = Hold.unknown(e);
    }
    if (!review.isDryRun()) {
      GroupMonitor.count(context, "downscale", decision);
    }
    return decision instanceof Hold hold
        ? refuse(review, "StatefulSet", hold.message(context.clock().instant()))
        : Answer.allow();
  }

  private Decision reserveAndPrepare(GroupId id, Review review) {
    LedgerStore.Ruling ruling = ledgers.decide(id, state -> judge(state, review));
    Group group = ruling.state().group();
    return ruling.decision() instanceof Allow allow
        ? preparer.prepare(group, group.set(review.key().name()).orElseThrow(), allow)
        : ruling.decision();
  }

  /** Takes only the wanted ordinals from the request, and all else from the API server. */
  private Decision judge(GroupState state, Review review) {
    GuardedSet set = state.group().set(review.key().name()).orElse(null);
    if (set == null) {
      return Hold.unknown("the set has just left " + state.group().id());
    }
    JsonNode spec = review.object().path("spec");
    boolean isScale = !review.subResource().isEmpty();
    int start = isScale ? set.ordinals().start() : spec.at("/ordinals/start").asInt();
    var target = new OrdinalRange(start, spec.path("replicas").asInt());
    boolean loses = set.ordinals().losesAnyTo(target);
    DownscaleHistory history = loses ? histories.of(state) : DownscaleHistory.NONE;
    return Downscales.decide(state, set, target, history);
  }
}
