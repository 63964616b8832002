package io.zonestack.rules;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Kind;
import io.zonestack.kube.UnknownStateException;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.loki.RulerApi;
import io.zonestack.plan.Problem;
import io.zonestack.rules.Outcome.State;
import io.zonestack.validation.Field;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Brings the rules in one stack's Loki in line with the resources, under one spec of the stack. */
final class StackRules {
  /** What a delivery was decided from, apart from the policy. */
  private record Inputs(Generation generation, Map<String, String> namespaceLabels) {}

  final RulePolicy policy;
  final Map<RuleResource.Id, Outcome> outcomes = new ConcurrentHashMap<>();
  private final OperatorContext context;
  private final RuleCaches caches;
  private final Consumer<RuleResource.Id> onChange;

  /** The deliveries that need not be repeated before the next resync. */
  private final Map<RuleResource.Id, Inputs> settled = new HashMap<>();

  /** The resources whose last delivery failed. They go last, so that they hold up no other. */
  private final Set<RuleResource.Id> failing = new HashSet<>();

  private Instant resyncAt = Instant.MIN;

  /** {@code onChange} hears of each resource whose outcome changes. */
  StackRules(
      RulePolicy policy,
      OperatorContext context,
      RuleCaches caches,
      Consumer<RuleResource.Id> onChange) {
    this.policy = policy;
    this.context = context;
    this.caches = caches;
    this.onChange = onChange;
  }

  boolean selects(RuleResource rule) {
    return caches.namespaceLabels(rule).filter(labels -> policy.selects(rule, labels)).isPresent();
  }

  /**
   * Removes what may no longer run, and delivers what has changed. A resource that fails holds up
   * no other.
   *
   * @param nextResync when to compare all resources with Loki again, if this pass does so
   * @throws UnknownStateException if the pass has to be repeated
   */
  void sync(Optional<RulerApi> ruler, Instant nextResync) {
    List<RuleResource> all = caches.all();
    List<RuleResource> selected =
        all.stream()
            .filter(this::selects)
            .sorted(Comparator.comparing(rule -> failing.contains(rule.id())))
            .toList();
    Set<RuleResource.Id> ids = selected.stream().map(RuleResource::id).collect(Collectors.toSet());
    settled.keySet().retainAll(ids);
    failing.retainAll(ids);
    for (RuleResource.Id id : List.copyOf(outcomes.keySet())) {
      if (!ids.contains(id)) {
        outcomes.remove(id);
        onChange.accept(id);
      }
    }
    if (policy.hold().isPresent() || ruler.isEmpty()) {
      settled.clear();
      String cause =
          policy
              .hold()
              .map(why -> why + ", so its rules stay as they are")
              .orElse("no ruler is ready");
      selected.forEach(rule -> record(rule, Outcome.pending(rule, cause)));
      return;
    }
    if (!context.clock().instant().isBefore(resyncAt)) {
      settled.clear();
      resyncAt = nextResync;
    }
    try {
      RuleStore store = new RuleStore(ruler.get());
      Optional<Exception> failure = prune(store, all);
      for (RuleResource rule : selected) {
        Optional<Exception> failed = attempt(() -> deliver(store, rule));
        failed.ifPresent(cause -> postpone(rule, cause));
        failure = failure.or(() -> failed);
      }
      if (failure.isPresent()) {
        throw new UnknownStateException(String.valueOf(failure.get().getMessage()));
      }
    } catch (IOException e) {
      selected.forEach(rule -> postpone(rule, e));
      throw new UnknownStateException(String.valueOf(e.getMessage()));
    }
  }

  private Optional<Exception> prune(RuleStore store, List<RuleResource> all) throws IOException {
    Map<String, RuleResource> byFile = new HashMap<>();
    all.forEach(rule -> byFile.put(rule.file(), rule));
    Map<String, Set<String>> liveFiles = new HashMap<>();
    Optional<Exception> failure = Optional.empty();
    for (Placement placement : store.placements()) {
      RuleResource rule = byFile.get(placement.file());
      Optional<Exception> failed =
          attempt(
              () -> {
                boolean stays =
                    rule == null
                        ? liveFiles
                            .computeIfAbsent(placement.namespace(), caches::liveFiles)
                            .contains(placement.file())
                        : caches
                            .namespaceLabels(rule)
                            .map(in -> policy.selects(rule, in) && policy.permits(placement, in))
                            .orElse(true);
                if (!stays) {
                  if (rule != null) {
                    settled.remove(rule.id());
                    outcomes.remove(rule.id());
                  }
                  store.remove(placement);
                }
              });
      failure = failure.or(() -> failed);
    }
    return failure;
  }

  private void deliver(RuleStore store, RuleResource cached) throws IOException {
    Map<String, String> labels = caches.namespaceLabels(cached).orElse(Map.of());
    Inputs inputs = new Inputs(cached.generation(), labels);
    if (inputs.equals(settled.get(cached.id()))) {
      return;
    }
    failing.add(cached.id());
    ObjectNode live =
        context.rest().bounded().get(cached.id().kind(), cached.id().key()).orElse(null);
    if (live == null) {
      return;
    }
    RuleResource rule = RuleResource.of(cached.id().kind(), live);
    Field spec = new Field(live.path("spec"), "spec");
    RuleGroups.checkSize(spec);
    Placement placement = policy.place(rule, spec.get("tenantID"), labels);
    String nameField = rule.id().kind().equals(Kind.ALERTING_RULE) ? "alert" : "record";
    List<ObjectNode> groups = RuleGroups.of(spec, nameField, placement, policy.labelsNamespace());
    if (spec.isSound()) {
      store.put(placement, groups, spec.get("groups"));
    }
    record(rule, spec.isSound() ? Outcome.delivered(rule, placement) : refusal(rule, spec, store));
    settled.put(rule.id(), inputs);
    failing.remove(rule.id());
  }

  private static Outcome refusal(RuleResource rule, Field spec, RuleStore store) {
    boolean tenant = spec.problems().get(0).path().equals("spec.tenantID");
    return Outcome.invalid(
        rule,
        tenant ? "TenantNotAllowed" : "Invalid",
        (store.has(rule.file()) ? "the last good version still runs; " : "no version runs; ")
            + spec.problems().stream().map(Problem::toString).collect(joining("; ")));
  }

  /** A failed call says nothing new about a generation that has been judged. */
  private void postpone(RuleResource rule, Exception cause) {
    Outcome last = outcomes.get(rule.id());
    if (last == null
        || last.state() == State.PENDING
        || !last.generation().equals(rule.generation())) {
      record(rule, Outcome.pending(rule, String.valueOf(cause.getMessage())));
    }
  }

  private void record(RuleResource rule, Outcome outcome) {
    if (!outcome.equals(outcomes.put(rule.id(), outcome))) {
      onChange.accept(rule.id());
    }
  }

  private interface Step {
    void run() throws IOException;
  }

  /** Returns a failure that concerns only this step. It throws if the ruler does not answer. */
  private static Optional<Exception> attempt(Step step) throws IOException {
    try {
      step.run();
      return Optional.empty();
    } catch (RulerApi.Failed | UnknownStateException | KubernetesClientException e) {
      return Optional.of(e);
    }
  }
}
