package io.zonestack.stack;

import io.zonestack.drift.ObjectChange;
import io.zonestack.drift.ObjectChange.Action;
import io.zonestack.kube.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The objects that a stack controls and no longer renders. Volumes are never among them. */
final class Pruner {
  private Pruner() {}

  /** Those that may go now: a main configuration stays while a pod may still read it. */
  static Map<Ref, ResourceFingerprint> of(
      String stackUid, Set<Ref> rendered, ObservedState inventory) {
    Set<String> mounted = inventory.mountedConfigMaps();
    boolean rolling = inventory.isDeploymentRolling();
    Map<Ref, ResourceFingerprint> leftovers = new TreeMap<>(Comparator.comparing(Ref::toString));
    inventory
        .objects()
        .forEach(
            (ref, stamp) -> {
              boolean inUse =
                  ref.kind().equals(Kind.CONFIG_MAP) && (rolling || mounted.contains(ref.name()));
              boolean holdsData =
                  ref.kind().equals(Kind.STATEFUL_SET) && inventory.hasRun(ref.name());
              if (!stackUid.isEmpty()
                  && stamp.controller().equals(stackUid)
                  && !rendered.contains(ref)
                  && !stamp.isGoing()
                  && !inUse
                  && !holdsData) {
                leftovers.put(ref, stamp);
              }
            });
    return leftovers;
  }

  static ObjectChange change(Ref ref, ResourceFingerprint stamp) {
    return new ObjectChange(
        Action.DELETE, ref.kind().kind(), ref.name(), stamp.component(), List.of());
  }
}
