package io.zonestack.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.component.ComponentDefinition;
import io.zonestack.component.ComponentDefinition.Placement;
import io.zonestack.validation.ConfigRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A valid stack with every default filled in: all that rendering needs.
 *
 * @param namespace null if the stack's file leaves the namespace to kubectl
 * @param components the components that the stack runs, in the order of {@link Component}
 * @param config the spec's settings to merge over Loki's configuration
 * @param gateway null for a stack without tenants
 * @param internalTls whether the components use mutual TLS among themselves
 * @param networkPolicies whether NetworkPolicies close the pods to all other traffic
 * @param ruler null for a stack without one
 * @param monitoring null for a stack that does not ask for it
 */
public record Plan(
    String name,
    @Nullable String namespace,
    String image,
    ZonePlan zones,
    StoragePlan storage,
    RolloutPlan rollout,
    NetworkPlan network,
    LimitsPlan limits,
    List<ComponentPlan> components,
    ObjectNode config,
    Environment environment,
    TemplateRevision templateRevision,
    @Nullable GatewayPlan gateway,
    boolean internalTls,
    boolean networkPolicies,
    String clusterDomain,
    AccountPlan account,
    @Nullable RulerPlan ruler,
    @Nullable MonitoringPlan monitoring,
    boolean compactorSuspended) {
  static final String DEFAULT_CLUSTER_DOMAIN = "cluster.local";

  /**
   * A reference to an environment variable in {@link #config}.
   *
   * @deprecated This serves the renderer, and was public by accident.
   */
  @Deprecated public static final Pattern REFERENCE = ConfigRules.VARIABLE;

  /**
   * Makes a plan as it is given.
   *
   * @deprecated This bypasses validation. Use {@link Planner}.
   */
  @Deprecated
  public Plan {
    components = List.copyOf(components);
    config = config.deepCopy();
  }

  /**
   * The constructor of 0.1.0, which takes template revision 1.
   *
   * @deprecated This bypasses validation. Use {@link Planner}.
   */
  @Deprecated
  @SuppressWarnings("InlineMeSuggester")
  public Plan(
      String name,
      @Nullable String namespace,
      String image,
      ZonePlan zones,
      StoragePlan storage,
      RolloutPlan rollout,
      NetworkPlan network,
      LimitsPlan limits,
      List<ComponentPlan> components,
      ObjectNode config,
      Environment environment) {
    this(
        name,
        namespace,
        image,
        zones,
        storage,
        rollout,
        network,
        limits,
        components,
        config,
        environment,
        TemplateRevision.V1,
        null,
        false,
        false,
        DEFAULT_CLUSTER_DOMAIN,
        AccountPlan.byDefault(name),
        null,
        null,
        false);
  }

  /**
   * A Deployment or a StatefulSet.
   *
   * @param pinnedTo the zone value of a pinned ingester set
   */
  public record Workload(String name, ComponentPlan of, int replicas, @Nullable String pinnedTo) {}

  /** Returns a copy, so that no caller can add a setting that was not validated. */
  @Override
  public ObjectNode config() {
    return config.deepCopy();
  }

  public int factor() {
    return zones.factor();
  }

  public Layout layout() {
    return zones.values().isEmpty() ? Layout.SPREAD : Layout.PINNED;
  }

  public List<String> topologyKeys() {
    return List.copyOf(zones.maxSkews().keySet());
  }

  public List<String> zoneValues() {
    return zones.values();
  }

  /** Whether the stack has this component. Only an optional one can be switched off. */
  public boolean runs(Component component) {
    return components.stream().anyMatch(plan -> plan.component() == component);
  }

  /** The plan of a component that the stack {@link #runs}. */
  public ComponentPlan component(Component component) {
    return components.stream()
        .filter(plan -> plan.component() == component)
        .findFirst()
        .orElseThrow();
  }

  /** The name of a component's objects. */
  public String nameOf(Component component) {
    return name + "-" + component.id();
  }

  /**
   * A component's workloads; none if it is switched off. If pinned replicas do not divide among the
   * zones, the first zones get one more: 8 replicas in three zones are 3, 3 and 2.
   */
  public List<Workload> workloads(Component component) {
    if (!runs(component)) {
      return List.of();
    }
    ComponentPlan plan = component(component);
    Placement placement = ComponentDefinition.of(component).traits.placement();
    if (placement != Placement.COPY_PER_ZONE || layout() == Layout.SPREAD) {
      return List.of(new Workload(nameOf(component), plan, plan.replicas(), null));
    }
    List<Workload> workloads = new ArrayList<>();
    int count = zoneValues().size();
    for (String value : zoneValues()) {
      int share = plan.replicas() / count + (workloads.size() < plan.replicas() % count ? 1 : 0);
      workloads.add(new Workload(nameOf(component) + "-" + value, plan, share, value));
    }
    return List.copyOf(workloads);
  }

  /**
   * The live ingester sets that the spec no longer has, with no replicas. They follow the spec's
   * other changes until the guard has emptied them, since that can take days.
   */
  public List<Workload> leavingWorkloads() {
    String spread = nameOf(Component.INGESTER);
    List<String> staying = workloads(Component.INGESTER).stream().map(Workload::name).toList();
    ComponentPlan ingesters = component(Component.INGESTER);
    var fixed =
        new ComponentPlan(
            Component.INGESTER, 0, null, false, ingesters.storageSize(), ingesters.pod());
    return environment.ingesterSets().stream()
        .filter(set -> layout() == Layout.PINNED && !staying.contains(set))
        .filter(set -> set.equals(spread) || set.startsWith(spread + "-"))
        .map(
            set ->
                new Workload(
                    set, fixed, 0, set.equals(spread) ? null : set.substring(spread.length() + 1)))
        .toList();
  }

  /**
   * The names of the workloads that an autoscaler owns. Their rendered replicas are only a start.
   */
  public Set<String> autoscaledWorkloads() {
    return components.stream()
        .filter(ComponentPlan::autoscaled)
        .flatMap(plan -> workloads(plan.component()).stream())
        .map(Workload::name)
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The name that callers verify in the certificate of a part of Loki, whichever address they dial.
   * It is the host of the component's HTTP Service.
   */
  public String serverName(Component component) {
    return hostOf(nameOf(component) + "-http");
  }

  /** The host of one of the stack's Services. Without a namespace it holds only within that one. */
  public String hostOf(String service) {
    return namespace == null ? service : service + "." + namespace + ".svc." + clusterDomain;
  }

  /** The certificates that must exist for the pods to start; none without {@link #internalTls}. */
  public List<Certificate> certificates() {
    return internalTls ? Certificate.of(this) : List.of();
  }

  /** The ways around the gateway that are open; none without a gateway. Each is also a warning. */
  public List<MissingProtection> missingProtections() {
    return MissingProtection.of(this);
  }

  /** The labels of all of the stack's objects. */
  public Map<String, String> labels() {
    return new TreeMap<>(
        Map.of(Keys.NAME, "loki", Keys.INSTANCE, name, Keys.MANAGED_BY, Keys.MANAGER));
  }

  /** The labels of a component's objects, which also select its pods. */
  public Map<String, String> labels(Component component) {
    Map<String, String> labels = labels();
    labels.put(Keys.COMPONENT, component.id());
    return labels;
  }

  /** The ingesters' label selector as text, for the scale subresource. */
  public String ingesterSelector() {
    return labels(Component.INGESTER).entrySet().stream()
        .map(label -> label.getKey() + "=" + label.getValue())
        .collect(Collectors.joining(","));
  }

  /**
   * The variables that {@link #config} may refer to.
   *
   * @deprecated This serves the renderer, and was public by accident.
   */
  @Deprecated
  public Set<String> variables() {
    Set<String> names = new HashSet<>(List.of("POD_IP", "POD_NAMESPACE", Keys.ZONE_ENV));
    components.stream()
        .filter(plan -> plan.component().runsLoki())
        .forEach(plan -> names.addAll(plan.pod().variablesFor(config)));
    return names;
  }

  /** What to keep in the status once this plan is applied, for {@link Transitions}. */
  public ZoneStackStatus.Applied applied() {
    return new ZoneStackStatus.Applied(
        layout().id(), topologyKeys(), zoneValues(), storage.schemas(), storage.type().id());
  }
}
