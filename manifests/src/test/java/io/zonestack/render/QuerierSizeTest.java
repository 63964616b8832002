package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Stacks;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A querier's workers and chunk cache follow its resources. */
class QuerierSizeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "size: 1x.demo | ''",
        "size: 1x.pico | 3 256",
        "size: 1x.small | 4 500",
        "size: 1x.medium | 6 500",
        "{size: 1x.demo, template: {querier: {resources: {limits: {cpu: 4500m, memory: 512Mi}}}}} | 5",
        "config: {querier: {max_concurrent: 9}} | 500",
        "templateRevision: 1 | ''"
      })
  void theFlagsHaveTheseValues(String edit, String values) {
    assertThat(
            templates(true, edit)
                .get(0)
                .at("/spec/containers/0/args")
                .valueStream()
                .map(JsonNode::asText)
                .filter(flag -> flag.matches(".*(max-concurrent|max-size-mb)=.*"))
                .map(flag -> flag.substring(flag.indexOf('=') + 1))
                .collect(Collectors.joining(" ")))
        .isEqualTo(values);
  }

  @Test
  void itsResourcesRestartNoOtherComponent() {
    assertThat(
            templates(false, "template: {querier: {resources: {requests: {cpu: 9, memory: 1Gi}}}}"))
        .isNotEmpty()
        .isEqualTo(templates(false, "{}"));
  }

  private static List<JsonNode> templates(boolean ofQuerier, String edit) {
    return Renderer.trees(Stacks.plan(edit)).stream()
        .map(object -> object.at("/spec/template"))
        .filter(JsonNode::isObject)
        .filter(
            pod ->
                ofQuerier
                    == pod.at("/metadata/labels").path(Keys.COMPONENT).asText().equals("querier"))
        .toList();
  }
}
