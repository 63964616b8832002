package io.zonestack.autoscale;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.ScaleTarget;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.split.Share;
import io.zonestack.health.ConditionHistory;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdict.Outcome;
import io.zonestack.health.Verdicts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a ZoneAutoscaler's status. The same facts give an equal status, which is not written. */
final class ZoneAutoscalerStatusBuilder {
  private static final int LONGEST_MESSAGE = 1000;

  private final @Nullable Long generation;
  private final Share range;
  private final ConditionHistory history;
  private final Optional<ZoneAutoscalerStatus> before;
  private final List<MemberStatus> members = new ArrayList<>();
  private final List<Verdict> verdicts = new ArrayList<>();
  private final List<String> unreachableWithShare = new ArrayList<>();

  ZoneAutoscalerStatusBuilder(ZoneAutoscaler resource, Share range, Instant now) {
    this.generation = resource.getMetadata().getGeneration();
    this.range = range;
    this.before = Optional.ofNullable(resource.getStatus());
    List<Condition> conditions = before.map(ZoneAutoscalerStatus::conditions).orElse(List.of());
    this.history = new ConditionHistory(conditions, generation, now);
  }

  /** Returns the status of a resource whose spec is refused. Its members keep their shares. */
  static ZoneAutoscalerStatus refusal(ZoneAutoscaler resource, Verdict why, Instant now) {
    var builder = new ZoneAutoscalerStatusBuilder(resource, Share.NONE, now);
    builder.before.map(ZoneAutoscalerStatus::members).ifPresent(builder.members::addAll);
    builder.verdicts.add(why);
    return builder.status();
  }

  /** Adds a member. {@code done} says whether all that was decided for it is in force. */
  void add(MemberState state, Share ceiling, boolean done) {
    Member member = state.member();
    Verdict verdict = verdict(state, done);
    verdicts.add(verdict.about("member " + member.name()));
    if (state.observation() instanceof Unreachable && ceiling.exists()) {
      unreachableWithShare.add(member.name());
    }
    // A member that could not be read keeps the counts that were last seen.
    MemberStatus last = state.observation() instanceof Observed ? null : state.recorded();
    Optional<Long> current = Optional.ofNullable(state.target()).map(t -> (long) t.running());
    Optional<Long> desired = Optional.ofNullable(state.hpa()).map(h -> (long) h.desiredReplicas());
    members.add(
        new MemberStatus(
            member.name(),
            member.scaleTargetRef(),
            member.clusterSecret(),
            ceiling.exists() ? Long.valueOf(ceiling.min()) : null,
            ceiling.exists() ? Long.valueOf(ceiling.max()) : null,
            last == null ? current.orElse(null) : last.currentReplicas(),
            last == null ? desired.orElse(null) : last.desiredReplicas(),
            word(verdict.outcome()),
            verdict.status(),
            truncate(verdict.message())));
  }

  ZoneAutoscalerStatus status() {
    long ceilings = total(MemberStatus::maxReplicas);
    boolean over = !unreachableWithShare.isEmpty() && ceilings > range.max();
    Verdict worst =
        Verdict.worst(verdicts)
            .orElse(Verdict.failed("NoMembers", "set spec.maxReplicas and spec.members"));
    boolean ready = worst.outcome() == Outcome.SUCCEEDED;
    Verdict overall =
        ready
            ? Verdict.succeeded("Autoscaling", "every member with a share is autoscaling")
            : worst;
    Verdict fine = Verdict.succeeded("AsExpected", "");
    Verdict excess =
        Verdict.waiting(
            "UnreachableShare",
            "the shares add up to %d, above the maximum of %d, until these can be reached: %s"
                .formatted(ceilings, range.max(), String.join(", ", unreachableWithShare)));
    boolean failed = worst.outcome() == Outcome.FAILED;
    return new ZoneAutoscalerStatus(
        generation,
        total(MemberStatus::currentReplicas),
        total(MemberStatus::desiredReplicas),
        overall.status(),
        List.copyOf(members),
        List.of(
            condition(ZoneAutoscalerStatus.READY, ready, overall),
            condition(ZoneAutoscalerStatus.DEGRADED, failed, failed ? worst : fine),
            condition(ZoneAutoscalerStatus.OVER_MAXIMUM, over, over ? excess : fine)));
  }

  private Verdict verdict(MemberState state, boolean done) {
    MemberSnapshot snapshot = state.snapshot();
    if (state.observation() instanceof Unreachable unreachable) {
      Verdict why = unreachable.why();
      String advice = "it cannot be cleaned up; to give that up, delete its Secret: ";
      boolean blocksRemoval = state.leaving() && state.member().clusterSecret() != null;
      return blocksRemoval ? new Verdict(why.outcome(), why.status(), advice + why.message()) : why;
    }
    if (!done && snapshot.rejection() != null) {
      return snapshot.rejection();
    }
    if (state.leaving()) {
      return Verdict.waiting("Leaving", "its autoscaler and annotation are being removed");
    }
    if (snapshot.observation() instanceof Observed seen && seen.refusal() != null) {
      return seen.refusal();
    }
    if (!done) {
      return previousVerdict(state.recorded())
          .orElse(
              snapshot.observation() instanceof Pending
                  ? Verdict.waiting(MemberState.CONNECTING, "its cluster has not answered yet")
                  : Verdict.waiting(Verdict.PROGRESSING, "its share is not in force yet"));
    }
    Hpa hpa = state.hpa();
    ScaleTarget target = state.target();
    if (hpa == null) {
      return Verdict.succeeded("NoShare", "it stays at zero; raise maxReplicas to give it a share");
    }
    if (target != null && target.unschedulable() != null) {
      String pod = target.unschedulable().pod();
      return Verdict.waiting("Unschedulable", "no node fits pod " + pod + "; add capacity for it");
    }
    return Verdicts.of(hpa.object(), RelatedObjects.NONE);
  }

  /**
   * Returns the recorded verdict, unless the spec has changed since. This keeps Ready from flapping
   * while a share moves or the operator restarts.
   */
  private Optional<Verdict> previousVerdict(@Nullable MemberStatus recorded) {
    Long observed = before.map(ZoneAutoscalerStatus::observedGeneration).orElse(null);
    if (recorded == null || !Objects.equals(observed, generation)) {
      return Optional.empty();
    }
    String reason = requireNonNullElse(recorded.reason(), Verdict.PROGRESSING);
    return Arrays.stream(Outcome.values())
        .filter(outcome -> word(outcome).equals(recorded.verdict()))
        .findAny()
        .map(outcome -> new Verdict(outcome, reason, requireNonNullElse(recorded.message(), "")));
  }

  private Condition condition(String type, boolean holds, Verdict why) {
    return history.next(type, holds, why.status(), truncate(why.message()));
  }

  private long total(Function<MemberStatus, @Nullable Long> count) {
    return members.stream().mapToLong(member -> requireNonNullElse(count.apply(member), 0L)).sum();
  }

  /** Spells an outcome as status does, such as {@code Succeeded}. */
  static String word(Outcome outcome) {
    return outcome.name().charAt(0) + outcome.name().substring(1).toLowerCase(Locale.ROOT);
  }

  private static String truncate(String message) {
    return message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
  }
}
