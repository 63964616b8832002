package io.zonestack.guard.ledger;

import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.kube.Key;
import io.zonestack.kube.controller.OperatorContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds, in the caches, the pods that a deleted StatefulSet has left behind. They stay guarded
 * while their group has another set, or a stack that will create theirs again.
 */
public final class OrphanedPods {
  private final OperatorContext context;
  private final GroupCache groups;
  private final Map<GroupId, Set<Key>> lastSeen = new ConcurrentHashMap<>();

  public OrphanedPods(OperatorContext context, GroupCache groups) {
    this.context = context;
    this.groups = groups;
  }

  /** The deleted sets that still have pods. */
  public List<Key> sets() {
    return groups.all().stream().flatMap(id -> absentSets(id).stream()).toList();
  }

  /** The group that last had this pod, whether or not the caches know yet that its set is gone. */
  public Optional<GroupId> groupOf(Key pod) {
    return groups.all().stream()
        .filter(id -> id.namespace().equals(pod.namespace()))
        .filter(id -> pods(id, groups.members(id)).anyMatch(own -> own.name().equals(pod.name())))
        .findFirst();
  }

  /** Runs whenever {@link #sets} may have changed. */
  public void onChange(Runnable listener) {
    groups.onChange(
        id -> {
          Set<Key> now = absentSets(id);
          Set<Key> before = now.isEmpty() ? lastSeen.remove(id) : lastSeen.put(id, now);
          if (!now.equals(before == null ? Set.of() : before)) {
            listener.run();
          }
        });
    context
        .stacks()
        .onChange(
            (key, before, after) -> {
              if (before == null || after == null) {
                listener.run();
              }
            });
  }

  private Set<Key> absentSets(GroupId id) {
    List<GuardedSet> members = groups.members(id);
    return pods(id, members)
        .map(pod -> pod.id().set())
        .filter(name -> members.stream().noneMatch(set -> set.name().equals(name)))
        .map(name -> new Key(id.namespace(), name))
        .collect(Collectors.toSet());
  }

  private Stream<PodSnapshot> pods(GroupId id, List<GuardedSet> members) {
    boolean hasStack = id.isStack() && context.stacks().get(id.namespace(), id.name()).isPresent();
    return (hasStack || !members.isEmpty()) && groups.isGuarded(id)
        ? groups.pods(id, members).stream().flatMap(List::stream)
        : Stream.empty();
  }
}
