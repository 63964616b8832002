package io.zonestack.stack.secrets;

import io.zonestack.plan.Certificate;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.stack.model.ObservedState;
import java.util.stream.Stream;

/** Finds the Secrets that a stack made and no longer needs. */
public final class UnusedSecrets {
  private UnusedSecrets() {}

  /**
   * Plans to delete those that no pod mounts any more. Returns false while some must wait for pods
   * to go, and true once this plan can leave no more behind.
   */
  public static boolean prune(StackSecrets secrets, Plan plan, ObservedState observed) {
    boolean done = true;
    for (Component component : Component.values()) {
      if (plan.runs(component)) {
        done &= component != Component.RULER || RulerCredentials.prune(secrets, plan, observed);
        continue;
      }
      if (Stream.concat(observed.workloads().stream(), observed.pods().stream())
          .anyMatch(object -> ObservedState.isOf(component.id(), object))) {
        done = false;
        continue;
      }
      secrets.remove(plan.nameOf(component));
      if (plan.internalTls()) {
        secrets.remove(Certificate.secretName(plan.name(), component.id()));
      }
    }
    String ca = Certificate.caSecretName(plan.name());
    if (plan.internalTls() || !secrets.isOurs(ca)) {
      return done;
    }
    if (observed.usesTls() || observed.isDeploymentRolling()) {
      return false;
    }
    // The CA goes last, because it is what tells a later reconcile to look for leaves.
    InternalCertificates.leafNames(plan.name()).forEach(secrets::remove);
    secrets.remove(ca);
    return done;
  }
}
