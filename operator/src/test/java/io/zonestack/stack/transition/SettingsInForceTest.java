package io.zonestack.stack.transition;

import static io.zonestack.stack.model.StackFixtures.plan;
import static io.zonestack.stack.model.StackFixtures.stack;
import static io.zonestack.testing.TestStack.PINNED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.kube.Key;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.render.Renderer;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackFixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsInForceTest {
  private static final String GATED = PINNED + "  tenants: {}";
  private static final String ON_TWO = "{zonestack.io/template-revision: '2'}";

  private final StackFixtures cluster = new StackFixtures();

  @Test
  void onlyAStackThatWasNeverAppliedTakesTheLatestRevision() {
    assertThat(revision("{}")).isEqualTo(TemplateRevision.latest().number());
    assertThat(revision("observedGeneration: 1")).isEqualTo(TemplateRevision.latest().number());
    assertThat(revision("applied: {layout: Pinned}")).as("applied by 0.1.0").isOne();
  }

  @Test
  void theStatusDecidesAndWithoutItTheLowestWorkloadDoes() {
    cluster.set("a", "ingester", ON_TWO, "{}");
    assertThat(revision("templateRevision: 1")).isOne();
    assertThat(revision("{}")).isEqualTo(2);

    cluster.set("b", "ingester", "{}", "{}");
    assertThat(revision("{}")).isOne();
    assertThat(revision("templateRevision: 2")).isEqualTo(2);
  }

  @Test
  void aSpoiltAnnotationCountsAsNone() {
    cluster.set(
        "a", "ingester", "{zonestack.io/template-revision: two, zonestack.io/in-force: '{'}", "{}");

    assertThat(revision("{}")).isOne();
    assertThat(SettingsInForce.applied(stack(PINNED, "{}"), cluster.observed())).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void whatIsRecordedIsReadBackAndTouchesNoPodTemplate(int revision) {
    Plan plan = plan(PINNED + "  templateRevision: " + revision);
    for (ObjectNode object : Renderer.trees(plan)) {
      JsonNode spec = object.path("spec").deepCopy();
      SettingsInForce.recordOn(object, plan);
      assertThat(object.path("spec")).isEqualTo(spec);
      if (ResourceRef.of(object).isWorkload()) {
        ObjectNode annotations = object.withObject("/metadata/annotations");
        assertThat(annotations.has(SettingsInForce.REVISION_ANNOTATION)).isEqualTo(revision > 1);
        String component = object.at("/metadata/labels").path(Keys.COMPONENT).asText();
        cluster.set(Key.of(object).name(), component, annotations.toString(), "{}");
      }
    }

    assertThat(revision("{}")).isEqualTo(revision);
    assertThat(SettingsInForce.applied(stack(PINNED, "{}"), cluster.observed()))
        .isEqualTo(plan.applied());
  }

  @Test
  void onlyAStackThatIsFirstAppliedWithTenantsGetsInternalTlsUnasked() {
    assertThat(tls(PINNED, "{}")).isFalse();
    assertThat(tls(GATED, "{}")).isTrue();
    assertThat(tls(GATED, "applied: {layout: Pinned}")).as("applied by 0.1.0").isFalse();
    assertThat(tls(GATED, "internalTLS: false")).isFalse();
    assertThat(tls(PINNED, "internalTLS: true")).isTrue();
  }

  @Test
  void aRestoredStackHasInternalTlsIfItsWorkloadsDo() {
    cluster.set("a", "ingester", "{}", "{}");
    assertThat(tls(GATED, "{}")).isFalse();

    cluster.set(
        "b",
        "ingester",
        "{}",
        "template: {metadata: {annotations: {%s: d}}}".formatted(Keys.INTERNAL_CA_DIGEST));
    assertThat(tls(PINNED, "{}")).isTrue();
  }

  private boolean tls(String yaml, String status) {
    return SettingsInForce.internalTls(stack(yaml, status), cluster.observed());
  }

  private int revision(String status) {
    return SettingsInForce.templateRevision(stack(PINNED, status), cluster.observed());
  }
}
