package io.zonestack.component;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.zonestack.plan.AccountPlan;
import io.zonestack.plan.Digests;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.storage.ObjectStore;
import java.util.List;
import java.util.Optional;

/** Builds the ServiceAccount of Loki's pods. */
final class ServiceAccounts {
  private ServiceAccounts() {}

  static List<HasMetadata> of(Plan plan) {
    ObjectMeta metadata = Metadata.of(plan, plan.account().name(), plan.labels());
    metadata.getAnnotations().putAll(plan.account().annotations());
    return List.of(StackObjects.serviceAccount(metadata));
  }

  /** A digest of who the pods are to a cloud. It is empty if the spec says nothing of that. */
  static Optional<String> identityDigest(Plan plan) {
    AccountPlan account = plan.account();
    String audience = ObjectStore.of(plan.storage().type()).tokenAudience(plan).orElse("");
    if (account.hasDefaultName(plan.name())
        && account.annotations().isEmpty()
        && audience.isEmpty()) {
      return Optional.empty();
    }
    var identity =
        Trees.array().add(account.name()).add(audience).add(Trees.of(account.annotations()));
    return Optional.of(Digests.of(identity.toString()));
  }
}
