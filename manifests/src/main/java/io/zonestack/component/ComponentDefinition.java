package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.zonestack.api.Autoscaling;
import io.zonestack.api.ComponentTemplate;
import io.zonestack.api.Templates;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.api.ZoneStackSpec.StackSize;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.validation.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is particular to one component. To add a component, extend this class, name it in
 * {@link Component}, and register it in {@link #of}. The traits, the switch and the own
 * configuration have no default, so the compiler asks for each.
 */
public abstract class ComponentDefinition {
  /** How a component's pods are put into zones. */
  public enum Placement {
    /** The component runs as one pod, which has no zone settings and no disruption budget. */
    SINGLE_POD,
    /** One workload is spread over the zones, and any pod can stand in for any other. */
    SPREAD,
    /** Each zone holds a copy of the data. The guards replace and remove the pods. */
    COPY_PER_ZONE
  }

  /**
   * The facts about a component that no spec changes.
   *
   * @param volumeSize the default size of each pod's volume in a StatefulSet; null for a Deployment
   * @param ports the ports that it listens on; with {@link Port#GOSSIP} it joins the gossip ring
   * @param peers the components that it calls, each with the port, apart from gossip
   * @param runsLoki whether its pods run Loki, with the stack's image and configuration
   * @param usesStore whether it opens the object store, and so gets the store's credentials
   * @param onRequestPath whether pushes or queries fail while it has no ready pod
   */
  public record Traits(
      @Nullable String volumeSize,
      Placement placement,
      List<Port> ports,
      Map<Component, Port> peers,
      boolean runsLoki,
      boolean usesStore,
      boolean onRequestPath) {}

  /** The default replicas of a component in one size of stack, and the requests of each pod. */
  public record Preset(int replicas, Map<String, String> requests) {
    static final Preset DEMO = new Preset(1, Map.of());

    Preset(int replicas, String cpu, String memory) {
      this(replicas, Map.of("cpu", cpu, "memory", memory));
    }
  }

  public final Component component;
  public final Traits traits;

  /** Finds the component's entry in {@code spec.template}. */
  public final Function<Templates, @Nullable ComponentTemplate> template;

  ComponentDefinition(
      Component component,
      Function<Templates, @Nullable ComponentTemplate> template,
      Traits traits) {
    this.component = component;
    this.template = template;
    this.traits = traits;
  }

  public static ComponentDefinition of(Component component) {
    return switch (component) {
      case DISTRIBUTOR -> new Distributor();
      case INGESTER -> new Ingester();
      case QUERIER -> new Querier();
      case QUERY_FRONTEND -> new QueryFrontend();
      case INDEX_GATEWAY -> new IndexGateway();
      case COMPACTOR -> new Compactor();
      case GATEWAY -> new Gateway();
      case RULER -> new Ruler();
    };
  }

  /** Every definition, in the order in which the components are rendered. */
  public static List<ComponentDefinition> all() {
    return Arrays.stream(Component.values()).map(ComponentDefinition::of).toList();
  }

  /** Whether a stack with this spec runs the component. */
  public abstract boolean enabled(ZoneStackSpec spec);

  /**
   * The Loki settings that only this component reads, or empty if it mounts the shared ConfigMap.
   * With settings it gets a ConfigMap of its own, so that they restart no other component.
   */
  abstract Optional<ObjectNode> ownSettings(Plan plan);

  /** The defaults of a size, which are those of a LokiStack. */
  public abstract Preset preset(StackSize size);

  /**
   * Reports what only the finished plan shows to be wrong or doubtful.
   *
   * @param settings the component's entry in {@code spec.template}
   */
  public void check(Plan plan, Field spec, Field settings) {
    new Shutdown(plan, this).check(settings.get("terminationGracePeriodSeconds"));
  }

  /**
   * How long a pod serves on after it is told to stop. By default that is long enough for every
   * node to stop routing a Service's new connections to it.
   */
  int shutdownDelaySeconds() {
    return traits.onRequestPath() ? 10 : 0;
  }

  /** Whether Loki has no work left to finish once the shutdown delay is over. */
  boolean stopsAtOnce() {
    return false;
  }

  /** How long a pod that is coming back needs to stop, if that is less than for leaving. */
  Optional<Long> restartSeconds(Plan plan) {
    return Optional.empty();
  }

  /** Whether its Deployment must have a new pod ready before it stops an old one. */
  boolean surgesFirst() {
    return false;
  }

  /** Adds the servers outside the stack that it calls, apart from the store and a proxy. */
  void addDestinations(Destinations outside, Plan plan) {}

  /** Its pod, before that is placed. By default it runs Loki, with the ConfigMap of this name. */
  ComponentPod pod(Plan plan, String lokiConfigName) {
    LokiPod pod = new LokiPod(plan, this, lokiConfigName);
    customize(pod, plan);
    new Shutdown(plan, this).addTo(pod);
    return pod;
  }

  /** Adds the component's own arguments, volumes and fields to Loki's pod. */
  void customize(LokiPod pod, Plan plan) {}

  /** The annotations of one of its workloads. Changing them restarts no pod. */
  Map<String, String> annotations(Plan plan, Plan.Workload workload) {
    return Map.of();
  }

  /** The objects that only its pods refer to. */
  List<HasMetadata> ownObjects(Plan plan) {
    return List.of();
  }

  /** The object that leads to it from outside the cluster. */
  Optional<HasMetadata> ingress(Plan plan) {
    return Optional.empty();
  }

  List<Service> services(Plan plan) {
    return List.of(
        Services.of(plan, component, Port.HTTP), Services.of(plan, component, Port.GRPC));
  }

  /** How many pods its PodDisruptionBudget lets an eviction take down. */
  int maxUnavailable(Plan plan) {
    return 1;
  }

  HasMetadata autoscaler(Plan plan, Autoscaling range) {
    return Workloads.horizontalPodAutoscaler(plan, this, range);
  }

  /** Whether a spec can switch the component off. */
  public final boolean optional() {
    return !(this instanceof Core);
  }

  /** Whether the component runs as a StatefulSet. */
  public final boolean stateful() {
    return traits.volumeSize() != null;
  }

  /** Whether its pods must learn their zone before they start. */
  final boolean zoneAware(Plan plan) {
    return traits.runsLoki()
        && traits.placement() != Placement.SINGLE_POD
        && !plan.topologyKeys().isEmpty();
  }

  /**
   * A component that every stack runs, and that mounts the shared configuration. The class is
   * sealed because one more such component would appear in every live stack when the operator is
   * upgraded.
   */
  abstract static sealed class Core extends ComponentDefinition
      permits Distributor, Ingester, Querier, QueryFrontend, IndexGateway, Compactor {
    Core(
        Component component,
        Function<Templates, @Nullable ComponentTemplate> template,
        Traits traits) {
      super(component, template, traits);
    }

    @Override
    public final boolean enabled(ZoneStackSpec spec) {
      return true;
    }

    @Override
    final Optional<ObjectNode> ownSettings(Plan plan) {
      return Optional.empty();
    }
  }
}
