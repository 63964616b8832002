package io.zonestack.guard.policy;

import io.zonestack.api.Keys;
import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.GuardedSet;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * What a downscale must know of the past.
 *
 * @param downscales the time of each zone's last downscale, by the zone tracker's key
 * @param usedVolumes the names of pods whose bound PersistentVolumeClaim is older than the pod,
 *     which means that an earlier pod may have written to it
 */
public record DownscaleHistory(Map<String, Instant> downscales, Set<String> usedVolumes) {
  public static final DownscaleHistory NONE = new DownscaleHistory(Map.of(), Set.of());

  /** The zone tracker's key: the set's name, and the zone too where one set spans several. */
  static String key(GuardedSet set, String zone) {
    return set.policy().pinned()
        ? set.name()
        : set.name() + "." + zone.replaceAll("[^-._a-zA-Z0-9]", "_");
  }

  /** Selects the zone tracker's keys for every zone that the group has or has had. */
  public static Predicate<String> keys(GroupState state) {
    Group group = state.group();
    return key ->
        group.sets().stream().anyMatch(set -> isOf(set, key)) || isOfRetiredSet(group, key);
  }

  private static boolean isOf(GuardedSet set, String key) {
    return key.equals(set.name()) || (!set.policy().pinned() && key.startsWith(set.name() + "."));
  }

  /** Whether the key is that of a stack's ingester set that has been deleted. */
  private static boolean isOfRetiredSet(Group group, String key) {
    String spread = group.id().name() + "-" + Keys.INGESTER;
    return group.id().isStack()
        && (key.startsWith(spread + ".")
            ? group.set(spread).isEmpty()
            : key.startsWith(spread + "-")
                && !key.substring(spread.length() + 1).contains("-" + Keys.INGESTER)
                && group.set(key).isEmpty());
  }

  /** The ordinals for which the ledger does not say whether they have ever run. */
  public static List<OrdinalState> ofUnknownPast(GroupState state, GuardedSet set) {
    return state.ordinalsOf(set).stream()
        .filter(ordinal -> ordinal.wanted() && !state.ledger().ran().containsKey(ordinal.name()))
        .toList();
  }

  /** Whether the ordinal may own a write-ahead log or a ring entry. */
  boolean mayHaveRun(OrdinalState ordinal, Ledger ledger) {
    return (ordinal.pod() != null && ordinal.pod().started())
        || ledger.ran().getOrDefault(ordinal.name(), usedVolumes.contains(ordinal.name()));
  }

  /**
   * Holds a downscale of {@code own} in {@code zone} while another zone's last downscale is too
   * recent. Each set's minimum time counts from its own downscale; a set that follows a leader also
   * waits at least its own. If several waits apply, the one that ends last is named.
   */
  Optional<Hold> tooSoon(GroupState state, GuardedSet own, String zone) {
    Hold longest = null;
    Instant latest = state.now();
    for (GuardedSet set : state.group().sets()) {
      Duration wait = set.policy().minTime();
      if (own.policy().leader() != null && own.policy().minTime().compareTo(wait) > 0) {
        wait = own.policy().minTime();
      }
      for (var stamp : lastDownscales(set, state.ledger()).entrySet()) {
        Instant end = stamp.getValue().plus(wait);
        if (!wait.isZero() && end.isAfter(latest) && !stamp.getKey().equals(key(own, zone))) {
          latest = end;
          longest = hold(zoneOf(stamp.getKey(), set, state), stamp.getValue(), wait);
        }
      }
    }
    // A retired set has no settings any more, so the stack's present wait applies.
    for (var stamp : new TreeMap<>(downscales).entrySet()) {
      Duration wait = own.policy().minTime();
      if (!wait.isZero()
          && isOfRetiredSet(state.group(), stamp.getKey())
          && stamp.getValue().plus(wait).isAfter(latest)) {
        latest = stamp.getValue().plus(wait);
        longest = hold("of " + stamp.getKey(), stamp.getValue(), wait);
      }
    }
    return Optional.ofNullable(longest);
  }

  /** A set's last downscale by key: the latest in the tracker, the ledger or its annotation. */
  private Map<String, Instant> lastDownscales(GuardedSet set, Ledger ledger) {
    var stamps = new TreeMap<String, Instant>();
    BiConsumer<String, Instant> add =
        (key, time) -> {
          if (isOf(set, key)) {
            stamps.merge(key, time, (a, b) -> a.isAfter(b) ? a : b);
          }
        };
    downscales.forEach(add);
    ledger.unrecorded().forEach(add);
    if (set.policy().lastDownscale() != null) {
      add.accept(set.name(), set.policy().lastDownscale());
    }
    return stamps;
  }

  /** Names the zone of a tracker key, for a message. */
  private static String zoneOf(String key, GuardedSet set, GroupState state) {
    if (!key.equals(set.name())) {
      return key.substring(set.name().length() + 1);
    }
    return state.ordinalsOf(set).stream()
        .findFirst()
        .map(OrdinalState::zone)
        .filter(zone -> set.policy().pinned() && !zone.equals(key))
        .map(zone -> zone + " (" + key + ")")
        .orElse(key);
  }

  private static Hold hold(String zone, Instant last, Duration wait) {
    return new Hold(
        Hold.Reason.TOO_SOON,
        "zone " + zone + " was scaled down at " + last.truncatedTo(ChronoUnit.SECONDS),
        "other zones wait " + Durations.format(wait) + " after that",
        last.plus(wait));
  }
}
