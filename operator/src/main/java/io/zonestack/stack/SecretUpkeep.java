package io.zonestack.stack;

import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.plan.Plan;
import io.zonestack.stack.apply.StackApplier;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.secrets.InternalCertificates;
import io.zonestack.stack.secrets.StackSecrets;
import io.zonestack.stack.secrets.UnusedSecrets;
import java.time.Instant;
import java.util.List;

/** Writes a stack's own Secrets, as a step of its reconcile. */
record SecretUpkeep(OperatorContext context, StackDocument stack, ReconcileCache cache) {
  StackSecrets read() {
    return new StackSecrets(context.rest()::get, stack);
  }

  void write(StackSecrets owned) throws StackRefusedException {
    owned.write(context.leaderRest(), change -> StackApplier.announce(context, stack, change));
  }

  /** Deletes what the plan no longer needs, once a live read shows that no pod mounts it. */
  void prune(Plan plan, ObservedState observed) throws StackRefusedException {
    if (cache.isPruned(stack)) {
      return;
    }
    StackSecrets owned = read();
    boolean done = UnusedSecrets.prune(owned, plan, observed);
    if (!owned.changes().isEmpty()) {
      owned = read();
      done = UnusedSecrets.prune(owned, plan, ObservedState.read(context.rest(), stack.key()));
      write(owned);
    }
    if (done) {
      cache.markPruned(stack);
    }
  }

  /**
   * Keeps the certificates of running pods valid, while the spec is refused, unmanaged or has
   * turned them off. Returns the warnings about them.
   */
  List<ConditionDetail> renewOnly(ObservedState observed, Instant now)
      throws StackRefusedException {
    StackSecrets owned = read();
    if (observed.usesTls()) {
      new InternalCertificates(owned, observed, now).renewExisting();
      write(owned);
    }
    return owned.warnings();
  }
}
