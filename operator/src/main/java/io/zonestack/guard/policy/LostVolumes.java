package io.zonestack.guard.policy;

import io.zonestack.guard.model.Group;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Loss;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PodSnapshot;
import io.zonestack.loki.Ring;
import io.zonestack.topology.PodName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides what follows the loss of an ingester's volume. Queries skip the slowest zone, which is
 * sound only while each line has two copies. So the other ingesters flush, and nothing is disrupted
 * until that is queryable. The lost ingester's ring entry stays meanwhile if it can: while it is
 * unhealthy, every query hears all other zones.
 */
public final class LostVolumes {
  private LostVolumes() {}

  /** Records the claims that have gone or changed, and drops a loss whose ingester has returned. */
  static Ledger notice(Group group, Ledger ledger, Instant now) {
    var claims = new HashMap<>(ledger.claims());
    var ran = new HashMap<>(ledger.ran());
    var losses = new ArrayList<>(ledger.losses());
    losses.removeIf(loss -> hasItsClaim(group, loss) && isServing(group, loss.pod()));
    new TreeMap<>(ledger.claims())
        .forEach(
            (pod, uid) -> {
              if (!uid.equals(group.claims().get(pod))) {
                claims.remove(pod);
                // Its write-ahead log is gone, so there is nothing left to prepare or to wait for.
                ran.put(pod, false);
                if (losses.stream().noneMatch(loss -> loss.isOf(pod, uid))) {
                  losses.add(
                      new Loss(pod, ledger.zones().getOrDefault(pod, pod), uid, now, null, false));
                }
              }
            });
    losses.replaceAll(
        loss ->
            hasSurvivorDown(group, claims, losses, ledger.zones(), loss)
                ? loss.postponed(now)
                : loss);
    return new Ledger(
        ledger.reservations(),
        ledger.zones(),
        ran,
        ledger.unrecorded(),
        ledger.downscaleHold(),
        claims,
        losses,
        ledger.syncedAt());
  }

  /** An ingester that is down flushes nothing by itself, so its time does not count. */
  private static boolean hasSurvivorDown(
      Group group,
      Map<String, String> claims,
      List<Loss> losses,
      Map<String, String> zones,
      Loss loss) {
    return claims.keySet().stream()
        .filter(
            pod ->
                PodName.parse(pod).filter(group::wants).isPresent()
                    && !loss.zone().equals(zones.getOrDefault(pod, pod)))
        .filter(pod -> losses.stream().noneMatch(other -> other.isOf(pod, claims.get(pod))))
        .anyMatch(pod -> !isServing(group, pod));
  }

  /** Adds the losses that {@code recover} announces. One that is on record keeps its progress. */
  public static Ledger declare(Ledger ledger, List<Loss> declared) {
    var losses = new ArrayList<>(ledger.losses());
    for (Loss loss : declared) {
      Loss known =
          losses.stream()
              .filter(
                  old -> old.isOf(loss.pod(), loss.claim().isEmpty() ? old.claim() : loss.claim()))
              .findFirst()
              .orElse(loss);
      losses.remove(known);
      losses.add(
          new Loss(
              known.pod(),
              known.zone(),
              known.claim(),
              known.since(),
              known.flushed(),
              loss.hurried()));
    }
    return ledger.withLosses(losses);
  }

  /** The losses whose lines a query may still miss. */
  static List<Loss> open(GroupState state) {
    return state.ledger().losses().stream()
        .filter(loss -> state.now().isBefore(loss.wholeAt(state.group().flushTimes())))
        .toList();
  }

  /** Holds every voluntary disruption while a loss is open. */
  static Optional<Hold> hold(GroupState state) {
    List<Loss> open = open(state);
    String next =
        toFlush(state).isEmpty()
            ? "nothing is disrupted before the other ingesters' flush can be queried"
            : "nothing is disrupted before the other ingesters have flushed and that can be queried";
    return open.stream()
        .map(loss -> loss.wholeAt(state.group().flushTimes()))
        .max(Comparator.naturalOrder())
        .map(
            end ->
                new Hold(
                    Hold.Reason.ZONE_RECOVERING,
                    "the volume of " + names(open) + " is lost, so some lines have a single copy",
                    next,
                    end));
  }

  static String names(List<Loss> losses) {
    return Hold.some(losses.stream().map(Loss::pod).distinct().sorted().toList());
  }

  /** The open losses for which the other ingesters have yet to flush. */
  public static List<Loss> toFlush(GroupState state) {
    return open(state).stream().filter(loss -> loss.flushed() == null).toList();
  }

  /**
   * The ingesters that may hold the last copy of a line. Each must flush, even if it is down now.
   */
  public static List<OrdinalState> survivors(GroupState state) {
    List<Loss> unflushed = toFlush(state);
    return state.ordinals().stream()
        .filter(own -> own.wanted() && state.ledger().ran().getOrDefault(own.name(), false))
        .filter(
            own ->
                state.ledger().losses().stream()
                    .noneMatch(
                        loss -> loss.isOf(own.name(), state.group().claims().get(own.name()))))
        .filter(own -> unflushed.stream().anyMatch(loss -> !loss.zone().equals(own.zone())))
        .toList();
  }

  /** Records that every survivor has emptied its queue after a flush that followed these losses. */
  public static Ledger flushed(Ledger ledger, List<Loss> done, Instant now) {
    return ledger.withLosses(
        ledger.losses().stream()
            .map(
                loss ->
                    done.stream().anyMatch(each -> each.isOf(loss.pod(), loss.claim()))
                        ? loss.flushedAt(now)
                        : loss)
            .toList());
  }

  /** The ring entries that no volume, no process and no query needs any more. */
  public static List<String> toForget(GroupState state, Ring ring) {
    List<Loss> open = open(state);
    return state.ledger().losses().stream()
        .filter(loss -> (loss.hurried() || open.isEmpty()) && !hasItsClaim(state.group(), loss))
        .map(Loss::pod)
        .filter(pod -> !hasSuccessor(state, pod))
        .filter(pod -> state.group().pod(pod).map(PodSnapshot::node).isEmpty())
        .filter(pod -> ring.entry(pod).filter(entry -> !entry.isActive()).isPresent())
        .distinct()
        .toList();
  }

  /** The losses that are over: the lines are whole, and the ring entry is gone or taken over. */
  public static List<Loss> finished(GroupState state, @Nullable Ring ring) {
    List<Loss> open = open(state);
    return state.ledger().losses().stream()
        .filter(loss -> !open.contains(loss))
        // Keep the loss until `recover` has deleted the old claim, unless the ordinal is gone.
        .filter(
            loss ->
                !hasItsClaim(state.group(), loss)
                    || PodName.parse(loss.pod()).flatMap(state::ordinal).isEmpty())
        .filter(
            loss ->
                (hasSuccessor(state, loss.pod()) && !hasItsClaim(state.group(), loss))
                    || (ring != null && ring.entry(loss.pod()).isEmpty()))
        .toList();
  }

  static boolean hasItsClaim(Group group, Loss loss) {
    return loss.claim().equals(group.claims().get(loss.pod()));
  }

  /** Whether an ingester of this name has run on a new volume, and so owns the ring entry now. */
  private static boolean hasSuccessor(GroupState state, String pod) {
    return state.ledger().claims().containsKey(pod);
  }

  private static boolean isServing(Group group, String pod) {
    return group.pod(pod).filter(PodSnapshot::serving).isPresent()
        && group.faults().stream().noneMatch(fault -> fault.name().equals(pod));
  }
}
