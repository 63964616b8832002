package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.health.TransitionText;
import io.zonestack.kube.Events;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.status.StackConditions;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a change of a stack's status into Events. The stack has the status from before it. */
record StackEvents(Events events, StackDocument stack) {
  void report(ZoneStackStatus status, List<ConditionDetail> problems, Instant now) {
    for (ConditionDetail problem : problems) {
      events.warning(stack.subject(), problem.reason(), problem.message());
    }
    for (Condition alarm : StackConditions.alarms(status)) {
      events.warning(stack.subject(), alarm.getType(), alarm.getMessage());
    }
    reportTransition(status.transition(), now);
  }

  private void reportTransition(@Nullable Transition current, Instant now) {
    Transition before = stack.status().transition();
    if (current == null && before != null) {
      events.normal(
          stack.subject(),
          "TransitionEnded",
          "No change of zones and no recovery is under way any more");
    } else if (current != null && !current.equals(before)) {
      String message = TransitionText.withTimeLeft(current, now);
      if (List.of(Transition.FLUSHING, Transition.STRANDED).contains(current.phase())) {
        events.warning(stack.subject(), current.phase(), message);
      } else {
        events.normal(stack.subject(), current.phase(), message);
      }
    }
  }
}
