package io.zonestack.guard.downscale;

import static io.zonestack.guard.model.DisruptionPolicy.NO_DOWNSCALE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.admission.Answer;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Match;
import io.zonestack.admission.MatchConditions;
import io.zonestack.admission.Review;
import io.zonestack.admission.Webhooks;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.model.Hold;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Refuses to lower a Deployment or ReplicaSet that is labelled {@code no-downscale}. */
public final class NoDownscaleWebhook {
  private static final String NAME = "no-downscale.zonestack.io";
  private static final int TIMEOUT_SECONDS = 10;

  private static final List<Kind> KINDS =
      List.of(Kind.DEPLOYMENT, new Kind("apps/v1", "ReplicaSet", "replicasets", true));

  private final OperatorContext context;
  private final GroupCache groups;
  private final Map<Kind, Cache<Key>> labelled = new LinkedHashMap<>();

  public NoDownscaleWebhook(OperatorContext context, GroupCache groups) {
    this.context = context;
    this.groups = groups;
    for (Kind kind : KINDS) {
      ListSelector source = ListSelector.of(kind).labelled(NO_DOWNSCALE + "=true").metadataOnly();
      labelled.put(kind, context.watches().open(source, (ObjectNode object) -> Key.of(object)));
    }
  }

  public void addTo(Webhooks webhooks) {
    var caches = new ArrayList<>(groups.caches());
    caches.addAll(labelled.values());
    webhooks.add(Hook.guard(NAME, TIMEOUT_SECONDS, this::match, this::admit), caches);
    labelled.values().forEach(cache -> cache.onChange((key, before, after) -> webhooks.changed()));
  }

  private Optional<Match> match() {
    var all = new ArrayList<Key>();
    var resources = new ArrayList<String>();
    var conditions = new ArrayList<String>();
    labelled.forEach(
        (kind, cache) -> {
          List<Key> keys =
              cache.list().stream().filter(key -> groups.isGuarded(key.namespace())).toList();
          if (!keys.isEmpty()) {
            all.addAll(keys);
            resources.addAll(List.of(kind.plural(), kind.plural() + "/scale"));
            conditions.add(
                "request.resource.resource == '%s' && %s"
                    .formatted(kind.plural(), MatchConditions.condition(keys, "")));
          }
        });
    return DownscaleWebhook.updatesOf(resources, all)
        .map(match -> match.when("labelled", String.join(" || ", conditions)))
        .map(match -> match.when("fewer-replicas", DownscaleWebhook.FEWER_REPLICAS));
  }

  private Answer admit(Review review) {
    for (Kind kind : KINDS) {
      if (kind.plural().equals(review.resource()) && isLabelled(kind, review.key())) {
        String why = Hold.noDownscale(review.key().name()).message();
        return DownscaleWebhook.refuse(review, kind.kind(), why);
      }
    }
    return Answer.allow();
  }

  private boolean isLabelled(Kind kind, Key key) {
    return groups.isGuardedNow(key.namespace())
        && context.rest().get(kind, key).stream()
            .anyMatch(object -> "true".equals(Trim.labels(object).get(NO_DOWNSCALE)));
  }
}
