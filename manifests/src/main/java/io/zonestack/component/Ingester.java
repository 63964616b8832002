package io.zonestack.component;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.api.Autoscaling;
import io.zonestack.api.Keys;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerSpec.Target;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.plan.Component;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Layout;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.validation.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Holds recent lines, with a copy in each zone, and flushes them to the object store. */
final class Ingester extends ComponentDefinition.Core {
  /**
   * An ingester that leaves for good flushes before it exits, so it needs long. But Karpenter
   * deletes a pod, past every guard, once its node has less time left than the pod's grace period.
   */
  private static final long GRACE_SECONDS = 600;

  private static final long REVISION_1_GRACE_SECONDS = 4800;

  /**
   * With internal TLS, for an ingester that only closes its write-ahead log and uploads its index.
   */
  private static final long TLS_RESTART_SECONDS = 60;

  private static final long MIN_REPLAY_MIB = 512;
  private static final String UNREGISTER = "/ingester/lifecycler/unregister_on_shutdown";

  Ingester() {
    super(
        Component.INGESTER,
        Templates::ingester,
        new Traits(
            /* volumeSize= */ "150Gi",
            Placement.COPY_PER_ZONE,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            /* peers= */ Map.of(),
            /* runsLoki= */ true,
            /* usesStore= */ true,
            /* onRequestPath= */ true));
  }

  @Override
  public Preset preset(StackSize size) {
    return switch (size) {
      case DEMO -> Preset.DEMO;
      case PICO -> new Preset(3, "500m", "3Gi");
      case EXTRA_SMALL -> new Preset(3, "1", "5376Mi");
      case SMALL -> new Preset(3, "2500m", "13568Mi");
      case MEDIUM -> new Preset(3, "6", "30Gi");
    };
  }

  @Override
  public void check(Plan plan, Field spec, Field settings) {
    super.check(plan, spec, settings);
    Field factor = spec.get("replication").get("factor");
    if (plan.factor() < 3 && mostReplicas(plan) > 1 && !factor.hasProblem()) {
      factor.warning(
          "with %d, a write needs %s, so a lost zone or ingester fails writes, and so does each restart of an ingester, %s; use 3"
              .formatted(
                  plan.factor(),
                  plan.factor() == 1 ? "its one ingester" : "both copies",
                  leavesRing(plan) && hasStandIn(plan)
                      ? "for a short window"
                      : "until it is back"));
    }
  }

  /** No Service routes to ingesters: their callers follow the ring. */
  @Override
  int shutdownDelaySeconds() {
    return 0;
  }

  @Override
  Optional<Long> restartSeconds(Plan plan) {
    JsonNode wal = plan.config().at("/ingester/wal");
    boolean flushes =
        !wal.path("flush_on_shutdown").asText("false").equals("false")
            || !wal.path("enabled").asText("true").equals("true");
    return plan.internalTls() && !flushes ? Optional.of(TLS_RESTART_SECONDS) : Optional.empty();
  }

  /**
   * Whether a stopping ingester leaves the ring. Below factor 3 a write needs every copy, and no
   * other ingester takes the place of one that is still in the ring.
   */
  private boolean leavesRing(Plan plan) {
    JsonNode configured = plan.config().at(UNREGISTER);
    return configured.isBoolean()
        ? configured.booleanValue()
        : plan.templateRevision().atLeast(TemplateRevision.V2)
            && plan.factor() < 3
            && mostReplicas(plan) > plan.factor();
  }

  /** Whether enough ingesters, in enough zones, always remain while one is out of the ring. */
  private boolean hasStandIn(Plan plan) {
    boolean needsEveryZone = plan.zoneValues().size() == plan.factor();
    return plan.component(component).replicas() > plan.factor()
        && !(needsEveryZone
            && plan.workloads(component).stream().anyMatch(set -> set.replicas() == 1));
  }

  private int mostReplicas(Plan plan) {
    ComponentPlan ingesters = plan.component(component);
    Autoscaling range = ingesters.autoscaling();
    return range == null ? ingesters.replicas() : requireNonNull(range.maxReplicas());
  }

  @Override
  void customize(LokiPod pod, Plan plan) {
    pod.spec.withTerminationGracePeriodSeconds(
        plan.templateRevision().atLeast(TemplateRevision.V2)
            ? GRACE_SECONDS
            : REVISION_1_GRACE_SECONDS);
    // This follows the replicas, so it is a flag: in the shared file it would restart every pod.
    if (leavesRing(plan) && !plan.config().at(UNREGISTER).isBoolean()) {
      pod.container.addToArgs("-ingester.unregister-on-shutdown=true");
    }
    if (zoneAware(plan)) {
      // This mount holds the container back until the pod has its zone: the kubelet does not start
      // a container whose subPathExpr expands to nothing.
      pod.addEmptyDir(
          LokiPod.mount("zone-gate", "/var/run/zone").withSubPathExpr("$(" + Keys.ZONE_ENV + ")"));
    }
    // The ceiling follows the memory request. In the shared file it would restart every component
    // when the ingesters' memory changes, so it is a flag.
    if (!plan.config().path("ingester").path("wal").has("replay_memory_ceiling")) {
      long halfMib = (plan.component(component).pod().memoryRequest() >> 20) / 2;
      pod.container.addToArgs(
          "-ingester.wal-replay-memory-ceiling=" + Math.max(halfMib, MIN_REPLAY_MIB) + "MB");
    }
  }

  /** The guards read the spec's rollout settings from these annotations. */
  @Override
  Map<String, String> annotations(Plan plan, Plan.Workload workload) {
    Map<String, String> settings = new TreeMap<>();
    settings.put(Keys.REPLICATION_FACTOR, String.valueOf(plan.factor()));
    settings.put(Keys.MAX_UNAVAILABLE, plan.rollout().maxUnavailable());
    settings.put(Keys.MIN_TIME_BETWEEN_DOWNSCALES, plan.rollout().minTimeBetweenZoneDownscales());
    if (plan.rollout().paused()) {
      settings.put(Keys.PAUSED, "true");
    }
    if (!workload.of().keepsReplicas()) {
      settings.put(Keys.DESIRED_REPLICAS, String.valueOf(workload.replicas()));
    }
    if (workload.pinnedTo() != null) {
      settings.put(Keys.PINNED_TO, workload.pinnedTo());
    }
    List<String> staying = plan.workloads(component).stream().map(Plan.Workload::name).toList();
    if (!staying.contains(workload.name())) {
      settings.put(Keys.REPLACED_BY, String.join(",", staying));
    }
    FlushTimes times = FlushTimes.of(plan.config());
    if (!times.resync().equals(FlushTimes.DEFAULT.resync())) {
      settings.put(Keys.INDEX_RESYNC, times.resync().toSeconds() + "s");
    }
    if (!times.unflushedFor().equals(FlushTimes.DEFAULT.unflushedFor())) {
      settings.put(Keys.UNFLUSHED_FOR, times.unflushedFor().toSeconds() + "s");
    }
    return settings;
  }

  /**
   * A PodDisruptionBudget knows no zones. It may allow more than one pod only while the eviction
   * webhook keeps those pods within one zone.
   */
  @Override
  int maxUnavailable(Plan plan) {
    if (!plan.environment().evictionGuard() || !zoneAware(plan)) {
      return 1;
    }
    int zones = plan.layout() == Layout.PINNED ? plan.zoneValues().size() : plan.factor();
    ComponentPlan ingesters = plan.component(component);
    int largestZone = (ingesters.replicas() + zones - 1) / zones;
    if (ingesters.keepsReplicas()) {
      largestZone =
          Math.max(largestZone, plan.environment().autoscaled().getOrDefault(component, 0));
    }
    return plan.rollout().budget(largestZone);
  }

  /** Each zone holds a full copy, so a ZoneAutoscaler gives every zone the same range. */
  @Override
  HasMetadata autoscaler(Plan plan, Autoscaling range) {
    List<Member> members = new ArrayList<>();
    for (Plan.Workload set : plan.workloads(component)) {
      Target target = new Target("apps/v1", "StatefulSet", set.name());
      members.add(new Member(requireNonNull(set.pinnedTo()), target, null));
    }
    List<JsonNode> metrics =
        range.metrics() == null ? null : range.metrics().valueStream().toList();
    ZoneAutoscaler autoscaler = new ZoneAutoscaler();
    autoscaler.setMetadata(Metadata.of(plan, component));
    autoscaler.setSpec(
        new ZoneAutoscalerSpec(
            range.minReplicas(),
            requireNonNull(range.maxReplicas()),
            metrics,
            range.behavior(),
            /* rebalanceAfter= */ null,
            ZoneAutoscalerSpec.Sharing.EQUAL,
            members));
    return autoscaler;
  }
}
