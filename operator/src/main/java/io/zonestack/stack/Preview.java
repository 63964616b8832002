package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.admission.Registered;
import io.zonestack.admission.Webhooks;
import io.zonestack.api.Keys;
import io.zonestack.drift.ObjectChange;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.watch.Trim;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the operator would do if a stack were applied, found by the operator's own comparison.
 *
 * @param refusals what Kubernetes would not let change; the rest would still apply
 * @param warnings what is unwise in the spec, or does not fit the nodes
 * @param restarts the pods that would be replaced, by zone
 * @param removals the ingesters that a downscale would take, by zone
 */
public record Preview(
    String stack,
    List<ObjectChange> changes,
    List<String> refusals,
    List<String> warnings,
    SortedMap<String, List<String>> restarts,
    SortedMap<String, List<String>> removals) {

  /** Stands for the zone of a pod that has none. */
  public static final String NO_ZONE = "(no zone)";

  private static final Kind VALIDATING =
      new Kind(
          "admissionregistration.k8s.io/v1",
          "ValidatingWebhookConfiguration",
          "validatingwebhookconfigurations",
          false);

  /**
   * Reads and makes dry runs, and changes nothing.
   *
   * @param document the stack, with its namespace
   * @param alongside other objects that would be applied with it, such as its Secret
   * @throws Blocked if the operator would apply none of it
   */
  public static Preview of(Rest rest, ObjectNode document, List<ObjectNode> alongside, Instant now)
      throws Blocked {
    Plan valid = DesiredState.validate(document, now);
    Stack stack = withLiveIdentity(rest, document);
    Key key = stack.key();
    if (!stack.isManaged()) {
      throw new Blocked(
          new Cause(
              "Unmanaged",
              "spec.managementState is Unmanaged; set it to Managed to see what would change"));
    }
    ObservedState inventory = ObservedState.read(rest, key);
    ReferencedSecrets inputs =
        ReferencedSecrets.read(
            (kind, name) -> find(alongside, kind, name).or(() -> rest.get(kind, name)),
            ReferencedSecrets.Names.of(valid));
    DesiredState intent =
        DesiredState.of(stack, inputs, facts(rest, key, inventory, now), inventory);
    Plan plan = intent.plan();
    Map<String, Map<String, String>> nodes = nodes(rest);
    SpecUpdateValidator.check(stack, plan, inventory, () -> inventory, () -> nodes, now);
    List<String> warnings = new ArrayList<>();
    intent.warnings().forEach(warning -> warnings.add(warning.toString()));
    SpecUpdateValidator.fit(plan, plan.topologyKeys(), plan.zoneValues(), nodes)
        .filter(misfit -> !nodes.isEmpty())
        .ifPresent(misfit -> warnings.add(misfit.message()));
    List<DesiredResource> targets = intent.targets();
    Comparer comparer = new Comparer(rest, stack, inventory);
    List<ObjectChange> changes = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (DesiredResource target : targets) {
      ResourceDiff finding = comparer.compare(target);
      Optional.ofNullable(finding.change()).filter(ObjectChange::isVisible).ifPresent(changes::add);
      refusals.addAll(finding.refusals());
    }
    Pruner.of(
            stack.uid(),
            targets.stream().map(DesiredResource::ref).collect(Collectors.toSet()),
            inventory)
        .forEach((ref, stamp) -> changes.add(Pruner.change(ref, stamp)));
    PvcExpansion.of(targets, inventory).forEach(expansion -> changes.add(expansion.change()));
    Predicate<ObjectMeta> leaves = leavers(plan);
    return new Preview(
        key.toString(),
        changes,
        refusals,
        warnings,
        byZone(inventory, restarted(changes, inventory).and(leaves.negate())),
        byZone(inventory, leaves));
  }

  public boolean differs() {
    return !changes.isEmpty() || !refusals.isEmpty();
  }

  private static Stack withLiveIdentity(Rest rest, ObjectNode document) {
    ObjectNode live = rest.get(Kind.STACK, Key.of(document)).orElseGet(Json::object);
    document.withObjectProperty("metadata").put("uid", Generation.of(live).uid());
    document.remove("status");
    if (live.has("status")) {
      document.set("status", live.get("status"));
    }
    return Stack.of(document);
  }

  /** Someone who may not list nodes sees none, and so may correct any zone that has never run. */
  private static Map<String, Map<String, String>> nodes(Rest rest) {
    try {
      return rest.list(ListSelector.of(Kind.NODE)).stream()
          .collect(Collectors.toMap(node -> Key.of(node).name(), Trim::labels));
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403) {
        return Map.of();
      }
      throw e;
    }
  }

  private static Optional<ObjectNode> find(List<ObjectNode> objects, Kind kind, Key key) {
    return objects.stream()
        .filter(
            object ->
                object.path("kind").asText().equals(kind.kind()) && Key.of(object).equals(key))
        .findFirst();
  }

  /** Someone who may edit a stack may not read cluster-wide objects; the workloads then tell. */
  private static DesiredState.Facts facts(
      Rest rest, Key stack, ObservedState inventory, Instant now) {
    boolean assignsUserIds;
    boolean guarded;
    try {
      Optional<ObjectNode> namespace = rest.get(Kind.NAMESPACE, new Key("", stack.namespace()));
      assignsUserIds = DesiredState.Facts.assignsUserIds(namespace);
      Optional<Registered> webhook =
          rest.get(VALIDATING, new Key("", Keys.MANAGER))
              .flatMap(found -> Registered.in(found, Webhooks.EVICTION));
      guarded =
          DesiredState.Facts.isGuarded(
              webhook, namespace.map(Trim::labels).orElse(Map.of()), inventory);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403) {
        throw e;
      }
      assignsUserIds =
          inventory.ingesterSets().stream()
              .findFirst()
              .flatMap(set -> rest.get(Kind.STATEFUL_SET, Key.of(set)))
              .filter(set -> !set.at("/spec/template/spec/securityContext").has("runAsUser"))
              .isPresent();
      guarded =
          rest.get(
                  Kind.BUDGET,
                  new Key(stack.namespace(), stack.name() + "-" + StackHealth.INGESTER))
              .filter(budget -> !budget.at("/spec/maxUnavailable").asText().equals("1"))
              .isPresent();
    }
    return new DesiredState.Facts(Environment.DEFAULT_IMAGE, assignsUserIds, guarded, now);
  }

  private static Predicate<ObjectMeta> leavers(Plan plan) {
    Map<String, Integer> wanted =
        plan.workloads(Component.INGESTER).stream()
            .filter(set -> !set.of().keepsReplicas())
            .collect(Collectors.toMap(Plan.Workload::name, Plan.Workload::replicas));
    return pod ->
        PodName.parse(pod.getName())
            .filter(name -> name.ordinal() >= wanted.getOrDefault(name.set(), Integer.MAX_VALUE))
            .isPresent();
  }

  private static Predicate<ObjectMeta> restarted(
      List<ObjectChange> changes, ObservedState inventory) {
    Set<String> workloads =
        changes.stream()
            .filter(change -> change.restarts() && change.action() == ObjectChange.Action.UPDATE)
            .map(ObjectChange::name)
            .collect(Collectors.toSet());
    List<Map<String, String>> selectors =
        Stream.concat(
                inventory.sets().stream()
                    .filter(set -> workloads.contains(Key.of(set).name()))
                    .map(set -> set.getSpec().getSelector()),
                inventory.deployments().stream()
                    .filter(deployment -> workloads.contains(Key.of(deployment).name()))
                    .map(deployment -> deployment.getSpec().getSelector()))
            .map(LabelSelector::getMatchLabels)
            .toList();
    return pod ->
        selectors.stream()
            .anyMatch(selector -> pod.getLabels().entrySet().containsAll(selector.entrySet()));
  }

  private static SortedMap<String, List<String>> byZone(
      ObservedState inventory, Predicate<ObjectMeta> which) {
    return inventory.pods().stream()
        .map(Pod::getMetadata)
        .filter(which)
        .sorted(Comparator.comparing(ObjectMeta::getName))
        .collect(
            Collectors.groupingBy(
                pod -> pod.getAnnotations().getOrDefault(Keys.ZONE, NO_ZONE),
                TreeMap::new,
                Collectors.mapping(ObjectMeta::getName, Collectors.toList())));
  }
}
