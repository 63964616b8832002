package io.zonestack.autoscale;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.Pending;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.MemberObservation.Workload;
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

/** Rounds over a resource as the first release stored it: 2-20 replicas, with 1-10 for each. */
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

    ScalingDecision round = decide(seen(near, 10, 4, false), seen(far, 10, 3, false), SETTLED);

    assertThat(round.changes()).isEmpty();
    assertThat(round.status()).isEqualTo(resource().getStatus());
  }

  @Test
  void roomMovesNoSoonerThanTheWindowAndTheDonorGoesFirst() {
    View limited = seen(near, 10, 10, true);
    assertThat(decide(limited, seen(far, 10, 3, false), SCALED.plusSeconds(120)).changes())
        .isEmpty();

    ScalingDecision shrink = decide(limited, seen(far, 10, 3, false), SETTLED);
    assertThat(applied(shrink)).isEqualTo(Map.of("web-far", 3));
    assertThat(ceilings(shrink)).containsExactly(10L, 10L);

    View unconfirmed = new View(seen(far, 10, 3, false).sighting(), true, null);
    assertThat(decide(limited, unconfirmed, SETTLED).changes()).isEmpty();

    ScalingDecision grow = decide(limited, seen(far, 3, 3, false), SETTLED);
    assertThat(applied(grow)).isEqualTo(Map.of("web-near", 17));
    assertThat(ceilings(grow)).containsExactly(17L, 3L);
    assertThat(grow.status().summary()).isEqualTo("Autoscaling");
  }

  @Test
  void aRestartIsNoNewsWhileAClusterHasYetToAnswer() {
    ScalingDecision round =
        decide(seen(near, 10, 4, false), new View(new Pending(), false, null), SETTLED);

    assertThat(round.changes()).isEmpty();
    assertThat(round.status()).isEqualTo(resource().getStatus());
  }

  @Test
  void aLoweredMaximumSqueezesTheOthersOnlyForAClusterThatIsDown() {
    stored.withObject("/spec").put("maxReplicas", 8);
    stored.withObject("/metadata").put("generation", 2);
    View local = seen(near, 10, 4, false);

    ScalingDecision awaited = decide(local, new View(new Pending(), false, null), SETTLED);
    assertThat(applied(awaited)).isEqualTo(Map.of("web-near", 4));
    assertThat(awaited.status().summary()).isNotEqualTo("Autoscaling");

    Unreachable down = new Unreachable(Verdict.waiting("Unreachable", "no route"), false);
    ScalingDecision blind = decide(local, new View(down, false, null), SETTLED);
    assertThat(applied(blind)).isEqualTo(Map.of("web-near", 1));
    assertThat(blind.status().conditions())
        .filteredOn(condition -> condition.getStatus().equals("True"))
        .extracting("type")
        .containsExactly("OverMaximum");
  }

  @Test
  void nobodyIsStoppedForAClusterThatHasYetToAnswer() {
    stored.remove("status");
    ObjectNode spec = stored.withObject("/spec").put("minReplicas", 1).put("maxReplicas", 2);
    spec.putArray("members").add(Json.tree(far)).add(Json.tree(near));
    View running =
        new View(new Observed(null, new Workload("web", 2, 2, null, null), null), false, null);

    ScalingDecision awaited = decide(running, new View(new Pending(), false, null), SETTLED);
    assertThat(awaited.changes()).isEmpty();
    assertThat(awaited.status().members()).allMatch(member -> member.verdict().equals("Waiting"));

    assertThat(decide(running, running, SETTLED).changes().get(near))
        .contains(new Change.Scale("web", 0));
  }

  @Test
  void aLimitFromBeforeTheMetricsFailedNeitherTakesRoomNorKeepsIt() {
    assertThat(decide(withoutMetrics(near, 10), seen(far, 10, 3, false), SETTLED).changes())
        .isEmpty();
    assertThat(applied(decide(withoutMetrics(near, 5), seen(far, 10, 10, true), SETTLED)))
        .isEqualTo(Map.of("web-near", 5));
  }

  @Test
  void autoscalersAreAdoptedAsTheyAreWhenARestoreLostTheStatus() {
    stored.remove("status");

    ScalingDecision round = decide(seen(near, 15, 4, false), seen(far, 5, 3, false), SETTLED);

    assertThat(round.changes()).isEmpty();
    assertThat(ceilings(round)).containsExactly(15L, 5L);
  }

  @Test
  void aResourceWithoutASpecSaysWhatItLacks() {
    stored.remove(List.of("spec", "status"));

    assertThat(ScalingDecision.decide(resource(), Map.of(), SETTLED).status().summary())
        .isEqualTo("NoMembers");
  }

  private ScalingDecision decide(View nearView, View farView, Instant now) {
    return ScalingDecision.decide(resource(), Map.of(near, nearView, far, farView), now);
  }

  private View seen(Member member, int max, int replicas, boolean limited) {
    ObjectNode hpa = Hpa.desired(resource(), member, new Share(1, max));
    hpa.withObject("/metadata/annotations").put(Hpa.DIGEST, Hpa.digest(hpa, hpa));
    ObjectNode status = hpa.putObject("status");
    status.put("lastScaleTime", SCALED.toString()).put("desiredReplicas", replicas);
    var conditions = status.putArray("conditions");
    conditions.addObject().put("type", "ScalingActive").put("status", "True").put("message", "ok");
    conditions
        .addObject()
        .put("type", "ScalingLimited")
        .put("status", limited ? "True" : "False")
        .put("reason", limited ? "TooManyReplicas" : "DesiredWithinRange");
    Workload workload = new Workload("deployments/web", replicas, replicas, "near,far", null);
    return new View(new Observed(new Hpa(hpa), workload, null), false, null);
  }

  private View withoutMetrics(Member member, int replicas) {
    View view = seen(member, 10, replicas, true);
    ((ObjectNode) ((Observed) view.sighting()).hpa().json().at("/status/conditions/0"))
        .put("status", "False")
        .put("reason", "FailedGetResourceMetric");
    return view;
  }

  private static Map<String, Integer> applied(ScalingDecision round) {
    return round.changes().values().stream()
        .flatMap(List::stream)
        .map(change -> new Hpa(((Change.Apply) change).desired()))
        .collect(Collectors.toMap(hpa -> hpa.key().name(), hpa -> hpa.share().max()));
  }

  private static List<Long> ceilings(ScalingDecision round) {
    return round.status().members().stream().map(member -> member.maxReplicas()).toList();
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
