package io.zonestack.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.zonestack.api.Keys;
import io.zonestack.api.RuleStatus;
import io.zonestack.health.PodReadiness;
import io.zonestack.kube.Events;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.loki.RulerApi;
import io.zonestack.plan.Component;
import io.zonestack.rules.Outcome.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Delivers rules, stack by stack, and writes each rule's status. A rule may belong to several
 * stacks and a stack has many rules, so this runs on two queues and not in the SDK.
 */
public final class RulesController implements Controller {
  /** A pass then gives way to other stacks, and the next one goes on where it stopped. */
  private static final Duration LONGEST_PASS = Duration.ofMinutes(1);

  private final OperatorContext context;
  private final LokiClient loki;
  private final Set<String> trustedNamespaces;
  private final Duration resync;
  private final RuleCaches rules;
  private final WorkQueue<Key> deliveries;
  private final WorkQueue<RuleResource.Id> statuses;
  private final MultiGauge gauge;
  private final Map<Key, StackRules> stacks = new ConcurrentHashMap<>();

  /**
   * Opens the caches.
   *
   * @param trustedNamespaces where stacks may select the rules of other namespaces
   * @param resync how often all rules are compared with what Loki holds
   */
  public RulesController(
      OperatorContext context, LokiClient loki, Set<String> trustedNamespaces, Duration resync) {
    this.context = context;
    this.loki = loki;
    this.trustedNamespaces = trustedNamespaces;
    this.resync = resync;
    rules = new RuleCaches(context);
    List<Cache<?>> needs = new ArrayList<>(rules.caches);
    needs.addAll(List.of(context.stacks(), context.namespaces(), context.pods()));
    deliveries = context.leaderQueue("rules", 2, needs, this::deliver);
    statuses = context.leaderQueue("rule-status", 1, needs, this::writeStatus);
    gauge =
        MultiGauge.builder("zonestack.rule.resources")
            .description("The AlertingRules and RecordingRules that a stack selects, by state")
            .register(context.metrics());
  }

  @Override
  public void start() {
    for (Cache<RuleResource> cache : rules.caches) {
      cache.onChange(
          (key, before, after) -> {
            if (after != null) {
              statuses.add(after.id());
            } else if (before != null) {
              statuses.forget(before.id());
            }
            deliverAll();
          });
    }
    context.stacks().onChange((key, before, after) -> deliveries.add(key));
    context
        .namespaces()
        .onChange(
            (key, before, after) -> {
              if (rules.caches.stream().anyMatch(cache -> !cache.byName(key.name()).isEmpty())) {
                deliverAll();
              }
            });
    context
        .pods()
        .onChange(
            (key, before, after) ->
                Stream.of(before, after)
                    .flatMap(pod -> stackOfRuler(pod).stream())
                    .forEach(deliveries::add));
  }

  @Override
  public void lead() {
    deliverAll();
    rules.all().forEach(rule -> statuses.add(rule.id()));
  }

  @Override
  public void follow() {
    stacks.clear();
    count();
  }

  private void deliverAll() {
    context.stacks().keys().forEach(deliveries::add);
  }

  private void deliver(Key stack) {
    List<Pod> rulers =
        context.pods().in(stack.namespace()).stream()
            .filter(pod -> stackOfRuler(pod).filter(stack::equals).isPresent())
            .toList();
    // Most stacks have no rules, and cost no request.
    boolean idle =
        rulers.isEmpty() && rules.caches.stream().allMatch(cache -> cache.namespaces().isEmpty());
    Generation generation = idle ? null : context.stacks().get(stack).orElse(null);
    StackRules before = stacks.get(stack);
    StackRules current =
        generation == null ? null : isCurrent(before, generation) ? before : read(stack);
    stacks.compute(stack, (key, unused) -> current);
    try {
      if (before != null && before != current) {
        before.outcomes.keySet().forEach(statuses::add);
      }
      if (current != null) {
        current.sync(anyOf(rulers), context.clock().instant().plus(resync));
      }
    } finally {
      count();
    }
    if (!rulers.isEmpty()) {
      deliveries.addAfter(stack, resync);
    }
  }

  private static boolean isCurrent(@Nullable StackRules known, Generation cached) {
    return known != null
        && known.policy.generation.uid().equals(cached.uid())
        && known.policy.generation.number() >= cached.number();
  }

  private @Nullable StackRules read(Key key) {
    ObjectNode stack = context.rest().bounded().get(Kind.STACK, key).orElse(null);
    if (stack == null) {
      return null;
    }
    boolean trusted = trustedNamespaces.contains(key.namespace());
    if (!trusted && stack.at("/spec/rules/namespaceSelector").isObject()) {
      context
          .events()
          .warning(
              Events.Subject.of(Kind.STACK, key, Generation.of(stack).uid()),
              "NamespaceSelectorIgnored",
              "spec.rules.namespaceSelector: the stack takes rules only from its own namespace; ask a cluster administrator to add %s to the operator's --token-review-namespaces"
                  .formatted(key.namespace()));
    }
    return new StackRules(new RulePolicy(stack, trusted), context, rules, statuses::add);
  }

  /** The stack of a pod that is a ready ruler. */
  private static Optional<Key> stackOfRuler(@Nullable Pod pod) {
    return Optional.ofNullable(pod)
        .filter(PodReadiness::isServing)
        .map(Pod::getMetadata)
        .filter(metadata -> Component.RULER.id().equals(metadata.getLabels().get(Keys.COMPONENT)))
        .map(
            metadata ->
                new Key(
                    metadata.getNamespace(), metadata.getLabels().getOrDefault(Keys.INSTANCE, "")));
  }

  /** All rulers share one store. A random choice gets a retry past a ruler in a lost zone. */
  private Optional<RulerApi> anyOf(List<Pod> rulers) {
    if (rulers.isEmpty()) {
      return Optional.empty();
    }
    Pod pod = rulers.get(ThreadLocalRandom.current().nextInt(rulers.size()));
    Instant end = context.clock().instant().plus(LONGEST_PASS);
    BooleanSupplier mayCall =
        () -> context.leadership().isLeader() && context.clock().instant().isBefore(end);
    return PodEndpoint.httpPort(pod)
        .map(port -> new RulerApi(loki, PodAddress.of(pod), port, mayCall));
  }

  /** Writes nothing until every stack has had its say on the rule's present generation. */
  private void writeStatus(RuleResource.Id id) {
    RuleResource rule = rules.get(id).orElse(null);
    if (rule == null) {
      return;
    }
    SortedMap<String, Outcome> byStack = new TreeMap<>();
    for (Key key : context.stacks().keys().toList()) {
      StackRules stack = stacks.get(key);
      if (stack == null || rules.namespaceLabels(rule).isEmpty()) {
        statuses.addAfter(id, Duration.ofSeconds(1));
        return;
      }
      if (stack.selects(rule)) {
        Outcome outcome = stack.outcomes.get(id);
        if (outcome == null || !outcome.generation().equals(rule.generation())) {
          statuses.addAfter(id, Duration.ofSeconds(1));
          return;
        }
        byStack.put(key.toString(), outcome);
      }
    }
    ObjectNode live = context.rest().bounded().get(id.kind(), id.key()).orElse(null);
    if (live == null || !Generation.of(live).equals(rule.generation())) {
      return;
    }
    RuleStatus before = Json.as(live.withObjectProperty("status"), RuleStatus.class);
    RuleStatus status =
        RuleStatuses.of(byStack, rule.generation().number(), before, context.clock().instant());
    if (!status.equals(before)) {
      ObjectNode patch = Json.object().set("status", Json.tree(status));
      patch.putObject("metadata").set("resourceVersion", live.at("/metadata/resourceVersion"));
      Rest leader = context.leaderRest().bounded();
      Rest.unless(404, () -> leader.patch(id.kind().path(id.key()) + "/status", patch));
    }
  }

  private synchronized void count() {
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    stacks.forEach(
        (key, stack) -> {
          if (stack.outcomes.isEmpty() || !context.leadership().isLeader()) {
            return;
          }
          for (State state : State.values()) {
            rows.add(
                MultiGauge.Row.of(
                    Tags.of(
                        "namespace", key.namespace(), "stack", key.name(), "state", state.label()),
                    stack.outcomes.values().stream()
                        .filter(each -> each.state() == state)
                        .count()));
          }
        });
    gauge.register(rows, /* overwrite= */ true);
  }
}
