package io.zonestack.stack.status;

import static io.zonestack.stack.model.StackFixtures.NOW;
import static io.zonestack.stack.model.StackFixtures.plan;
import static io.zonestack.stack.model.StackFixtures.stack;
import static io.zonestack.testing.TestStack.PINNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.zonestack.api.ZoneStackStatus;
import io.zonestack.health.RelatedObjects;
import io.zonestack.health.StackHealth;
import io.zonestack.kube.Json;
import io.zonestack.plan.Environment;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.stack.apply.drift.Difference;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ObservedState;
import io.zonestack.stack.model.StackFixtures;
import io.zonestack.topology.AllowedLabels;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StackStatusBuilderTest {
  private final ObservedState observed =
      new StackFixtures()
          .set("logs-ingester", "ingester", "{}", "selector: {}")
          .set("logs-ruler", "ruler", "{}", "selector: {}")
          .observed();

  @Test
  void aStatusThatIsBuiltAgainLaterIsEqual() {
    ZoneStackStatus recorded =
        StackStatusBuilder.withPlan(stack(PINNED, "{}").status(), plan(PINNED));
    ZoneStackStatus first = build(Json.tree(recorded).toString(), NOW, List.of(), change(""));

    assertThat(build(Json.tree(first).toString(), NOW.plusSeconds(60), List.of())).isEqualTo(first);
    assertThat(StackStatusBuilder.withPlan(first, plan(PINNED))).isEqualTo(first);
  }

  @Test
  void aNewerRevisionIsNamedOnlyBehindTheLatest() {
    int latest = TemplateRevision.latest().number();

    assertThat(build("templateRevision: 1", NOW, List.of()).newerTemplateRevision())
        .isEqualTo(latest);
    assertThat(build("templateRevision: " + latest, NOW, List.of()).newerTemplateRevision())
        .isNull();
  }

  @Test
  void theFirstProblemGivesTheReasonAndAllAreInTheMessage() {
    ZoneStackStatus status =
        build(
            "{}",
            NOW,
            List.of(new ConditionDetail("First", "one"), new ConditionDetail("Second", "two")));

    assertThat(StackConditions.isTrue(status, "Degraded")).isTrue();
    assertThat(status.conditions().get(0))
        .returns("False", Condition::getStatus)
        .returns("First", Condition::getReason)
        .returns("one; two", Condition::getMessage);
  }

  @Test
  void aRefusedSpecKeepsOnlyTheWarningsOfMissingProtection() {
    String open =
        plan(PINNED + "  tenants: {mode: openshift-logging}")
            .missingProtections()
            .get(0)
            .problem()
            .toString();
    String before =
        "conditions: [{type: Warning, status: 'True', message: \"%s; other\"}]".formatted(open);

    assertThat(build(before, NOW, List.of(new ConditionDetail("InvalidSpec", ""))).conditions())
        .filteredOn(each -> each.getType().equals("Warning"))
        .singleElement()
        .returns("NoInternalTLS", Condition::getReason)
        .returns(open, Condition::getMessage);
  }

  @Test
  void anotherWritersConditionIsKept() {
    assertThat(
            build("conditions: [{type: Recovering, status: 'True'}]", NOW, List.of()).conditions())
        .extracting(Condition::getType)
        .containsExactly(
            "Ready",
            "Progressing",
            "Degraded",
            "Warning",
            "ZoneLost",
            "StoreFailing",
            "Recovering");
  }

  @Test
  void aSharedConfigMapCountsForEveryComponentAndAnOwnOneForItsOwner() {
    assertThat(build("{}", NOW, List.of(), change("")).components())
        .hasSize(2)
        .allMatch(each -> each.lastChange() != null);
    assertThat(build("{}", NOW, List.of(), change("ruler")).components())
        .filteredOn(each -> each.lastChange() != null)
        .extracting(ZoneStackStatus.ComponentStatus::name)
        .containsExactly("ruler");
  }

  private static ObjectChange change(String component) {
    return new ObjectChange(
        ObjectChange.Action.CREATE,
        "ConfigMap",
        "config",
        component,
        List.of(new Difference("a", "1", "2", true)));
  }

  private ZoneStackStatus build(
      String before, Instant now, List<ConditionDetail> problems, ObjectChange... changes) {
    StackHealth health =
        StackHealth.of(observed.workloads(), RelatedObjects.of(List.of(), List.of(), Map.of()));
    return StackStatusBuilder.build(
        new StatusInputs(
            stack(PINNED, before),
            observed,
            health,
            null,
            problems,
            List.of(),
            null,
            null,
            List.of(changes),
            Environment.DEFAULT_IMAGE,
            AllowedLabels.ALL,
            now,
            RelatedObjects.NONE,
            null,
            null,
            "zonestack-system"));
  }
}
