package io.zonestack.stack.apply;

import io.zonestack.api.ZoneStackStatus;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What earlier reconciles of one stack compared and wrote. It saves reading objects that have not
 * changed, and holds each change until the status shows it.
 */
public final class ApplyHistory {
  /** How long a request that the API server refused is not sent again. */
  private static final Duration REFUSAL_LIFETIME = Duration.ofSeconds(30);

  /** An object that needs no write while its desired and its live version stay as they are here. */
  private record Settled(
      String desired, @Nullable ResourceFingerprint live, List<String> refusals, Instant until) {}

  private final Map<ResourceRef, Settled> settled = new HashMap<>();
  private final Map<ResourceRef, ObjectChange> unanswered = new HashMap<>();
  private final List<ObjectChange> unreported = new ArrayList<>();
  private List<ObjectChange> reported = List.of();
  private @Nullable ZoneStackStatus reportedIn;

  /** The refusals that still stand for an object, or empty if it must be compared again. */
  Optional<List<String>> recall(
      ResourceRef ref, String desired, @Nullable ResourceFingerprint live, Instant now) {
    return Optional.ofNullable(settled.get(ref))
        .filter(known -> known.desired().equals(desired) && Objects.equals(known.live(), live))
        .filter(known -> now.isBefore(known.until()))
        .map(Settled::refusals);
  }

  void settle(
      ResourceRef ref,
      String desired,
      @Nullable ResourceFingerprint live,
      List<String> refusals,
      Instant now) {
    Instant until = refusals.isEmpty() ? Instant.MAX : now.plus(REFUSAL_LIFETIME);
    settled.put(ref, new Settled(desired, live, refusals, until));
  }

  void forget(ResourceRef ref) {
    settled.remove(ref);
  }

  void retain(Set<ResourceRef> refs) {
    settled.keySet().retainAll(refs);
  }

  /** The writes whose answers were lost. They may have succeeded all the same. */
  Map<ResourceRef, ObjectChange> unanswered() {
    return unanswered;
  }

  void addUnreported(ObjectChange change) {
    unreported.add(change);
  }

  /** Whether the caches show every workload as it was last read or written. */
  public boolean isCaughtUp(ObservedState observed) {
    return settled.entrySet().stream()
        .filter(entry -> entry.getKey().isWorkload())
        .allMatch(
            entry ->
                Objects.equals(entry.getValue().live(), observed.objects().get(entry.getKey())));
  }

  /** The changes that the stored status is not known to show. */
  public List<ObjectChange> unreported() {
    return List.copyOf(unreported);
  }

  /** Notes that a status which is about to be written shows these changes. */
  public void reportedIn(ZoneStackStatus status, List<ObjectChange> changes) {
    reportedIn = status;
    reported = changes;
  }

  /** Drops those changes if that write succeeded. Otherwise the next status shows them. */
  public void dropReported(ZoneStackStatus stored) {
    if (reportedIn != null && Objects.equals(reportedIn.components(), stored.components())) {
      unreported.removeAll(reported);
    }
    reported = List.of();
  }
}
