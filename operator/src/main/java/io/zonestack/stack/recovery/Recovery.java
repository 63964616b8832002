package io.zonestack.stack.recovery;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.zonestack.api.ZoneStackStatus.Transition;
import io.zonestack.guard.Guard;
import io.zonestack.guard.model.Loss;
import io.zonestack.health.TransitionText;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.plan.BadInputException;
import io.zonestack.stack.model.StackDocument;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a {@link RecoveryPlan} with the caller's rights. The lost ingesters are kept away
 * simply by deleting their claims last. Its only progress is in the guard's ledger, so it can be
 * interrupted and run again.
 *
 * @param zone the zone to recover, or null for all
 */
public record Recovery(Rest rest, Key stack, @Nullable String zone) {
  private static final Duration POLL = Duration.ofSeconds(3);

  public RecoveryPlan plan() {
    return RecoveryPlan.of(read(), zone);
  }

  private RecoverySnapshot read() {
    StackDocument document =
        rest.get(Kind.STACK, stack)
            .map(StackDocument::of)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "namespace %s has no ZoneStack %s; see `kubectl get zonestacks -A`"
                            .formatted(stack.namespace(), stack.name())));
    return RecoverySnapshot.read(rest, document, Instant.now());
  }

  /**
   * Removes what the plan names, and nothing that has come back since.
   *
   * @param hurried whether to skip the wait for the other ingesters' lines
   * @param say takes a line of progress, which may be the same as the last
   */
  public void carryOut(RecoveryPlan approved, boolean hurried, Consumer<String> say)
      throws InterruptedException {
    // A missing right should show now, and not after the wait.
    approved.removals().forEach(removal -> delete(removal, List.of("All")));
    List<RecoveryPlan.Removal> ingesters =
        approved.removals().stream().filter(RecoveryPlan.Removal::losesLines).toList();
    declare(ingesters, hurried);
    approved.removals().stream()
        .filter(removal -> !removal.losesLines())
        .forEach(removal -> remove(removal, say));
    List<RecoveryPlan.Removal> due =
        hurried || ingesters.isEmpty() ? ingesters : awaitLines(ingesters, say);
    due.forEach(removal -> remove(removal, say));
    ingesters.stream()
        .filter(removal -> due.stream().noneMatch(each -> each.pod().equals(removal.pod())))
        .forEach(
            removal ->
                say.accept(
                    "kept " + removal.pod() + ", which has changed since the plan was made"));
  }

  /** Waits until queries need none of these volumes, and returns those that are still gone. */
  private List<RecoveryPlan.Removal> awaitLines(
      List<RecoveryPlan.Removal> approved, Consumer<String> say) throws InterruptedException {
    while (true) {
      RecoverySnapshot seen = read();
      RecoveryPlan plan = RecoveryPlan.of(seen, zone);
      List<RecoveryPlan.Removal> due =
          plan.removals().stream()
              .filter(
                  now ->
                      approved.stream()
                          .anyMatch(
                              then ->
                                  then.pod().equals(now.pod())
                                      && Objects.equals(then.claimUid(), now.claimUid())))
              .toList();
      if (due.isEmpty()) {
        return due;
      }
      List<Loss> losses = seen.ingesters().ledger().losses();
      Transition transition = seen.ingesters().transition();
      // The record is made again if it was dropped, as when the ledger was deleted.
      if (due.stream()
          .filter(removal -> !"".equals(removal.claimUid()))
          .anyMatch(
              removal ->
                  losses.stream()
                      .noneMatch(loss -> loss.isOf(removal.pod(), removal.claimUid())))) {
        declare(due, false);
      } else if (!plan.refusals().isEmpty()) {
        say.accept("Held: " + plan.refusals().get(0));
      } else if (transition != null
          && List.of(Transition.FLUSHING, Transition.SYNCING).contains(transition.phase())) {
        say.accept(transition.phase() + ": " + TransitionText.withTimeLeft(transition, seen.now()));
      } else {
        return due;
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  private void declare(List<RecoveryPlan.Removal> ingesters, boolean hurried) {
    if (!ingesters.isEmpty()) {
      Instant now = Instant.now();
      Guard.declareLost(
          rest,
          stack,
          ingesters.stream()
              .map(
                  removal ->
                      new Loss(
                          removal.pod(),
                          removal.zone(),
                          requireNonNull(removal.claimUid()),
                          now,
                          null,
                          hurried))
              .toList());
    }
  }

  private void remove(RecoveryPlan.Removal removal, Consumer<String> say) {
    delete(removal, List.of()).forEach(object -> say.accept("deleted " + object));
  }

  /** The claim goes first, or the next pod would be made for it. */
  private List<String> delete(RecoveryPlan.Removal removal, List<String> dryRun) {
    List<String> deleted = new ArrayList<>();
    String claim = removal.claimUid();
    if (claim != null && !claim.isEmpty()) {
      rest.delete(
          Kind.PVC, new Key(stack.namespace(), removal.claim()), options(claim, dryRun).build());
      deleted.add("claim " + removal.claim());
    }
    String pod = removal.podUid();
    if (pod != null) {
      // A conflict means that Kubernetes has replaced the pod already.
      Rest.unless(
          409,
          () -> {
            rest.delete(
                Kind.POD,
                new Key(stack.namespace(), removal.pod()),
                options(pod, dryRun).withGracePeriodSeconds(removal.force() ? 0L : null).build());
            return deleted.add("pod " + removal.pod());
          });
    }
    return deleted;
  }

  private static DeleteOptionsBuilder options(String uid, List<String> dryRun) {
    return new DeleteOptionsBuilder().withNewPreconditions(null, uid).withDryRun(dryRun);
  }
}
