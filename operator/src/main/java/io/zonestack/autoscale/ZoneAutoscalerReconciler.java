package io.zonestack.autoscale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.autoscale.split.Share;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.kube.BoundedSpec;
import io.zonestack.kube.Events;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.SdkCacheEventSource;
import io.zonestack.kube.controller.SdkController;
import io.zonestack.kube.controller.SdkReconciler;
import io.zonestack.kube.watch.Cache;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each ZoneAutoscaler's members on their shares, and cleans them up when it is deleted.
 *
 * <p>A change to the resource, or to one of its autoscalers in this cluster, starts a reconcile. So
 * does a timer, for what is not watched: targets of any kind, pods, Secrets and other clusters.
 */
@ControllerConfiguration(finalizerName = ZoneAutoscalerReconciler.FINALIZER)
public final class ZoneAutoscalerReconciler
    extends SdkReconciler<ZoneAutoscaler, ZoneAutoscalerStatus> implements Cleaner<ZoneAutoscaler> {
  static final String FINALIZER = "zonestack.io/autoscaler";

  private static final Logger LOG = LoggerFactory.getLogger(ZoneAutoscalerReconciler.class);
  private static final int WORKERS = 2;
  private static final Duration SHORTEST_POLL = Duration.ofSeconds(2);
  private static final Duration LONGEST_POLL = Duration.ofSeconds(15);

  /** Metrics and behavior are copied to as many as 64 members, so their JSON is limited. */
  private static final int MAX_COPIED = 16 << 10;

  private static final Verdict TOO_LARGE =
      Verdict.failed(
          "InvalidSpec",
          "spec.metrics and spec.behavior: are together larger than 16 KiB; shorten them");

  private final OperatorContext operator;
  private final AllowedServers allowed;
  private final SdkCacheEventSource<ZoneAutoscaler> memberEvents =
      new SdkCacheEventSource<>("members");
  private final Map<Key, MemberClusters> clusters = new ConcurrentHashMap<>();

  /** What the cache keeps of an autoscaler. It omits the metrics, which change all day. */
  private record HpaFingerprint(String owner, int hash) {
    static HpaFingerprint of(ObjectNode hpa) {
      if (hpa.path("status") instanceof ObjectNode status) {
        status.remove("currentMetrics");
      }
      String owner = hpa.at("/metadata/annotations").path(Hpa.OWNER).asText();
      return new HpaFingerprint(owner, Objects.hash(hpa.path("spec"), hpa.path("status")));
    }
  }

  private ZoneAutoscalerReconciler(OperatorContext operator, AllowedServers allowed) {
    super(operator, "autoscale", Kind.ZONE_AUTOSCALER);
    this.operator = operator;
    this.allowed = allowed;
    ListSelector ours = ListSelector.of(Kind.HPA).labelled(Hpa.MEMBER);
    Cache<HpaFingerprint> hpas = operator.watches().open(ours, HpaFingerprint::of);
    memberEvents.watch(hpas, (key, hpa) -> new Key(key.namespace(), hpa.owner()));
  }

  /** Returns a controller that runs this reconciler while this replica leads. */
  public static Controller controller(OperatorContext operator, AllowedServers allowed) {
    ListSelector all = ListSelector.of(Kind.ZONE_AUTOSCALER).metadataOnly();
    Cache<Generation> resources = operator.watches().open(all, Generation::of);
    var reconciler = new ZoneAutoscalerReconciler(operator, allowed);
    return new SdkController<>(operator, reconciler, resources, List.of(), WORKERS);
  }

  @Override
  public List<EventSource<?, ZoneAutoscaler>> prepareEventSources(
      EventSourceContext<ZoneAutoscaler> context) {
    return List.of(memberEvents);
  }

  @Override
  public UpdateControl<ZoneAutoscaler> reconcile(
      ZoneAutoscaler cached, Context<ZoneAutoscaler> context) {
    Duration poll =
        read(cached, context).flatMap(live -> reconcileMembers(live, context)).orElse(LONGEST_POLL);
    return UpdateControl.<ZoneAutoscaler>noUpdate().rescheduleAfter(poll);
  }

  /** All members of a deleted resource are leaving. The finalizer stays until the last has left. */
  @Override
  public DeleteControl cleanup(ZoneAutoscaler cached, Context<ZoneAutoscaler> context) {
    ZoneAutoscaler live = read(cached, context).orElse(null);
    if (live == null) {
      return DeleteControl.noFinalizerRemoval();
    }
    return reconcileMembers(live, context)
        .map(poll -> DeleteControl.noFinalizerRemoval().rescheduleAfter(poll))
        .orElseGet(DeleteControl::defaultDelete);
  }

  @Override
  protected void forget(Key resource) {
    Optional.ofNullable(clusters.remove(resource)).ifPresent(MemberClusters::close);
  }

  @Override
  protected void forgetAll() {
    clusters.keySet().forEach(this::forget);
  }

  /**
   * Reads the resource live, so that no decision rests on a stale status. The result is empty if
   * the members must be left alone: the resource is gone, has no finalizer to clean up after a
   * write, or has a spec that is too large, which this reports. A deletion needs no spec.
   */
  private Optional<ZoneAutoscaler> read(ZoneAutoscaler cached, Context<ZoneAutoscaler> context) {
    ObjectNode json = readLive(cached).orElse(null);
    if (json == null) {
      forget(Key.of(cached));
      return Optional.empty();
    }
    JsonNode spec = json.path("spec");
    boolean tooLarge =
        BoundedSpec.isCut(json)
            || (spec.path("metrics").toString() + spec.path("behavior")).length() > MAX_COPIED;
    ZoneAutoscaler live = Json.as(tooLarge ? json.without("spec") : json, ZoneAutoscaler.class);
    if (tooLarge && !live.isMarkedForDeletion()) {
      forget(Key.of(live));
      Instant now = operator.clock().instant();
      store(live, ZoneAutoscalerStatusBuilder.refusal(live, TOO_LARGE, now), context);
      return Optional.empty();
    }
    return Optional.of(live).filter(resource -> resource.hasFinalizer(FINALIZER));
  }

  /**
   * Reads the members, decides, stores the status and then writes. Returns how soon to do that
   * again, or empty once a deleted resource has no members left.
   */
  private Optional<Duration> reconcileMembers(
      ZoneAutoscaler live, Context<ZoneAutoscaler> context) {
    Key key = Key.of(live);
    Duration wanted = Collections.max(List.of(SHORTEST_POLL, ScalingDecision.rebalanceAfter(live)));
    Duration poll = Collections.min(List.of(LONGEST_POLL, wanted));
    Runnable again = () -> memberEvents.trigger(key);
    MemberClusters own =
        clusters.computeIfAbsent(key, unused -> new MemberClusters(operator, allowed, again));
    Map<Member, MemberSnapshot> snapshots = own.read(live, poll.dividedBy(2));
    ScalingDecision decision = ScalingDecision.decide(live, snapshots, operator.clock().instant());
    decision.abandoned().forEach(member -> warnOfAbandoned(live, member));
    if (live.isMarkedForDeletion() && List.of().equals(decision.status().members())) {
      return Optional.empty();
    }
    store(live, decision.status(), context);
    own.send(decision.writes());
    return Optional.of(poll);
  }

  /** Stores the status if it differs, and raises Events for changed shares and failed members. */
  private void store(
      ZoneAutoscaler live, ZoneAutoscalerStatus status, Context<ZoneAutoscaler> context) {
    Map<Member, MemberStatus> before = MemberList.recorded(live);
    if (!storeStatus(live, status, context)) {
      return;
    }
    Events.Subject subject = Events.Subject.of(live);
    for (Map.Entry<Member, MemberStatus> entry : MemberList.recorded(live).entrySet()) {
      MemberStatus now = entry.getValue();
      Share was = MemberState.shareOf(before.get(entry.getKey()));
      Share is = MemberState.shareOf(now);
      if (!was.equals(is)) {
        String message = "member " + now.name() + ": share " + was + " -> " + is;
        LOG.info("ZoneAutoscaler {}: {}", subject.key(), message);
        operator.events().normal(subject, "ShareChanged", message);
      }
      if (ZoneAutoscalerStatusBuilder.word(Outcome.FAILED).equals(now.verdict())) {
        String message = "member " + now.name() + ": " + now.message();
        operator.events().warning(subject, String.valueOf(now.reason()), message);
      }
    }
  }

  private void warnOfAbandoned(ZoneAutoscaler resource, Member member) {
    String message =
        "member %s: its Secret is gone; delete HorizontalPodAutoscaler %s in its cluster by hand"
            .formatted(member.name(), Hpa.nameOf(resource.getMetadata().getName(), member));
    LOG.warn("ZoneAutoscaler {}: {}", Key.of(resource), message);
    operator.events().warning(Events.Subject.of(resource), "MemberAbandoned", message);
  }
}
