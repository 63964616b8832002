package io.zonestack.guard.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.ZoneBudget;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.validation.MaxUnavailable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Watches rollout-operator's ZoneAwarePodDisruptionBudgets in the namespaces that have groups. */
final class ZoneBudgets {
  private static final Kind KIND =
      new Kind(
          "rollout-operator.grafana.com/v1",
          "ZoneAwarePodDisruptionBudget",
          "zoneawarepoddisruptionbudgets",
          true);

  private final OperatorContext context;
  private final Consumer<String> changed;
  private final Map<String, Cache<ZoneBudget>> caches = new ConcurrentHashMap<>();

  /** {@code changed} is called with the namespace of each budget that changes. */
  ZoneBudgets(OperatorContext context, Consumer<String> changed) {
    this.context = context;
    this.changed = changed;
  }

  /** Calls that start or stop a watch must not overlap. */
  void watch(String namespace) {
    if (!caches.containsKey(namespace)) {
      Cache<ZoneBudget> budgets =
          context.watches().open(ListSelector.of(KIND).in(namespace), ZoneBudgets::parse);
      caches.put(namespace, budgets);
      budgets.onChange((key, before, after) -> changed.accept(namespace));
    }
  }

  void stop(String namespace) {
    Optional.ofNullable(caches.remove(namespace)).ifPresent(Cache::close);
  }

  /** The cached budgets. Until they are listed, a binding decision reads the API server. */
  List<ZoneBudget> of(GroupId id, boolean binding) {
    Cache<ZoneBudget> cache = caches.get(id.namespace());
    if (id.type() == GroupId.Type.ROLLOUT_GROUP && cache != null && cache.isSynced()) {
      return cache.list();
    }
    return binding ? read(context.rest(), id) : List.of();
  }

  /** There are none if their kind is not installed, or the caller may not list it. */
  static List<ZoneBudget> read(Rest rest, GroupId id) {
    if (id.type() != GroupId.Type.ROLLOUT_GROUP) {
      return List.of();
    }
    return Rest.unless(403, () -> rest.get(KIND.path(id.namespace())))
        .flatMap(list -> list)
        .stream()
        .flatMap(list -> list.path("items").valueStream())
        .map(ZoneBudgets::parse)
        .toList();
  }

  private static ZoneBudget parse(JsonNode object) {
    JsonNode spec = object.path("spec");
    boolean percent = !spec.has("maxUnavailable") && spec.has("maxUnavailablePercentage");
    int amount = spec.path(percent ? "maxUnavailablePercentage" : "maxUnavailable").asInt(1);
    return new ZoneBudget(
        Key.of(object).name(),
        Json.strings(spec.at("/selector/matchLabels")),
        new MaxUnavailable(amount, percent),
        !spec.path("podNamePartitionRegex").asText("").isEmpty());
  }
}
