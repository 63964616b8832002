package io.zonestack.guard.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.guard.budget.BudgetController;
import io.zonestack.guard.ledger.GroupCache;
import io.zonestack.guard.ledger.GroupMonitor;
import io.zonestack.guard.ledger.GroupReporter;
import io.zonestack.guard.ledger.LedgerStore;
import io.zonestack.guard.ledger.RestartGrace;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.guard.policy.Rollouts;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the outdated pods that {@link Rollouts} chooses, whenever their group changes. */
public final class RolloutController implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(RolloutController.class);
  private static final Duration RECHECK = Duration.ofSeconds(1);
  private static final Duration RETRY = Duration.ofSeconds(5);

  private final OperatorContext context;
  private final GroupCache groups;
  private final GroupReporter reporter;
  private final BudgetController budgets;
  private final WorkQueue<GroupId> queue;
  private final ExecutorService deleters =
      Threads.pool("rollout-delete", 5, new LinkedBlockingQueue<>());

  public RolloutController(
      OperatorContext context,
      GroupCache groups,
      GroupReporter reporter,
      BudgetController budgets) {
    this.context = context;
    this.groups = groups;
    this.reporter = reporter;
    this.budgets = budgets;
    this.queue = context.leaderQueue("rollout", 2, groups.caches(), this::reconcile);
  }

  @Override
  public void start() {
    groups.onChange(queue::add);
  }

  private void reconcile(GroupId id) {
    GroupState seen = groups.state(id).orElse(null);
    if (seen == null) {
      reporter.rolloutFailed(id, null);
      return;
    }
    seen.nextDeadline()
        .ifPresent(deadline -> queue.addAfter(id, Duration.between(seen.now(), deadline)));
    Hold failure = null;
    if (Rollouts.next(seen) instanceof Allow likely && !likely.pods().isEmpty()) {
      failure = attempt(seen, likely);
    } else if (!seen.ledger().reservations(Reservation.Purpose.ROLLOUT).isEmpty()) {
      // A delete that was refused leaves its reservation, so its failure still stands.
      return;
    }
    reporter.rolloutFailed(id, failure);
    Rollouts.finished(seen).forEach(this::markFinished);
  }

  /** Returns why the rollout could not go on, if the cause is one that its group does not show. */
  private @Nullable Hold attempt(GroupState seen, Allow likely) {
    GroupId id = seen.group().id();
    try {
      return roll(seen, likely) instanceof Hold hold && hold.reason() == Hold.Reason.UNKNOWN
          ? hold
          : null;
    } catch (UnknownStateException | KubernetesClientException e) {
      // The API server's other failures pass, and the queue retries them soon.
      if (e instanceof KubernetesClientException refusal && !Rest.isRefusal(refusal)) {
        throw e;
      }
      LOG.warn("The rollout of {} waits: {}", id, Rest.messageOf(e));
      queue.addAfter(id, RETRY);
      return new Hold(Hold.Reason.UNKNOWN, Rest.messageOf(e), "the rollout is tried again");
    }
  }

  private Decision roll(GroupState seen, Allow likely) {
    GroupId id = seen.group().id();
    LedgerStore.Ruling ruling = budgets.decide(seen, likely, Rollouts::next);
    GroupMonitor.count(context, "rollout", ruling.decision());
    if (ruling.decision() instanceof Allow allow) {
      Group group = ruling.state().group();
      deleteAll(id, allow.pods()).stream()
          .collect(Collectors.groupingBy(pod -> pod.id().set()))
          .forEach((set, pods) -> announce(group.set(set).orElseThrow(), pods));
    } else {
      // The live state is ahead of the caches, and no watch reports on a ring or a budget.
      queue.addAfter(id, RECHECK);
    }
    return ruling.decision();
  }

  /** Deletes the pods in parallel, and returns those that were deleted. */
  private List<PodSnapshot> deleteAll(GroupId id, List<PodSnapshot> pods) {
    var calls = new HashMap<PodSnapshot, CompletableFuture<Boolean>>();
    pods.forEach(pod -> calls.put(pod, supplyAsync(() -> delete(id, pod), deleters)));
    try {
      return pods.stream().filter(pod -> requireNonNull(calls.get(pod)).join()).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Deletes the pod unless it has changed since the decision. A change brings a new decision. */
  private boolean delete(GroupId id, PodSnapshot pod) {
    Key key = new Key(id.namespace(), pod.name());
    // A pod that is prepared for a downscale is reserved, so a rollout never deletes one.
    Long grace =
        context
            .pods()
            .get(key)
            .map(Pod::getMetadata)
            .filter(cached -> cached.getUid().equals(pod.uid()))
            .flatMap(RestartGrace::of)
            .orElse(null);
    try {
      context.leaderRest().deleteUnchanged(Kind.POD, key, pod.uid(), pod.resourceVersion(), grace);
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 409) {
        return false;
      }
      throw e;
    }
  }

  private void announce(GuardedSet set, List<PodSnapshot> pods) {
    String names = pods.stream().map(PodSnapshot::name).collect(Collectors.joining(", "));
    LOG.info("Replacing {} in {}", names, set.group());
    // Every batch has the same message, so that a set gets one Event for its whole rollout.
    String message = "Replacing outdated pods with revision " + set.updateRevision();
    context.events().normal(GroupCache.subject(set), "ReplacingPods", message);
  }

  /**
   * Updates the set's {@code status.currentRevision}. Kubernetes does not do so for an OnDelete
   * set, whose rollout would then look stuck.
   */
  private void markFinished(GuardedSet set) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", set.resourceVersion());
    patch.putObject("status").put("currentRevision", set.updateRevision());
    try {
      context.leaderRest().patch(Kind.STATEFUL_SET.path(GroupCache.key(set)) + "/status", patch);
    } catch (KubernetesClientException e) {
      // The set has changed or gone, and its watch event will reconcile the group again.
      if (e.getCode() != 404 && e.getCode() != 409) {
        throw e;
      }
    }
  }
}
