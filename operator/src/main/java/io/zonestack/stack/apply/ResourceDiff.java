package io.zonestack.stack.apply;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.stack.apply.drift.ObjectChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What comparing one object with the cluster found.
 *
 * @param live the object as it was read, if it exists
 * @param change the write that it needs, if any
 * @param body the object to apply for that change
 * @param managedFields the fields' new managers, if some must be taken over before an apply works
 * @param refusals what Kubernetes will not let change
 */
record ResourceDiff(
    DesiredResource desired,
    @Nullable ObjectNode live,
    @Nullable ObjectChange change,
    @Nullable ObjectNode body,
    @Nullable ArrayNode managedFields,
    List<String> refusals) {

  static ResourceDiff settled(DesiredResource desired, ObjectNode live, List<String> refusals) {
    return new ResourceDiff(desired, live, null, null, null, refusals);
  }
}
