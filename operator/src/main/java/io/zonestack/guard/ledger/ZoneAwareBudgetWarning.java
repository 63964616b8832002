package io.zonestack.guard.ledger;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.guard.model.Group;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.OperatorContext;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warns of rollout-operator's ZoneAwarePodDisruptionBudgets, which no guard reads. */
final class ZoneAwareBudgetWarning {
  private static final String API = "apis/rollout-operator.grafana.com/v1/namespaces/";

  private final OperatorContext context;
  private final Set<String> listed = ConcurrentHashMap.newKeySet();

  ZoneAwareBudgetWarning(OperatorContext context) {
    this.context = context;
  }

  /** Warns once for each namespace. */
  void warnOnce(Group group) {
    String namespace = group.id().namespace();
    if (listed.contains(namespace)) {
      return;
    }
    for (String name : list(namespace)) {
      context
          .events()
          .warning(
              GroupCache.subject(group),
              "SettingIgnored",
              "ZoneAwarePodDisruptionBudget %s is not read; evictions keep to each set's rollout-max-unavailable annotation"
                  .formatted(name));
    }
    listed.add(namespace);
  }

  /** The budgets' names. There are none if the kind is not installed or may not be listed. */
  private List<String> list(String namespace) {
    try {
      return context.rest().get(API + namespace + "/zoneawarepoddisruptionbudgets").stream()
          .flatMap(list -> list.path("items").valueStream())
          .map(budget -> Key.of(budget).name())
          .toList();
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403) {
        return List.of();
      }
      throw e;
    }
  }
}
