package io.zonestack.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class TemplateRevisionTest {
  @Test
  void theSpecWinsOverTheEnvironmentWhichWinsOverTheLatest() {
    assertThat(Stacks.plan().templateRevision()).isEqualTo(TemplateRevision.latest());
    assertThat(Stacks.plan(Stacks.stack(), on(1)).templateRevision())
        .isEqualTo(TemplateRevision.V1);
    assertThat(Stacks.plan(Stacks.stack("templateRevision: 2"), on(1)).templateRevision())
        .isEqualTo(TemplateRevision.V2);
    assertThat(Stacks.plan("templateRevision: 1").templateRevision())
        .isEqualTo(TemplateRevision.V1);
  }

  @Test
  void aProgramWrittenForTheFirstReleaseStaysOnRevisionOne() {
    Environment old = new Environment("loki", false, null, null, false, Map.of(), null);
    assertThat(Stacks.plan(Stacks.stack(), old).templateRevision()).isEqualTo(TemplateRevision.V1);
  }

  @Test
  void aStackThatALaterReleaseAppliedIsRefusedUntilItsSpecNamesAKnownRevision() {
    assertThat(Planner.plan(Stacks.stack(), on(99)).problems())
        .singleElement()
        .asString()
        .startsWith("spec.templateRevision: is unset and the stack is on 99, which this release");
    assertThat(Planner.plan(Stacks.stack("templateRevision: 1"), on(99)).problems()).isEmpty();
  }

  @Test
  void onlyAnOlderRevisionHasANewerOne() {
    assertThat(TemplateRevision.V1.newer()).contains(TemplateRevision.latest());
    assertThat(TemplateRevision.latest().newer()).isEmpty();
  }

  private static Environment on(int revision) {
    return Environment.builder().defaultTemplateRevision(revision).build();
  }
}
