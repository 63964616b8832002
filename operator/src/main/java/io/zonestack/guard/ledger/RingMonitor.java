package io.zonestack.guard.ledger;

import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.time.Duration;

/** Keeps the leader's reading of each stack's ring current, since a ring cannot be watched. */
public final class RingMonitor implements Controller {
  private static final Duration AFTER_A_CHANGE = Duration.ofMillis(200);
  private static final Duration WHILE_FAULTY = Duration.ofSeconds(2);
  private static final Duration WHILE_HEALTHY = Duration.ofSeconds(10);

  private final GroupCache groups;
  private final WorkQueue<GroupId> queue;

  public RingMonitor(OperatorContext context, GroupCache groups) {
    this.groups = groups;
    this.queue = context.leaderQueue("ring", 4, groups.caches(), this::poll);
  }

  @Override
  public void start() {
    groups.onChange(
        id -> {
          if (id.isStack()) {
            queue.addAfter(id, AFTER_A_CHANGE);
          }
        });
  }

  private void poll(GroupId id) {
    Group group = groups.group(id).orElse(null);
    if (group == null) {
      groups.rings().forget(id);
      return;
    }
    groups.rings().read(group);
    boolean faulty = groups.group(id).filter(now -> !now.faults().isEmpty()).isPresent();
    queue.addAfter(id, faulty ? WHILE_FAULTY : WHILE_HEALTHY);
  }
}
