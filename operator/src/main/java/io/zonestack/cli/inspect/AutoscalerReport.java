package io.zonestack.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerStatus;
import io.zonestack.api.ZoneAutoscalerStatus.MemberStatus;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.Verdict;
import io.zonestack.health.Verdicts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code status} says of a ZoneAutoscaler. It repeats the stored status, since only the
 * operator can reach the member clusters.
 */
public record AutoscalerReport(
    String namespace,
    String name,
    Verdict verdict,
    int minReplicas,
    int maxReplicas,
    @Nullable Long currentReplicas,
    List<MemberStatus> members,
    @Nullable String next,
    List<String> notes)
    implements Report {

  public static AutoscalerReport read(KubernetesClient client, Target target) {
    var autoscaler =
        new ClusterReader(client).get(target, ZoneAutoscaler.class).orElseThrow(target::notFound);
    var status = Optional.ofNullable(autoscaler.getStatus());
    Verdict verdict = Verdicts.of(autoscaler, RelatedObjects.NONE);
    return new AutoscalerReport(
        target.key().namespace(),
        target.key().name(),
        verdict,
        requireNonNullElse(autoscaler.getSpec().minReplicas(), 1),
        autoscaler.getSpec().maxReplicas(),
        status.map(ZoneAutoscalerStatus::currentReplicas).orElse(null),
        status.map(ZoneAutoscalerStatus::members).orElse(List.of()),
        Advice.on(verdict, true).orElse(null),
        status.map(ZoneAutoscalerStatus::conditions).orElse(List.of()).stream()
            .filter(c -> ZoneAutoscalerStatus.OVER_MAXIMUM.equals(c.getType()))
            .filter(c -> "True".equals(c.getStatus()))
            .map(Condition::getMessage)
            .toList());
  }

  @Override
  public boolean needsAttention() {
    return !verdict.hasSucceeded();
  }

  @Override
  public String text() {
    String range = "range " + minReplicas + "-" + maxReplicas;
    String now = currentReplicas == null ? "" : ", now " + currentReplicas;
    TerminalText text = new TerminalText();
    text.row(namespace + "/" + name, StackReport.headline(verdict), range + now).gap();
    if (!members.isEmpty()) {
      text.row("MEMBER", "TARGET", "SHARE", "REPLICAS", "STATE");
      for (MemberStatus member : members) {
        String target = member.scaleTargetRef().kind() + "/" + member.scaleTargetRef().name();
        String share =
            member.maxReplicas() == null
                ? "none"
                : member.minReplicas() + "-" + member.maxReplicas();
        text.row(member.name(), target, share, member.currentReplicas(), member.reason());
      }
      text.gap();
    }
    text.field("Why", verdict.hasSucceeded() ? null : verdict.status() + ": " + verdict.message());
    members.stream()
        .filter(member -> !"Succeeded".equals(member.verdict()) && member.message() != null)
        .filter(member -> !verdict.message().contains(String.valueOf(member.message())))
        .forEach(member -> text.field("Member", member.name() + ": " + member.message()));
    text.field("Next", next);
    notes.forEach(note -> text.field("Note", note));
    return text.finish();
  }
}
