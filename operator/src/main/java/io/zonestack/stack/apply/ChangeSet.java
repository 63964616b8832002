package io.zonestack.stack.apply;

import io.zonestack.kube.Rest;
import io.zonestack.stack.apply.ResourceComparer.ResourceDiff;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Everything that a {@link StackApplier} would write, found with reads and dry runs only.
 *
 * @param refusals what Kubernetes would not let change; the rest would still apply
 */
public record ChangeSet(List<ObjectChange> changes, List<String> refusals) {
  public static ChangeSet compare(
      Rest rest, StackDocument stack, DesiredState desired, ObservedState observed)
      throws StackRefusedException {
    ResourceComparer comparer = new ResourceComparer(rest, stack, observed);
    List<ObjectChange> changes = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (DesiredResource resource : desired.resources()) {
      ResourceDiff diff = comparer.compare(resource);
      Optional.ofNullable(diff.change()).filter(ObjectChange::isVisible).ifPresent(changes::add);
      refusals.addAll(diff.refusals());
    }
    desired
        .pruner()
        .prunable(observed)
        .forEach((ref, live) -> changes.add(Pruner.change(ref, live)));
    PvcExpansion.of(desired.resources(), observed).forEach(each -> changes.add(each.change()));
    return new ChangeSet(changes, refusals);
  }
}
