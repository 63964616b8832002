package io.zonestack.stack;

import io.zonestack.kube.Key;
import io.zonestack.stack.model.ResourceRef;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps two stacks that render the same object from being applied at once. Each would find the name
 * free, and the later apply would take the other's object. For example, the gateway of "logs-index"
 * has the names of the index gateway of "logs".
 */
final class NamesInUse {
  /** Another stack is being applied with one of the names. */
  static final class BusyException extends Exception {
    private static final long serialVersionUID = 1;
  }

  private final Map<Key, Set<ResourceRef>> byStack = new HashMap<>();

  synchronized void take(Key stack, Set<ResourceRef> names) throws BusyException {
    for (Map.Entry<Key, Set<ResourceRef>> other : byStack.entrySet()) {
      if (other.getKey().namespace().equals(stack.namespace())
          && !Collections.disjoint(other.getValue(), names)) {
        throw new BusyException();
      }
    }
    byStack.put(stack, names);
  }

  synchronized void release(Key stack) {
    byStack.remove(stack);
  }
}
