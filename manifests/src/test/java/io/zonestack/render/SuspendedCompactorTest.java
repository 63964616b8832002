package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Stacks;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuspendedCompactorTest {
  private static final String SUSPENDED = "template: {compactor: {suspended: true}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "templateRevision: 1",
        "templateRevision: 2",
        "{template: {compactor: {replicas: 1}}, rules: {enabled: true}}"
      })
  void onlyTheCompactorsReplicasChange(String base) {
    List<ObjectNode> suspended = new ArrayList<>(Renderer.trees(Stacks.plan(base, SUSPENDED)));
    suspended.removeIf(object -> object.at("/metadata/name").asText().equals("logs-store-check"));
    List<ObjectNode> expected = Renderer.trees(Stacks.plan(base));
    assertThat(suspended).isNotEqualTo(expected);
    expected.stream()
        .filter(object -> object.path("kind").asText().equals("StatefulSet"))
        .filter(object -> object.at("/metadata/name").asText().equals("logs-compactor"))
        .forEach(set -> set.withObjectProperty("spec").put("replicas", 0));
    assertThat(suspended).isEqualTo(expected);
  }

  @Test
  void theWarningSaysWhatStops() {
    assertThat(Stacks.planned(SUSPENDED).warnings())
        .singleElement()
        .asString()
        .contains("retention");
    assertThat(
            Stacks.planned(SUSPENDED, "config: {limits_config: {deletion_mode: filter-only}}")
                .warnings())
        .singleElement()
        .asString()
        .contains("asked to be deleted");
    assertThat(Stacks.planned("template: {compactor: {suspended: false}}").warnings()).isEmpty();
  }

  @Test
  void noOtherComponentCanBeSuspended() {
    assertThat(Stacks.planned("template: {indexGateway: {suspended: true}}").problems())
        .map(Problem::path)
        .containsExactly("spec.template.indexGateway.suspended");
  }
}
