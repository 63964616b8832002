package io.zonestack.plan;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.ZoneStack;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransitionsTest {
  private static final Instant NOW = Instant.parse("2025-03-10T22:30:00Z");
  private static final String V12 = "{version: v12, effectiveDate: 2022-01-01}";
  private static final String LIVE =
      "{replication: {zones: [{topologyKey: zone, values: [a, b, c]}]}, storage: {schemas: ["
          + V12
          + ", {version: v13, effectiveDate: 2025-04-01}]}}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{size: 1x.medium, storageClassName: other}",
        "replication: {zones: [{topologyKey: zone, values: [a, b, d]}]}",
        "replication: {zones: [{topologyKey: zone, maxSkew: 2, values: [d, c, b, a]}]}",
        "storage: {schemas: [" + V12 + "]}",
        "storage: {schemas: [{version: v13, effectiveDate: 2025-03-12}, " + V12 + "]}"
      })
  void allowed(String edit) {
    assertThat(check(edit)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replication: {zones: [{topologyKey: zone}]} | layout of a live stack cannot change from Pinned to Spread",
        "replication: {zones: [{topologyKey: rack, values: [a, b, c]}]} | from [zone] to [rack]",
        "storage: {secret: {type: gcs}} | from s3 to gcs",
        "storage: {schemas: [{version: v13, effectiveDate: 2022-01-01}]} | schemas in effect cannot change",
        "storage: {schemas: ["
            + V12
            + ", {version: v13, effectiveDate: 2025-03-11}]} | date a new one 2025-03-12 or later"
      })
  void refused(String edit, String message) {
    assertThat(check(edit)).singleElement().asString().contains(message);
    assertThat(Transitions.check(null, Stacks.plan(LIVE, edit), NOW)).isEmpty();
  }

  @Test
  void aStackStoredByTheFirstReleaseOpensWholeAndMayStayAsItIs() throws IOException {
    ObjectNode stored;
    try (InputStream in = getClass().getResourceAsStream("/stored-0.1.0.yaml")) {
      stored = Documents.read(in, "sample").get(0);
    }
    ZoneStack stack = Trees.mapper().convertValue(stored, ZoneStack.class);
    assertThat(Trees.mapper().readTree(Trees.mapper().writeValueAsString(stack))).isEqualTo(stored);
    Plan plan = requireNonNull(Planner.plan(stack, Environment.offline()).plan());
    assertThat(plan.applied()).isEqualTo(stack.getStatus().applied());
    assertThat(plan.ingesterSelector()).isEqualTo(stack.getStatus().selector());
  }

  private static List<Problem> check(String edit) {
    return Transitions.check(Stacks.plan(LIVE).applied(), Stacks.plan(LIVE, edit), NOW);
  }
}
