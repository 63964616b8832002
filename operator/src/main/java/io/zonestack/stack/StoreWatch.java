package io.zonestack.stack;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.health.PodReadiness;
import io.zonestack.health.PodZones;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.health.Verdicts;
import io.zonestack.loki.LokiClient;
import io.zonestack.loki.PodAddress;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.loki.StoreCalls;
import io.zonestack.stack.model.ObservedState;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Learns from one stack's pods whether the object store takes their calls. The operator never calls
 * the store itself. The canary is judged by reconciles, and the ingesters are sampled by a poll.
 */
final class StoreWatch {
  private static final Duration LIMIT = Duration.ofSeconds(2);

  /** How long a canary may never answer before its readiness alone has to do. */
  private static final Duration UNTIL_FIRST_ANSWER = Duration.ofSeconds(20);

  /** One ingester's uploads, and the error to show if they fail. */
  private record Sample(StoreCalls uploads, Optional<String> error) {}

  private final LokiClient loki;
  private Map<String, Sample> byPodUid = Map.of();

  private @Nullable Verdict canaryFailure;
  private String failedCanary = "";
  private String answeredCanary = "";
  private Map<String, Instant> silentSince = Map.of();
  private volatile boolean sampled;
  private volatile Optional<String> error = Optional.empty();

  StoreWatch(LokiClient loki) {
    this.loki = loki;
  }

  /** Starts from the error that an earlier leader published, until there is a sample. */
  void inherit(@Nullable String published) {
    if (!sampled) {
      error = Optional.ofNullable(published);
    }
  }

  /** Why the store refuses the ingesters' uploads, if it does. */
  Optional<String> error() {
    return error;
  }

  /** Samples one ready ingester of each zone. Returns whether there is news. */
  boolean sample(List<Pod> pods, LokiErrors errors) {
    Set<Optional<String>> zones = new HashSet<>();
    Map<String, Sample> next = new LinkedHashMap<>();
    for (Pod pod :
        pods.stream().sorted(Comparator.comparing(each -> each.getMetadata().getName())).toList()) {
      if (ObservedState.isIngester(pod)
          && PodReadiness.isLokiServing(pod)
          && zones.add(PodZones.annotated(pod))) {
        Optional<StoreCalls> read = calls(pod).map(all -> all.get("upload"));
        // A new leader keeps the published error for a pod with failed uploads, until one succeeds.
        Sample first =
            !sampled && error.isPresent() && read.filter(calls -> calls.failed() == 0).isEmpty()
                ? new Sample(read.orElse(StoreCalls.NONE), error)
                : new Sample(StoreCalls.NONE, Optional.empty());
        Sample last = byPodUid.getOrDefault(pod.getMetadata().getUid(), first);
        StoreCalls uploads = read.orElse(last.uploads());
        Optional<String> failure =
            uploads.isFailing(last.uploads(), last.error().isPresent())
                ? last.error()
                    .or(
                        () ->
                            Optional.of(
                                "the object store refuses the uploads of "
                                    + pod.getMetadata().getName()
                                    + errors.quote(pod)))
                : Optional.empty();
        next.put(pod.getMetadata().getUid(), new Sample(uploads, failure));
      }
    }
    byPodUid = next;
    Optional<String> before = error;
    error = next.values().stream().flatMap(sample -> sample.error().stream()).findFirst();
    sampled = true;
    return !error.equals(before);
  }

  /**
   * Judges the canary: it must be ready, and must have reached the object store.
   *
   * @param lokiAnswers whether the operator can reach the stack's pods at all
   */
  Verdict judgeCanary(
      Pod pod, RelatedObjects related, boolean lokiAnswers, LokiErrors errors, Instant now) {
    String name = "pod " + pod.getMetadata().getName();
    Verdict own = Verdicts.of(pod, related).about(name);
    if (!own.hasSucceeded()) {
      boolean crashes = PodReadiness.isCrashLooping(pod.getStatus());
      return own.outcome() == Outcome.FAILED
          ? failed(pod, () -> own.message() + (crashes ? errors.quote(pod) : ""))
          : failureOf(pod).orElse(own);
    }
    Map<String, StoreCalls> calls = calls(pod).orElse(null);
    String uid = pod.getMetadata().getUid();
    if (calls == null) {
      silentSince = silentSince.containsKey(uid) ? silentSince : Map.of(uid, now);
      boolean unreachable =
          !uid.equals(answeredCanary)
              && (!lokiAnswers
                  || now.isAfter(silentSince.getOrDefault(uid, now).plus(UNTIL_FIRST_ANSWER)));
      return unreachable
          ? own
          : failureOf(pod)
              .orElse(Verdict.waiting(Verdict.PROGRESSING, name + " does not show its metrics"));
    }
    answeredCanary = uid;
    Duration readyFor =
        Duration.between(PodReadiness.since(pod.getStatus()).orElse(Instant.EPOCH), now);
    return switch (CanaryEvidence.of(calls, readyFor)) {
      case PROVEN -> own;
      case REFUSED -> failed(pod, () -> "the object store refuses " + name + errors.quote(pod));
      case NONE_YET ->
          Verdict.waiting(Verdict.PROGRESSING, name + " has not called the object store yet");
    };
  }

  /** Words a pod's failure once, so that the status stays the same from one crash to the next. */
  private Verdict failed(Pod pod, Supplier<String> message) {
    canaryFailure = failureOf(pod).orElseGet(() -> Verdict.failed("CanaryFailed", message.get()));
    failedCanary = pod.getMetadata().getUid();
    return canaryFailure;
  }

  private Optional<Verdict> failureOf(Pod pod) {
    return Optional.ofNullable(canaryFailure)
        .filter(failure -> failedCanary.equals(pod.getMetadata().getUid()));
  }

  private Optional<Map<String, StoreCalls>> calls(Pod pod) {
    Optional<Integer> port = PodEndpoint.httpPort(pod);
    try {
      return port.isEmpty()
          ? Optional.empty()
          : Optional.of(loki.storeCalls(PodAddress.of(pod), port.get(), LIMIT));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
