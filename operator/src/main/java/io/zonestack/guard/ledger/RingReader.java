package io.zonestack.guard.ledger;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GroupId;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.guard.policy.Faults;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.loki.Ring;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads each stack's ring from its ingesters, and remembers the last reading. */
public final class RingReader {
  private static final Duration LIMIT = Duration.ofSeconds(2);
  private static final int MOST_ASKED = 3;

  /** How long a ring that took the whole limit to fail is not asked again. */
  private static final Duration PAUSE = Duration.ofSeconds(30);

  /** How long the last ring stands while none can be read, so that one timeout hides no fault. */
  private static final Duration REMEMBER_FOR = Duration.ofMinutes(1);

  /** A stack's ring, or why it cannot be read. */
  public record Reading(@Nullable Ring ring, String problem) {}

  private final LokiClient loki;
  private final InstantSource clock;
  private final Consumer<GroupId> changed;
  private final Map<GroupId, Optional<Reading>> latest = new ConcurrentHashMap<>();
  private final Map<GroupId, Instant> readAt = new ConcurrentHashMap<>();
  private final Map<GroupId, Instant> pausedUntil = new ConcurrentHashMap<>();

  RingReader(LokiClient loki, InstantSource clock, Consumer<GroupId> changed) {
    this.loki = loki;
    this.clock = clock;
    this.changed = changed;
  }

  /** Whether this replica has tried to read the stack's ring. */
  public boolean hasTried(GroupId id) {
    return latest.containsKey(id);
  }

  /** Empty if no ingester was ready to be asked. */
  public Optional<Reading> latest(GroupId id) {
    return latest.getOrDefault(id, Optional.empty());
  }

  /** Asks now. A NetworkPolicy that drops our calls must not slow down every decision. */
  public Optional<Reading> read(Group group) {
    GroupId id = group.id();
    Instant began = clock.instant();
    if (!id.isStack() || began.isBefore(pausedUntil.getOrDefault(id, Instant.MIN))) {
      return latest(id);
    }
    Optional<Reading> reading = ask(group);
    if (reading.map(Reading::ring).isPresent()) {
      readAt.put(id, began);
    } else if (reading.isPresent()
        && latest(id).isPresent()
        && began.isBefore(readAt.getOrDefault(id, Instant.MIN).plus(REMEMBER_FOR))) {
      return latest(id);
    } else if (!clock.instant().isBefore(began.plus(LIMIT))) {
      pausedUntil.put(id, began.plus(PAUSE));
    }
    if (!reading.equals(latest.put(id, reading))) {
      changed.accept(id);
    }
    return reading;
  }

  void forget(GroupId id) {
    latest.remove(id);
    pausedUntil.remove(id);
    readAt.remove(id);
  }

  /** Asks pods of different zones, so that neither a lost zone nor a cut-off one decides. */
  private Optional<Reading> ask(Group group) {
    Set<String> zones = new HashSet<>();
    List<PodAddress> pods =
        group.pods().stream()
            .filter(pod -> pod.serving() && zones.add(requireNonNullElse(pod.zone(), pod.name())))
            .limit(MOST_ASKED)
            .map(PodSnapshot::address)
            .toList();
    PodEndpoint http = group.sets().isEmpty() ? null : group.sets().get(0).policy().prepare();
    if (pods.isEmpty() || http == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new Reading(Faults.sharedRing(group, loki.rings(pods, http.port(), LIMIT)), ""));
    } catch (IOException e) {
      return Optional.of(new Reading(null, String.valueOf(e.getMessage())));
    }
  }
}
