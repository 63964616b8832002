package io.zonestack.guard.eviction;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.admission.Answer;
import io.zonestack.admission.Hook;
import io.zonestack.admission.Match;
import io.zonestack.admission.Review;
import io.zonestack.admission.Webhooks;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.RestartGrace;
import io.zonestack.guard.model.Reservation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.topology.PodName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives an evicted ingester its {@link RestartGrace}, unless the caller has named a period. */
public record EvictionGraceWebhook(OperatorContext context, GroupCache groups) {
  private static final String NAME = "eviction-grace.zonestack.io";
  private static final int TIMEOUT_SECONDS = 2;

  public void addTo(Webhooks webhooks) {
    webhooks.add(
        Hook.mutating(NAME, TIMEOUT_SECONDS, this::match, this::admit),
        List.of(context.statefulSets(), context.pods()));
    context
        .statefulSets()
        .onChange(
            (key, before, after) -> {
              if (hasGrace(before) != hasGrace(after)) {
                webhooks.changed();
              }
            });
  }

  private Optional<Match> match() {
    return EvictionWebhook.evictionsFrom(
        context.statefulSets().list().stream()
            .filter(EvictionGraceWebhook::hasGrace)
            .map(Key::of)
            .toList());
  }

  private static boolean hasGrace(@Nullable StatefulSet set) {
    return set != null && RestartGrace.of(set.getSpec().getTemplate().getMetadata()).isPresent();
  }

  private Answer admit(Review review) {
    JsonNode options = review.object().path("deleteOptions");
    Long seconds =
        context
            .pods()
            .get(review.key())
            .map(Pod::getMetadata)
            .flatMap(RestartGrace::of)
            .orElse(null);
    if (seconds == null
        || options.hasNonNull("gracePeriodSeconds")
        || !isComingBack(review.key())) {
      return Answer.allow();
    }
    ObjectNode shorter = options instanceof ObjectNode given ? given.deepCopy() : Json.object();
    ArrayNode patch = Json.MAPPER.createArrayNode();
    patch
        .addObject()
        .put("op", "add")
        .put("path", "/deleteOptions")
        .set("value", shorter.put("gracePeriodSeconds", seconds));
    return Answer.allow(patch);
  }

  /** A pod that a downscale has reserved may flush as it stops, and needs all of its time. */
  private boolean isComingBack(Key pod) {
    return PodName.parse(pod.name())
        .flatMap(
            name ->
                groups
                    .cachedGroupOf(new Key(pod.namespace(), name.set()))
                    .flatMap(groups::state)
                    .flatMap(state -> state.ordinal(name)))
        .filter(
            ordinal ->
                ordinal.wanted()
                    && ordinal.reservations().stream()
                        .allMatch(reserved -> reserved.purpose() == Reservation.Purpose.EVICTION))
        .isPresent();
  }
}
