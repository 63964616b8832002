package io.zonestack.guard.model;

import io.zonestack.kube.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * What a downscale must know beyond the group's present state.
 *
 * @param downscales the zone tracker's times, by its key
 * @param usedVolumes the pods whose ordinal has a bound volume claim older than the pod
 */
public record History(Map<String, Instant> downscales, Set<String> usedVolumes) {
  public static final History NONE = new History(Map.of(), Set.of());

  /** The zone tracker's key: the set's name, and the zone too where one set spans several. */
  static String key(GuardedSet set, String zone) {
    return set.settings().pinned()
        ? set.name()
        : set.name() + "." + zone.replaceAll("[^-._a-zA-Z0-9]", "_");
  }

  /** The zone tracker's keys for every zone that the group has or has had. */
  public static Set<String> keys(GroupState state) {
    var zones = new HashSet<>(state.zones().keySet());
    zones.addAll(state.ledger().zones().values());
    var keys = new HashSet<String>();
    for (GuardedSet set : state.group().sets()) {
      keys.add(set.name());
      (set.zoned() ? zones : state.ledger().ran().keySet())
          .forEach(zone -> keys.add(key(set, zone)));
    }
    return keys;
  }

  /** Whether the ordinal may own a write-ahead log or a ring entry. */
  boolean mayHaveRun(OrdinalState seat, Ledger ledger) {
    return (seat.pod() != null && seat.pod().started())
        || ledger.ran().getOrDefault(seat.name(), usedVolumes.contains(seat.name()));
  }

  /** Holds a downscale in {@code zone} of {@code own} until other zones' minimum times are over. */
  Optional<Hold> tooSoon(GroupState state, GuardedSet own, String zone) {
    Hold longest = null;
    Instant latest = state.now();
    for (GuardedSet set : state.group().sets()) {
      Duration wait = set.settings().minTime();
      if (own.settings().leader() != null && own.settings().minTime().compareTo(wait) > 0) {
        wait = own.settings().minTime();
      }
      for (var stamp : stamps(set, state.ledger()).entrySet()) {
        Instant end = stamp.getValue().plus(wait);
        if (!wait.isZero() && end.isAfter(latest) && !stamp.getKey().equals(key(own, zone))) {
          latest = end;
          longest = hold(zoneOf(stamp.getKey(), set, state), stamp.getValue(), wait);
        }
      }
    }
    return Optional.ofNullable(longest);
  }

  private Map<String, Instant> stamps(GuardedSet set, Ledger ledger) {
    var stamps = new TreeMap<String, Instant>();
    BiConsumer<String, Instant> add =
        (key, time) -> {
          if (key.equals(set.name())
              || (!set.settings().pinned() && key.startsWith(set.name() + "."))) {
            stamps.merge(key, time, (a, b) -> a.isAfter(b) ? a : b);
          }
        };
    downscales.forEach(add);
    ledger.unrecorded().forEach(add);
    if (set.settings().lastDownscale() != null) {
      add.accept(set.name(), set.settings().lastDownscale());
    }
    return stamps;
  }

  private static String zoneOf(String key, GuardedSet set, GroupState state) {
    if (!key.equals(set.name())) {
      return key.substring(set.name().length() + 1);
    }
    return state.seatsOf(set).stream()
        .findFirst()
        .map(OrdinalState::zone)
        .filter(zone -> set.settings().pinned() && !zone.equals(key))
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
