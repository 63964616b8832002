package io.zonestack.stack;

import io.zonestack.drift.ObjectChange;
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
 * What the controller remembers of one stack between reconciles. It saves reads and repeats; a
 * restart that loses it causes no write.
 */
final class ReconcileCache {
  /** How long the server's refusal of an unchanged request is believed. */
  private static final Duration REFUSAL = Duration.ofSeconds(30);

  /** An object that needed no more writes, as it then was. */
  record Settled(
      String fingerprint,
      @Nullable ResourceFingerprint stamp,
      List<String> refusals,
      Instant until) {}

  /** The inputs as the last reconcile read them. */
  record Polled(ReferencedSecrets.Names names, ReferencedSecrets inputs) {}

  private final String uid;
  private final Map<Ref, Settled> settled = new HashMap<>();
  private final List<ObjectChange> unreported = new ArrayList<>();
  private final Map<Ref, ObjectChange> attempted = new HashMap<>();
  private int failures;
  private volatile @Nullable Polled polled;

  ReconcileCache(String uid) {
    this.uid = uid;
  }

  boolean isOf(Stack stack) {
    return uid.equals(stack.uid());
  }

  /** The refusals that stand for an object, or empty if it has to be looked at again. */
  Optional<List<String>> recall(
      Ref ref, String fingerprint, @Nullable ResourceFingerprint cached, Instant now) {
    return Optional.ofNullable(settled.get(ref))
        .filter(
            known ->
                known.fingerprint().equals(fingerprint)
                    && Objects.equals(known.stamp(), cached)
                    && now.isBefore(known.until()))
        .map(Settled::refusals);
  }

  void settle(
      Ref ref,
      String fingerprint,
      @Nullable ResourceFingerprint stamp,
      List<String> refusals,
      Instant now) {
    settled.put(
        ref,
        new Settled(
            fingerprint, stamp, refusals, refusals.isEmpty() ? Instant.MAX : now.plus(REFUSAL)));
  }

  void forget(Ref ref) {
    settled.remove(ref);
  }

  void retain(Set<Ref> refs) {
    settled.keySet().retainAll(refs);
  }

  /** Whether the caches show every workload as it was last read or written. */
  boolean isCaughtUp(ObservedState inventory) {
    return settled.entrySet().stream()
        .filter(entry -> entry.getKey().isWorkload())
        .allMatch(
            entry ->
                Objects.equals(entry.getValue().stamp(), inventory.objects().get(entry.getKey())));
  }

  /** The changes that status does not show yet. */
  List<ObjectChange> unreported() {
    return unreported;
  }

  /** The writes whose answers were lost, which may have landed all the same. */
  Map<Ref, ObjectChange> attempted() {
    return attempted;
  }

  /** Counts a failed pass, and returns how many have failed in a row. */
  int failedAgain() {
    return ++failures;
  }

  void succeeded() {
    failures = 0;
  }

  Optional<Polled> polled() {
    return Optional.ofNullable(polled);
  }

  void polled(ReferencedSecrets.Names names, ReferencedSecrets inputs) {
    polled = new Polled(names, inputs);
  }
}
