package io.zonestack.guard.policy;

import static io.zonestack.guard.model.DisruptionPolicy.NO_DOWNSCALE;

import io.zonestack.api.Keys;
import io.zonestack.component.FlushTimes;
import io.zonestack.guard.model.DisruptionPolicy;
import io.zonestack.guard.model.GroupId;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.validation.Durations;
import io.zonestack.validation.MaxUnavailable;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a StatefulSet's group and {@link DisruptionPolicy} from its labels and annotations. A
 * stack's sets carry our own keys, and other sets carry those of Grafana's rollout-operator.
 */
public final class DisruptionPolicyReader {
  public static final String GROUP = "rollout-group";

  static final String PREPARE = "grafana.com/prepare-downscale";
  static final String MIN_TIME = "grafana.com/min-time-between-zones-downscale";
  static final String PATH = "grafana.com/prepare-downscale-http-path";
  static final String PORT = "grafana.com/prepare-downscale-http-port";
  static final String LAST_DOWNSCALE = "grafana.com/last-downscale";
  static final String MAX_UNAVAILABLE = "rollout-max-unavailable";
  static final String PAUSED = "grafana.com/rollout-paused";
  static final String LEADER = "grafana.com/rollout-downscale-leader";
  static final String WAIT_FOR_LEADER = "grafana.com/rollout-upscale-only-when-leader-ready";
  static final String FORCE_REPLICAS = "grafana.com/rollout-force-replicas";
  private static final List<String> ANNOTATIONS =
      List.of(
          PATH,
          PORT,
          LAST_DOWNSCALE,
          MAX_UNAVAILABLE,
          PAUSED,
          LEADER,
          WAIT_FOR_LEADER,
          FORCE_REPLICAS);

  private static final List<String> UNREAD =
      List.of(
          "grafana.com/rollout-mirror-replicas-from-resource-name",
          "grafana.com/rollout-mirror-replicas-from-resource-kind",
          "grafana.com/rollout-mirror-replicas-from-resource-api-version",
          "grafana.com/rollout-mirror-replicas-from-resource-write-back",
          "grafana.com/rollout-delayed-downscale",
          "grafana.com/rollout-prepare-delayed-downscale-url");

  private final Map<String, String> labels;
  private final Map<String, String> annotations;
  private final List<String> notices = new ArrayList<>();
  private @Nullable String badEndpoint;
  private @Nullable String badTime;

  /** Use a reader only once, since it collects the problems that it finds. */
  public DisruptionPolicyReader(Map<String, String> labels, Map<String, String> annotations) {
    this.labels = labels;
    this.annotations = annotations;
  }

  /**
   * The group that a set's labels put it in. Any but a stack's is guarded only if its namespace
   * opts in, which the caller checks.
   */
  public static Optional<GroupId> groupOf(
      String namespace, String set, Map<String, String> labels) {
    String stack = labels.get(Keys.INSTANCE);
    if (stack != null
        && Keys.MANAGER.equals(labels.get(Keys.MANAGED_BY))
        && Keys.INGESTER.equals(labels.get(Keys.COMPONENT))) {
      return Optional.of(GroupId.stack(namespace, stack));
    }
    String group = labels.getOrDefault(GROUP, "");
    if (!group.isEmpty()) {
      return Optional.of(new GroupId(namespace, GroupId.Type.ROLLOUT_GROUP, group));
    }
    return isTrue(labels, PREPARE) || isTrue(labels, NO_DOWNSCALE)
        ? Optional.of(new GroupId(namespace, GroupId.Type.LONE_SET, set))
        : Optional.empty();
  }

  /** The settings of a stack's ingester set, whose Loki serves HTTP on {@code port}. */
  public DisruptionPolicy ofIngesters(@Nullable Integer port) {
    return new DisruptionPolicy(
        budget(Keys.MAX_UNAVAILABLE),
        isTrue(annotations, Keys.PAUSED),
        isTrue(annotations, Keys.AWAITS_CANARY),
        isTrue(labels, NO_DOWNSCALE),
        minTime(annotations, Keys.MIN_TIME_BETWEEN_DOWNSCALES),
        lastDownscale(),
        port == null ? null : PodEndpoint.prepareShutdown(port),
        count(Keys.DESIRED_REPLICAS),
        null,
        false,
        Objects.requireNonNullElse(count(Keys.REPLICATION_FACTOR), 1),
        annotations.containsKey(Keys.PINNED_TO),
        Stream.ofNullable(annotations.get(Keys.REPLACED_BY))
            .flatMap(sets -> Stream.of(sets.split(",")))
            .toList(),
        new FlushTimes(
            duration(Keys.UNFLUSHED_FOR, FlushTimes.DEFAULT.unflushedFor()),
            duration(Keys.INDEX_RESYNC, FlushTimes.DEFAULT.resync())),
        port == null ? "no container port is named \"" + Keys.HTTP_PORT_NAME + "\"" : null,
        badTime,
        List.copyOf(notices));
  }

  /** The settings of a set that carries rollout-operator's keys. */
  public DisruptionPolicy ofOthers() {
    UNREAD.stream()
        .filter(annotations::containsKey)
        .forEach(key -> notices.add("zonestack does not read " + key + ", so it has no effect"));
    noticeMisplaced(List.of(GROUP, PREPARE, NO_DOWNSCALE), annotations, labels, "a label");
    noticeMisplaced(ANNOTATIONS, labels, annotations, "an annotation");
    boolean follows = annotations.containsKey(LEADER);
    if (!follows && annotations.containsKey(FORCE_REPLICAS)) {
      notices.add(FORCE_REPLICAS + " has no effect on a set without " + LEADER);
    }
    return new DisruptionPolicy(
        budget(MAX_UNAVAILABLE),
        isTrue(annotations, PAUSED),
        false,
        isTrue(labels, NO_DOWNSCALE),
        minTime(annotations.containsKey(MIN_TIME) ? annotations : labels, MIN_TIME),
        lastDownscale(),
        isTrue(labels, PREPARE) ? endpoint() : null,
        follows ? count(FORCE_REPLICAS) : null,
        annotations.get(LEADER),
        isTrue(annotations, WAIT_FOR_LEADER),
        0,
        true,
        List.of(),
        FlushTimes.DEFAULT,
        badEndpoint,
        badTime,
        List.copyOf(notices));
  }

  private void noticeMisplaced(
      List<String> keys, Map<String, String> wrong, Map<String, String> right, String place) {
    keys.stream()
        .filter(key -> wrong.containsKey(key) && !right.containsKey(key))
        .forEach(
            key ->
                notices.add(
                    key + " has no effect where it is; make it " + place + " of the StatefulSet"));
  }

  private static boolean isTrue(Map<String, String> keys, String key) {
    return "true".equals(keys.get(key));
  }

  private MaxUnavailable budget(String key) {
    String text = annotations.getOrDefault(key, "1");
    Optional<MaxUnavailable> budget = MaxUnavailable.parse(text);
    if (budget.isEmpty()) {
      notices.add(wrong(key, text, "a positive count or percentage") + ", so 1 is used");
    }
    return budget.orElse(MaxUnavailable.ONE);
  }

  private @Nullable Integer count(String key) {
    String text = annotations.get(key);
    if (text == null) {
      return null;
    }
    if (text.matches("[0-9]{1,9}")) {
      return Integer.valueOf(text);
    }
    notices.add(wrong(key, text, "a count") + ", so it has no effect");
    return null;
  }

  private Duration minTime(Map<String, String> keys, String key) {
    String text = keys.getOrDefault(key, "0");
    Optional<Duration> time = Durations.parse(text);
    if (time.isEmpty()) {
      badTime = wrong(key, text, "a duration such as 12h or 1h30m");
    }
    return time.orElse(Duration.ZERO);
  }

  private Duration duration(String key, Duration byDefault) {
    return Durations.parse(annotations.getOrDefault(key, "")).orElse(byDefault);
  }

  private @Nullable Instant lastDownscale() {
    String text = annotations.get(LAST_DOWNSCALE);
    try {
      return text == null ? null : OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeException e) {
      badTime = wrong(LAST_DOWNSCALE, String.valueOf(text), "a time such as 2023-12-14T23:37:41Z");
      return null;
    }
  }

  private @Nullable PodEndpoint endpoint() {
    String port = annotations.getOrDefault(PORT, "");
    String path = annotations.getOrDefault(PATH, "");
    String relative = path.startsWith("/") ? path.substring(1) : path;
    if (!PodEndpoint.isPort(port)) {
      badEndpoint = wrong(PORT, port, "a port from 1 to 65535");
    } else if (!PodEndpoint.isPath(relative)) {
      badEndpoint = wrong(PATH, path, "a URL path such as ingester/prepare_shutdown");
    } else {
      return new PodEndpoint(Integer.parseInt(port), relative);
    }
    return null;
  }

  private static String wrong(String key, String value, String expected) {
    String shown = value.length() > 64 ? value.substring(0, 64) + "..." : value;
    return key + " is \"" + shown.replaceAll("\\p{Cntrl}", "?") + "\", which is not " + expected;
  }
}
