package io.zonestack.autoscale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.kube.Events;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Threads;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each ZoneAutoscaler's members on their shares. A change to the resource or to one of its
 * local autoscalers starts a round. So does a timer, for what is not watched: targets, which can be
 * of any kind, pods, Secrets and other clusters.
 */
public final class AutoscaleController implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(AutoscaleController.class);
  private static final String FINALIZER = "zonestack.io/autoscaler";
  private static final Duration SHORTEST_POLL = Duration.ofSeconds(2);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(15);

  private final OperatorContext context;
  private final AllowedServers allowed;
  private final Map<Key, MemberClusters> sites = new ConcurrentHashMap<>();
  private final ExecutorService remoteWorkers =
      Executors.newCachedThreadPool(Threads.named("member-cluster"));
  private final WorkQueue<Key> queue;

  /** What of a member's autoscaler calls for a round: not its metrics, which change all day. */
  private record Pulse(String owner, int state) {
    static Pulse of(ObjectNode hpa) {
      if (hpa.path("status") instanceof ObjectNode status) {
        status.remove("currentMetrics");
      }
      return new Pulse(new Hpa(hpa).owner(), Objects.hash(hpa.path("spec"), hpa.path("status")));
    }
  }

  public AutoscaleController(OperatorContext context, AllowedServers allowed) {
    this.context = context;
    this.allowed = allowed;
    this.queue = context.leaderQueue("autoscale", 2, List.of(), this::reconcile);
  }

  @Override
  public void start() {
    // Marking a custom resource for deletion raises its generation too.
    Cache<Generation> resources =
        context
            .watches()
            .open(ListSelector.of(Kind.ZONE_AUTOSCALER).metadataOnly(), Generation::of);
    resources.onChange((key, before, after) -> wake(key, after != null));
    context
        .watches()
        .open(ListSelector.of(Kind.AUTOSCALER).labelled(Hpa.MEMBER), Pulse::of)
        .onChange(
            (key, before, after) -> {
              Pulse pulse = after == null ? before : after;
              Key owner = new Key(key.namespace(), pulse == null ? "" : pulse.owner());
              if (resources.get(owner).isPresent()) {
                queue.add(owner);
              }
            });
  }

  /** What we saw in this term says nothing of the next. */
  @Override
  public void follow() {
    List.copyOf(sites.keySet()).forEach(this::drop);
  }

  @Override
  public void close() {
    remoteWorkers.shutdownNow();
    follow();
  }

  private void wake(Key key, boolean exists) {
    if (exists || sites.containsKey(key)) {
      queue.add(key);
    } else {
      queue.forget(key);
    }
  }

  private void reconcile(Key key) {
    Optional<ObjectNode> found = context.rest().bounded().get(Kind.ZONE_AUTOSCALER, key);
    if (found.isEmpty()) {
      drop(key);
      return;
    }
    Stored stored = Stored.of(found.get());
    ZoneAutoscaler resource = stored.resource();
    if (stored.tooLarge() && !resource.isMarkedForDeletion()) {
      drop(key);
      store(
          resource,
          ZoneAutoscalerStatusBuilder.refusal(
              resource, Stored.TOO_LARGE, context.clock().instant()));
      return;
    }
    if (!resource.hasFinalizer(FINALIZER)) {
      if (resource.isMarkedForDeletion()) {
        drop(key);
        return;
      }
      resource = setFinalizer(resource, true);
    }
    Duration poll =
        Collections.min(
            List.of(
                LONGEST_POLL,
                Collections.max(List.of(SHORTEST_POLL, ScalingDecision.window(resource)))));
    MemberClusters own =
        sites.computeIfAbsent(key, unused -> new MemberClusters(secret -> open(key, secret)));
    Map<Member, View> views =
        own.look(Generation.of(found.get()), MemberList.of(resource), poll.dividedBy(2));
    ScalingDecision round = ScalingDecision.decide(resource, views, context.clock().instant());
    for (Member member : round.abandoned()) {
      warnOfAbandoned(resource, member);
    }

    if (resource.isMarkedForDeletion() && List.of().equals(round.status().members())) {
      setFinalizer(resource, false);
      drop(key);
      return;
    }
    store(resource, round.status());
    own.send(round.changes());
    queue.addAfter(key, poll);
  }

  private void warnOfAbandoned(ZoneAutoscaler resource, Member member) {
    String message =
        "member %s: its Secret is gone; delete HorizontalPodAutoscaler %s in its cluster by hand"
            .formatted(member.name(), Hpa.nameOf(resource.getMetadata().getName(), member));
    LOG.warn("ZoneAutoscaler {}: {}", Key.of(resource), message);
    context.events().warning(Events.Subject.of(resource), "MemberAbandoned", message);
  }

  private MemberCluster open(Key owner, Optional<String> secret) {
    return secret.isEmpty()
        ? new MemberCluster.Local(context.leaderRest(), link(owner, null))
        : new MemberCluster.Remote(
            context.rest(),
            new Key(owner.namespace(), secret.get()),
            allowed,
            () -> link(owner, remoteWorkers));
  }

  private MemberClusterWorker link(Key owner, @Nullable Executor worker) {
    return new MemberClusterWorker(
        worker,
        context.clock(),
        context.leadership()::isLeader,
        delay -> queue.addAfter(owner, delay));
  }

  private void drop(Key key) {
    Optional.ofNullable(sites.remove(key)).ifPresent(MemberClusters::close);
  }

  private ZoneAutoscaler setFinalizer(ZoneAutoscaler resource, boolean present) {
    List<String> finalizers = new ArrayList<>(resource.getFinalizers());
    finalizers.remove(FINALIZER);
    if (present) {
      finalizers.add(FINALIZER);
    }
    ObjectNode patch = unchanged(resource);
    finalizers.forEach(patch.withObject("/metadata").putArray("finalizers")::add);
    return write(Kind.ZONE_AUTOSCALER.path(Key.of(resource)), patch);
  }

  private ZoneAutoscaler write(String path, ObjectNode patch) {
    return Stored.of(context.leaderRest().bounded().patch(path, patch)).resource();
  }

  private void store(ZoneAutoscaler resource, ZoneAutoscalerStatus status) {
    if (status.equals(resource.getStatus())) {
      return;
    }
    ObjectNode patch = unchanged(resource).set("status", Json.tree(status));
    Key key = Key.of(resource);
    ZoneAutoscaler stored = write(Kind.ZONE_AUTOSCALER.path(key) + "/status", patch);
    Map<Member, MemberStatus> before = MemberList.recorded(resource);
    Map<Member, MemberStatus> after = MemberList.recorded(stored);
    Events.Subject subject = Events.Subject.of(resource);
    after.forEach(
        (member, now) -> {
          String was = share(before.get(member));
          if (!was.equals(share(now))) {
            String message = "member " + member.name() + ": share " + was + " -> " + share(now);
            LOG.info("ZoneAutoscaler {}: {}", key, message);
            context.events().normal(subject, "ShareChanged", message);
          }
          if (ZoneAutoscalerStatusBuilder.word(Outcome.FAILED).equals(now.verdict())) {
            String message = "member " + member.name() + ": " + now.message();
            context.events().warning(subject, String.valueOf(now.reason()), message);
          }
        });
  }

  private static String share(@Nullable MemberStatus member) {
    return member == null || member.maxReplicas() == null
        ? "none"
        : member.minReplicas() + "-" + member.maxReplicas();
  }

  /** A merge patch that fails with a conflict unless the resource is as it was read. */
  private static ObjectNode unchanged(ZoneAutoscaler resource) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", resource.getMetadata().getResourceVersion());
    return patch;
  }
}
