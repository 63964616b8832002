package io.zonestack.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.health.PodZones;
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
import io.zonestack.stack.apply.ChangeSet;
import io.zonestack.stack.apply.DesiredState;
import io.zonestack.stack.apply.TlsSwitch;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.secrets.StackSecrets;
import io.zonestack.stack.secrets.UnusedSecrets;
import io.zonestack.stack.transition.LeavingSets;
import io.zonestack.stack.transition.SpecUpdateValidator;
import io.zonestack.topology.AllowedLabels;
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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the operator would do if a stack were applied, found by the reconciler's own steps. The
 * names of its components are the JSON keys of {@code diff}.
 *
 * @param refusals what Kubernetes would not let change; the rest would still apply
 * @param warnings what is unwise in the spec, or does not fit the nodes
 * @param restarts the pods that would be replaced, by zone
 * @param removals the ingesters that a downscale would take, by zone
 * @param steps what a change of zones would do, in order
 */
public record StackPreview(
    String stack,
    List<ObjectChange> changes,
    List<String> refusals,
    List<String> warnings,
    SortedMap<String, List<String>> restarts,
    SortedMap<String, List<String>> removals,
    List<String> steps) {

  /** Stands for the zone of a pod that has none. */
  private static final String NO_ZONE = "(no zone)";

  /**
   * Reads and makes dry runs, and changes nothing.
   *
   * @param document the stack, with its namespace
   * @param alongside other objects that would be applied with it, such as its Secret
   * @param gatewayImage stands for the operator's own image; null to take it from a stack's status
   * @throws StackRefusedException if the operator would apply none of it
   */
  public static StackPreview of(
      Rest rest,
      ObjectNode document,
      List<ObjectNode> alongside,
      @Nullable String gatewayImage,
      Instant now)
      throws StackRefusedException {
    ReferencedSecrets.Names names = StackPlanner.validate(document, now);
    StackDocument stack = withLiveIdentity(rest, document);
    if (!stack.isManaged()) {
      throw new StackRefusedException(
          "Unmanaged",
          "spec.managementState is Unmanaged; set it to Managed to see what would change");
    }
    ObservedState observed = ObservedState.read(rest, stack.key());
    StackSecrets.Reader reader =
        (kind, name) -> find(alongside, kind, name).or(() -> rest.get(kind, name));
    ReferencedSecrets secrets = ReferencedSecrets.read(reader, names);
    StackSecrets owned = new StackSecrets(reader, stack);
    StackPlanner.ClusterFacts facts = readFacts(rest, stack, observed, gatewayImage, now);
    DesiredState desired = StackPlanner.plan(rest, stack, observed, secrets, owned, facts);
    // The caller may be allowed to read only the storage Secret.
    Rest.unless(403, () -> UnusedSecrets.prune(owned, desired.plan(), observed));
    ChangeSet changeSet = ChangeSet.compare(rest, stack, desired, observed);

    List<String> warnings = new ArrayList<>();
    desired.warnings().forEach(warning -> warnings.add(warning.toString()));
    owned.problems().forEach(problem -> warnings.add(problem.message()));
    owned.warnings().forEach(warning -> warnings.add(warning.message()));
    new TlsSwitch(desired.plan(), observed)
        .warning()
        .ifPresent(gap -> warnings.add(gap.toString()));
    SpecUpdateValidator.nodeMisfit(desired.plan(), facts.nodes())
        .filter(misfit -> !facts.nodes().isEmpty())
        .ifPresent(misfit -> warnings.add(misfit.message()));
    Predicate<ObjectMeta> removed = removedIngesters(desired.plan());
    return new StackPreview(
        stack.key().toString(),
        Stream.concat(owned.changes().stream(), changeSet.changes().stream()).toList(),
        changeSet.refusals(),
        warnings,
        byZone(observed, restarted(changeSet.changes(), observed).and(removed.negate())),
        byZone(observed, removed),
        LeavingSets.steps(desired.plan(), observed));
  }

  public boolean differs() {
    return !changes.isEmpty() || !refusals.isEmpty();
  }

  private static StackDocument withLiveIdentity(Rest rest, ObjectNode document) {
    ObjectNode live = rest.get(Kind.STACK, Key.of(document)).orElseGet(Json::object);
    document.withObjectProperty("metadata").put("uid", Generation.of(live).uid());
    document.remove("status");
    if (live.has("status")) {
      document.set("status", live.get("status"));
    }
    return StackDocument.of(document);
  }

  private static Optional<ObjectNode> find(List<ObjectNode> objects, Kind kind, Key key) {
    return objects.stream()
        .filter(object -> object.path("kind").asText().equals(kind.kind()))
        .filter(object -> Key.of(object).equals(key))
        .findFirst();
  }

  /**
   * A user who may edit a stack often may not read cluster-wide objects. The stack's own objects
   * then stand in for the namespace, and no nodes are seen, which lets any zone that has never run
   * be corrected.
   */
  private static StackPlanner.ClusterFacts readFacts(
      Rest rest,
      StackDocument stack,
      ObservedState observed,
      @Nullable String gatewayImage,
      Instant now) {
    Optional<ZoneStackStatus> published = readPublished(rest, stack);
    Optional<ObjectNode> namespace =
        ifPermitted(() -> rest.get(Kind.NAMESPACE, new Key("", stack.key().namespace())));

    return new StackPlanner.ClusterFacts(
        Environment.DEFAULT_IMAGE,
        published
            .map(ZoneStackStatus::allowedNodeLabels)
            .map(AllowedLabels::new)
            .orElse(AllowedLabels.ALL),
        namespace.isPresent()
            ? StackPlanner.assignsUserIds(namespace)
            : ingestersNameNoUser(rest, observed),
        listIfPermitted(rest, ListSelector.of(Kind.NODE)).stream()
            .collect(Collectors.toMap(node -> Key.of(node).name(), Trim::labels)),
        Optional.ofNullable(gatewayImage)
            .or(() -> published.map(ZoneStackStatus::defaultGatewayImage))
            .orElse(Environment.DEFAULT_GATEWAY_IMAGE),
        published
            .map(ZoneStackStatus::operatorNamespace)
            .orElse(Environment.DEFAULT_OPERATOR_NAMESPACE),
        now);
  }

  /**
   * The operator publishes its image, its namespace and its limit on node labels in every stack's
   * status. A new stack borrows them from another, in its namespace or else anywhere. With none to
   * read, the defaults hold.
   */
  private static Optional<ZoneStackStatus> readPublished(Rest rest, StackDocument stack) {
    ListSelector stacks = ListSelector.of(Kind.STACK);
    return Stream.concat(
            Stream.of(stack),
            Stream.of(stacks.in(stack.key().namespace()), stacks)
                .flatMap(selector -> listIfPermitted(rest, selector).stream())
                .map(StackDocument::of))
        .map(StackDocument::status)
        .filter(status -> status.observedGeneration() != null)
        .findFirst();
  }

  private static boolean ingestersNameNoUser(Rest rest, ObservedState observed) {
    return observed.ingesterSetKeys().stream()
        .findFirst()
        .flatMap(set -> rest.get(Kind.STATEFUL_SET, set))
        .filter(set -> !set.at("/spec/template/spec/securityContext").has("runAsUser"))
        .isPresent();
  }

  private static List<ObjectNode> listIfPermitted(Rest rest, ListSelector selector) {
    return Rest.unless(403, () -> rest.list(selector)).orElse(List.of());
  }

  private static <T> Optional<T> ifPermitted(Supplier<Optional<T>> read) {
    return Rest.unless(403, read).orElse(Optional.empty());
  }

  private static Predicate<ObjectMeta> removedIngesters(Plan plan) {
    Map<String, Integer> wanted =
        Stream.concat(plan.workloads(Component.INGESTER).stream(), plan.leavingWorkloads().stream())
            .filter(set -> !set.of().keepsReplicas())
            .collect(Collectors.toMap(Plan.Workload::name, Plan.Workload::replicas));
    return pod ->
        PodName.parse(pod.getName())
            .filter(name -> name.ordinal() >= wanted.getOrDefault(name.set(), Integer.MAX_VALUE))
            .isPresent();
  }

  private static Predicate<ObjectMeta> restarted(
      List<ObjectChange> changes, ObservedState observed) {
    Set<String> workloads =
        changes.stream()
            .filter(change -> change.restarts() && change.action() == ObjectChange.Action.UPDATE)
            .map(ObjectChange::name)
            .collect(Collectors.toSet());
    Set<String> pods =
        observed.workloads().stream()
            .filter(workload -> workloads.contains(Key.of(workload).name()))
            .flatMap(workload -> observed.podsOf(workload).stream())
            .map(pod -> Key.of(pod).name())
            .collect(Collectors.toSet());
    return pod -> pods.contains(pod.getName());
  }

  private static SortedMap<String, List<String>> byZone(
      ObservedState observed, Predicate<ObjectMeta> which) {
    return observed.pods().stream()
        .filter(pod -> which.test(pod.getMetadata()))
        .sorted(Comparator.comparing(pod -> Key.of(pod).name()))
        .collect(
            Collectors.groupingBy(
                pod -> PodZones.annotated(pod).orElse(NO_ZONE),
                TreeMap::new,
                Collectors.mapping(pod -> Key.of(pod).name(), Collectors.toList())));
  }
}
