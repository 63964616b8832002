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
import io.zonestack.plan.Component;
import io.zonestack.plan.ComponentPlan;
import io.zonestack.plan.Layout;
import io.zonestack.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Holds recent lines, with a copy in each zone, and flushes them to the object store. */
final class Ingester extends ComponentDefinition.Core {
  /** The grace period is long because an ingester that leaves for good flushes before it exits. */
  private static final long GRACE_SECONDS = 4800;

  private static final long MIN_REPLAY_MIB = 512;

  Ingester() {
    super(
        Component.INGESTER,
        Templates::ingester,
        new Traits(
            /* volumeSize= */ "150Gi",
            Placement.COPY_PER_ZONE,
            List.of(Port.HTTP, Port.GRPC, Port.GOSSIP),
            /* peers= */ Set.of(),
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
  void customize(LokiPod pod, Plan plan) {
    pod.spec.withTerminationGracePeriodSeconds(GRACE_SECONDS);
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
