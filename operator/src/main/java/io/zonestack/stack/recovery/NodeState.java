package io.zonestack.stack.recovery;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node that exists and is not out of service.
 *
 * @param silent whether Kubernetes has lost touch with it, so that anything may still run there
 */
record NodeState(String name, Map<String, String> labels, boolean silent) {
  /** Whether the volume's node affinity lets this node mount it. */
  boolean canMount(PersistentVolume volume) {
    return terms(volume).isEmpty() || terms(volume).stream().anyMatch(this::matches);
  }

  static List<NodeSelectorTerm> terms(PersistentVolume volume) {
    return Optional.ofNullable(volume.getSpec().getNodeAffinity())
        .map(affinity -> affinity.getRequired())
        .map(NodeSelector::getNodeSelectorTerms)
        .orElse(List.of());
  }

  private boolean matches(NodeSelectorTerm term) {
    return term.getMatchExpressions().stream()
            .allMatch(each -> holds(each, labels.get(each.getKey())))
        && term.getMatchFields().stream().allMatch(each -> holds(each, name));
  }

  /** A comparison of numbers is taken to hold, which can only keep a claim. */
  private static boolean holds(NodeSelectorRequirement requirement, @Nullable String value) {
    return switch (requirement.getOperator()) {
      case "In" -> value != null && requirement.getValues().contains(value);
      case "NotIn" -> value == null || !requirement.getValues().contains(value);
      case "DoesNotExist" -> value == null;
      default -> value != null;
    };
  }
}
