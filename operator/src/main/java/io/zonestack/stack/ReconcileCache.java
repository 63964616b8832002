package io.zonestack.stack;

import io.zonestack.kube.Rest;
import io.zonestack.stack.apply.ApplyHistory;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import io.zonestack.stack.secrets.StackSecrets;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of one stack between reconciles, to save reads and planning. Losing it in a
 * restart causes no write.
 */
final class ReconcileCache {
  private record LastRead(
      long generation, ReferencedSecrets.Names names, ReferencedSecrets secrets) {}

  private final String uid;
  private final ApplyHistory history = new ApplyHistory();
  private final StoreWatch store;
  private int failures;
  private long prunedGeneration = -1;
  private volatile Map<ResourceRef, String> ownedVersions = Map.of();
  private volatile @Nullable LastRead lastRead;

  ReconcileCache(String uid, StoreWatch store) {
    this.store = store;
    this.uid = uid;
  }

  boolean isOf(StackDocument stack) {
    return uid.equals(stack.uid());
  }

  ApplyHistory history() {
    return history;
  }

  StoreWatch store() {
    return store;
  }

  /** Empty until {@link #readSecrets} has named the Secret whose values a quote must not have. */
  Optional<LokiErrors> errors(Rest rest) {
    return Optional.ofNullable(lastRead).map(last -> new LokiErrors(rest, last.names().secret()));
  }

  /** Reads the Secret and the CA. Their names take a plan, so they are kept for a generation. */
  ReferencedSecrets readSecrets(StackDocument stack, StackSecrets.Reader reader, Instant now)
      throws StackRefusedException {
    LastRead last = lastRead;
    ReferencedSecrets.Names names =
        last != null && last.generation() == stack.generation()
            ? last.names()
            : StackPlanner.validate(stack.tree(), now);
    ReferencedSecrets secrets = ReferencedSecrets.read(reader, names);
    lastRead = new LastRead(stack.generation(), names, secrets);
    return secrets;
  }

  /** Reads them again, and says whether they have changed since {@link #readSecrets}. */
  boolean haveSecretsChanged(StackSecrets.Reader reader, String namespace) {
    LastRead last = lastRead;
    return (last != null && !ReferencedSecrets.read(reader, last.names()).equals(last.secrets()))
        || ownedVersions.entrySet().stream()
            .anyMatch(
                seen ->
                    !StackSecrets.versionOf(
                            reader.get(seen.getKey().kind(), seen.getKey().in(namespace)))
                        .equals(seen.getValue()));
  }

  /** Has {@link #haveSecretsChanged} also look at the stack's own Secrets, and their sources. */
  void poll(StackSecrets owned) {
    ownedVersions = owned.versions();
  }

  /** Whether this spec has left no Secret behind. They cannot be listed, so looking costs reads. */
  boolean isPruned(StackDocument stack) {
    return prunedGeneration == stack.generation();
  }

  void markPruned(StackDocument stack) {
    prunedGeneration = stack.generation();
  }

  /** Counts a failed reconcile, and returns how many have failed in a row. */
  int countFailure() {
    return ++failures;
  }

  void resetFailures() {
    failures = 0;
  }
}
