package io.zonestack.guard.ledger;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.zonestack.guard.model.Allow;
import io.zonestack.guard.model.Decision;
import io.zonestack.guard.model.DisruptionPolicy;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.GroupReport;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.policy.GroupState;
import io.zonestack.guard.policy.Rollouts;
import io.zonestack.kube.Events;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Publishes each group's state as the leader's metrics, and raises Events for long holds and bad
 * settings.
 */
public final class GroupMonitor implements Controller {
  private static final Duration DELAY = Duration.ofSeconds(1);

  /** How long a hold lasts before it raises an Event. A healthy rollout's holds are shorter. */
  private static final Duration LASTING = Duration.ofMinutes(1);

  private record Waiting(List<String> messages, Instant since) {}

  private record Series(String name, Tags tags) {}

  private final OperatorContext context;
  private final GroupCache groups;
  private final GroupReporter reporter;
  private final WorkQueue<GroupId> queue;
  private final Map<GroupId, Map<Series, Integer>> shown = new ConcurrentHashMap<>();
  private final Map<GroupId, Waiting> holds = new ConcurrentHashMap<>();

  public GroupMonitor(OperatorContext context, GroupCache groups, GroupReporter reporter) {
    this.context = context;
    this.groups = groups;
    this.reporter = reporter;
    this.queue = context.leaderQueue("group-monitor", 1, groups.caches(), this::observe);
  }

  /** Counts one answer of a guard. */
  public static void count(OperatorContext context, String action, Decision decision) {
    String result = decision instanceof Allow ? "allowed" : "held";
    Tags tags = Tags.of("action", action, "result", result);
    context.metrics().counter("zonestack.guard.decisions", tags).increment();
  }

  @Override
  public void start() {
    groups.onChange(id -> queue.addAfter(id, DELAY));
  }

  @Override
  public void lead() {
    groups.all().forEach(queue::add);
  }

  @Override
  public synchronized void follow() {
    List.copyOf(shown.keySet()).forEach(id -> show(id, Map.of()));
  }

  private void observe(GroupId id) {
    GroupState state = groups.state(id).orElse(null);
    GroupReport report = reporter.report(id).orElse(null);
    if (state == null || report == null) {
      holds.remove(id);
      show(id, Map.of());
      return;
    }
    // An Event about the whole group goes to its first set.
    Events.Subject subject = GroupCache.subject(state.group().sets().get(0));
    warnOfSettings(state.group(), subject);
    reportLongHolds(report, subject, state.now());
    show(id, values(report));
  }

  private void reportLongHolds(GroupReport report, Events.Subject subject, Instant now) {
    GroupId id = report.id();
    var messages = new ArrayList<String>();
    holds(report)
        .forEach((what, hold) -> messages.add("The " + what + " waits: " + hold.message()));
    Waiting waiting = holds.get(id);
    if (waiting == null || !waiting.messages().equals(messages)) {
      waiting = new Waiting(messages, now);
      holds.put(id, waiting);
    }
    Duration left = Duration.between(now, waiting.since().plus(LASTING));
    if (left.isNegative()) {
      messages.forEach(message -> context.events().normal(subject, "Held", message));
    } else if (!messages.isEmpty()) {
      queue.addAfter(id, left.plus(DELAY));
    }
  }

  private void warnOfSettings(Group group, Events.Subject first) {
    Events events = context.events();
    for (GuardedSet set : group.sets()) {
      DisruptionPolicy policy = set.policy();
      Events.Subject subject = GroupCache.subject(set);
      policy.notices().forEach(notice -> events.warning(subject, "SettingIgnored", notice));
      Stream.of(policy.badEndpoint(), policy.badTime())
          .filter(Objects::nonNull)
          .forEach(
              bad -> events.warning(subject, "BadSetting", bad + ", so downscales are refused"));
      if (set.ordinals().replicas() == 0
          && group.pods().stream().anyMatch(pod -> pod.serving() && group.wants(pod.id()))) {
        events.warning(
            subject,
            "ZoneScaledToZero",
            "this set has no replicas while other zones of "
                + group.id()
                + " run; it counts as whole, so one more zone may be taken down");
      }
      group.zoneBudgets().stream()
          .filter(budget -> budget.byPartition() && budget.selects(set))
          .forEach(
              budget ->
                  events.warning(
                      subject,
                      "SettingIgnored",
                      "ZoneAwarePodDisruptionBudget "
                          + budget.name()
                          + " counts by partition, so it is not read; evictions keep to one zone and to rollout-max-unavailable"));
      if (policy.leader() != null && group.set(policy.leader()).isEmpty()) {
        events.warning(
            subject, "SettingIgnored", "the set that this one follows is not in " + group.id());
      }
    }
    Consumer<String> held = why -> events.warning(first, "RolloutsHeld", why);
    Rollouts.notOnDelete(group).map(Hold::message).ifPresent(held);
    groups.stored(group.id()).map(StoredLedger::damage).ifPresent(held);
  }

  private static Map<Series, Integer> values(GroupReport report) {
    Tags group = Tags.of("namespace", report.id().namespace(), "group", report.id().label());
    var values = new HashMap<Series, Integer>();
    long down = report.zones().stream().filter(zone -> !zone.down().isEmpty()).count();
    values.put(new Series("zonestack.group.zones.down", group), (int) down);
    values.put(new Series("zonestack.group.pods.outdated", group), report.outdated());
    for (var held : holds(report).entrySet()) {
      Tags tags = group.and("action", held.getKey(), "reason", held.getValue().reason().word());
      values.put(new Series("zonestack.group.held", tags), 1);
    }
    return values;
  }

  /** The group's holds by action, the rollout's first. */
  private static Map<String, Hold> holds(GroupReport report) {
    var holds = new LinkedHashMap<String, Hold>();
    Optional.ofNullable(report.rolloutHold()).ifPresent(hold -> holds.put("rollout", hold));
    Optional.ofNullable(report.downscaleHold()).ifPresent(hold -> holds.put("downscale", hold));
    return holds;
  }

  /** Replaces a group's gauges. Only the leader has any. */
  private synchronized void show(GroupId id, Map<Series, Integer> values) {
    Map<Series, Integer> now = context.leadership().isLeader() ? values : Map.of();
    Map<Series, Integer> before = now.isEmpty() ? shown.remove(id) : shown.put(id, now);
    for (Series series : now.keySet()) {
      if (before == null || !before.containsKey(series)) {
        Gauge.builder(series.name(), () -> shown.getOrDefault(id, Map.of()).getOrDefault(series, 0))
            .tags(series.tags())
            .register(context.metrics());
      }
    }
    Stream.ofNullable(before)
        .flatMap(old -> old.keySet().stream())
        .filter(series -> !now.containsKey(series))
        .flatMap(
            series -> context.metrics().find(series.name()).tags(series.tags()).gauges().stream())
        .forEach(context.metrics()::remove);
  }
}
