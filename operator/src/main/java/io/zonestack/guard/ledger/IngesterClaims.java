package io.zonestack.guard.ledger;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.zonestack.api.Keys;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.Ledger;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the UID of each ingester's PersistentVolumeClaim, by pod name. */
final class IngesterClaims {
  private static final String PREFIX = Keys.DATA_VOLUME + "-";

  private IngesterClaims() {}

  /** From the claims of the stack's namespace, as a cache has them. */
  static Map<String, String> among(GroupId stack, Collection<PersistentVolumeClaim> claims) {
    return claims.stream()
        .map(PersistentVolumeClaim::getMetadata)
        .filter(claim -> stack.isStack() && claim.getName().startsWith(PREFIX))
        .filter(claim -> stack.name().equals(claim.getLabels().get(Keys.INSTANCE)))
        .filter(claim -> Keys.INGESTER.equals(claim.getLabels().get(Keys.COMPONENT)))
        .collect(
            Collectors.toMap(
                claim -> claim.getName().substring(PREFIX.length()), ObjectMeta::getUid));
  }

  /** From the API server. A user who may not list claims gets those that the ledger has. */
  static Map<String, String> read(Rest rest, GroupId stack, Ledger ledger) {
    if (!stack.isStack()) {
      return Map.of();
    }
    ListSelector selector =
        ListSelector.of(Kind.PVC).in(stack.namespace()).labelled(GroupReader.ofStack(stack));
    return Rest.unless(403, () -> rest.list(selector))
        .map(
            found ->
                among(
                    stack,
                    found.stream()
                        .map(claim -> Json.as(claim, PersistentVolumeClaim.class))
                        .toList()))
        .orElse(ledger.claims());
  }

  /**
   * Asks the API server about each claim that differs from the ledger, as a cache may be behind.
   */
  static Map<String, String> confirm(
      Rest rest, GroupId stack, Map<String, String> cached, Ledger ledger) {
    var claims = new HashMap<>(cached);
    ledger
        .claims()
        .forEach(
            (pod, uid) -> {
              if (!uid.equals(cached.get(pod))) {
                claims.remove(pod);
                rest.get(Kind.PVC, new Key(stack.namespace(), PREFIX + pod))
                    .ifPresent(claim -> claims.put(pod, Generation.of(claim).uid()));
              }
            });
    return claims;
  }
}
