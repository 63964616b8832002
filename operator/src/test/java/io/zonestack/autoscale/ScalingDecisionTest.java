package io.zonestack.autoscale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.ScaleTarget;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.split.Share;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Json;
import io.zonestack.plan.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Decisions on a resource as the first release stored it: 2-20 replicas, with 1-10 for each. */
class ScalingDecisionTest {
  private static final Instant SCALED = Instant.parse("2025-03-01T12:00:00Z");
  private static final Instant SETTLED = SCALED.plusSeconds(121);

  private final ObjectNode stored = sample();
  private final Member near = resource().getSpec().members().get(0);
  private final Member far = resource().getSpec().members().get(1);

  @Test
  void aStoredResourceOpensWholeAndASettledRoundChangesNothing() throws IOException {
    assertThat(Json.MAPPER.readTree(Json.tree(resource()).toString()))
        .isEqualTo(Json.MAPPER.readTree(stored.toString()));

    ScalingDecision decision = decide(seen(near, 10, 4, false), seen(far, 10, 3, false), SETTLED);

    assertThat(decision.writes()).isEmpty();
    assertThat(decision.status()).isEqualTo(resource().getStatus());
  }

  /** With another digest, an upgrade would write to every member's autoscaler. */
  @Test
  void anAutoscalersDigestIsTheOneThatTheFirstReleaseWrote() {
    ObjectNode hpa = Hpa.desired(resource(), near, new Share(1, 10));

    assertThat(Hpa.digest(hpa, hpa.path("spec"))).isEqualTo("89d6860a-bf36-3e04-8bfa-cab402577a7c");
  }

  @Test
  void onlyAnAutoscalerInTheSameClusterHasAnOwnerReference() {
    Hpa local = Hpa.of(Hpa.desired(resource(), near, new Share(1, 10)));
    Hpa remote = Hpa.of(Hpa.desired(resource(), far, new Share(1, 10)));

    assertThat(local.metadata().getOwnerReferences())
        .extracting("apiVersion", "kind", "name", "uid", "controller", "blockOwnerDeletion")
        .containsExactly(
            tuple(
                "zonestack.io/v1",
                "ZoneAutoscaler",
                "web",
                resource().getMetadata().getUid(),
                true,
                null));
    assertThat(remote.metadata().getOwnerReferences()).isEmpty();
  }

  @Test
  void roomMovesNoSoonerThanTheWindowAndTheDonorGoesFirst() {
    MemberSnapshot limited = seen(near, 10, 10, true);
    assertThat(decide(limited, seen(far, 10, 3, false), SCALED.plusSeconds(120)).writes())
        .isEmpty();

    ScalingDecision shrink = decide(limited, seen(far, 10, 3, false), SETTLED);
    assertThat(applied(shrink)).isEqualTo(Map.of("web-far", 3));
    assertThat(ceilings(shrink)).containsExactly(10L, 10L);

    MemberSnapshot unconfirmed =
        new MemberSnapshot(seen(far, 10, 3, false).observation(), true, null);
    assertThat(decide(limited, unconfirmed, SETTLED).writes()).isEmpty();

    ScalingDecision grow = decide(limited, seen(far, 3, 3, false), SETTLED);
    assertThat(applied(grow)).isEqualTo(Map.of("web-near", 17));
    assertThat(ceilings(grow)).containsExactly(17L, 3L);
    assertThat(grow.status().summary()).isEqualTo("Autoscaling");
  }

  @Test
  void aRestartIsNoNewsWhileAClusterHasYetToAnswer() {
    ScalingDecision decision =
        decide(seen(near, 10, 4, false), new MemberSnapshot(new Pending(), false, null), SETTLED);

    assertThat(decision.writes()).isEmpty();
    assertThat(decision.status()).isEqualTo(resource().getStatus());
  }

  @Test
  void aLoweredMaximumSqueezesTheOthersOnlyForAClusterThatIsDown() {
    stored.withObject("/spec").put("maxReplicas", 8);
    stored.withObject("/metadata").put("generation", 2);
    MemberSnapshot local = seen(near, 10, 4, false);

    ScalingDecision awaited =
        decide(local, new MemberSnapshot(new Pending(), false, null), SETTLED);
    assertThat(applied(awaited)).isEqualTo(Map.of("web-near", 4));
    assertThat(awaited.status().summary()).isNotEqualTo("Autoscaling");

    Unreachable down = new Unreachable(Verdict.waiting("Unreachable", "no route"), false);
    ScalingDecision unreachable = decide(local, new MemberSnapshot(down, false, null), SETTLED);
    assertThat(applied(unreachable)).isEqualTo(Map.of("web-near", 1));
    assertThat(unreachable.status().conditions())
        .filteredOn(condition -> condition.getStatus().equals("True"))
        .extracting("type")
        .containsExactly("OverMaximum");
  }

  @Test
  void nobodyIsStoppedForAClusterThatHasYetToAnswer() {
    stored.remove("status");
    ObjectNode spec = stored.withObject("/spec").put("minReplicas", 1).put("maxReplicas", 2);
    spec.putArray("members").add(Json.tree(far)).add(Json.tree(near));
    MemberSnapshot running =
        new MemberSnapshot(
            new Observed(null, new ScaleTarget("web", 2, 2, null, null), null), false, null);

    ScalingDecision awaited =
        decide(running, new MemberSnapshot(new Pending(), false, null), SETTLED);
    assertThat(awaited.writes()).isEmpty();
    assertThat(awaited.status().members()).allMatch(member -> member.verdict().equals("Waiting"));

    assertThat(decide(running, running, SETTLED).writes().get(near))
        .contains(new MemberWrite.SetReplicas("web", 0));
  }

  @Test
  void aLimitFromBeforeTheMetricsFailedNeitherTakesRoomNorKeepsIt() {
    assertThat(decide(withoutMetrics(near, 10), seen(far, 10, 3, false), SETTLED).writes())
        .isEmpty();
    assertThat(applied(decide(withoutMetrics(near, 5), seen(far, 10, 10, true), SETTLED)))
        .isEqualTo(Map.of("web-near", 5));
  }

  @Test
  void autoscalersAreAdoptedAsTheyAreWhenARestoreLostTheStatus() {
    stored.remove("status");

    ScalingDecision decision = decide(seen(near, 15, 4, false), seen(far, 5, 3, false), SETTLED);

    assertThat(decision.writes()).isEmpty();
    assertThat(ceilings(decision)).containsExactly(15L, 5L);
  }

  @Test
  void aResourceWithoutASpecSaysWhatItLacks() {
    stored.remove(List.of("spec", "status"));

    assertThat(ScalingDecision.decide(resource(), Map.of(), SETTLED).status().summary())
        .isEqualTo("NoMembers");
  }

  private ScalingDecision decide(
      MemberSnapshot nearSnapshot, MemberSnapshot farSnapshot, Instant now) {
    return ScalingDecision.decide(resource(), Map.of(near, nearSnapshot, far, farSnapshot), now);
  }

  private MemberSnapshot seen(Member member, int max, int replicas, boolean limited) {
    ObjectNode hpa = Hpa.desired(resource(), member, new Share(1, max));
    hpa.withObject("/metadata/annotations").put(Hpa.DIGEST, Hpa.digest(hpa, hpa.path("spec")));
    ObjectNode status = hpa.putObject("status");
    status.put("lastScaleTime", SCALED.toString()).put("desiredReplicas", replicas);
    var conditions = status.putArray("conditions");
    conditions.addObject().put("type", "ScalingActive").put("status", "True").put("message", "ok");
    conditions
        .addObject()
        .put("type", "ScalingLimited")
        .put("status", limited ? "True" : "False")
        .put("reason", limited ? "TooManyReplicas" : "DesiredWithinRange");
    ScaleTarget target = new ScaleTarget("deployments/web", replicas, replicas, "near,far", null);
    return new MemberSnapshot(new Observed(Hpa.of(hpa), target, null), false, null);
  }

  private MemberSnapshot withoutMetrics(Member member, int replicas) {
    MemberSnapshot snapshot = seen(member, 10, replicas, true);
    var active =
        ((Observed) snapshot.observation()).hpa().object().getStatus().getConditions().get(0);
    active.setStatus("False");
    active.setReason("FailedGetResourceMetric");
    return snapshot;
  }

  private static Map<String, Integer> applied(ScalingDecision decision) {
    return decision.writes().values().stream()
        .flatMap(List::stream)
        .map(write -> Hpa.of(((MemberWrite.ApplyHpa) write).desired()))
        .collect(Collectors.toMap(hpa -> hpa.key().name(), hpa -> hpa.share().max()));
  }

  private static List<Long> ceilings(ScalingDecision decision) {
    return decision.status().members().stream().map(member -> member.maxReplicas()).toList();
  }

  private ZoneAutoscaler resource() {
    return Json.as(stored, ZoneAutoscaler.class);
  }

  private static ObjectNode sample() {
    try (InputStream in = ScalingDecisionTest.class.getResourceAsStream("zoneautoscaler-v1.yaml")) {
      return Documents.read(in, "the sample").get(0);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
