package io.zonestack.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.zonestack.api.Keys;
import io.zonestack.kube.Json;
import io.zonestack.stack.model.ResourceFingerprint;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrimTest {
  private static final Map<String, String> LABELS = Map.of("example.com/team", "logs");
  private static final Map<String, String> READ =
      Map.ofEntries(
          Map.entry(Keys.ZONE, "eu-1a"),
          Map.entry(Keys.SECRET_DIGEST, "1"),
          Map.entry("deployment.kubernetes.io/revision", "2"),
          Map.entry("volume.kubernetes.io/selected-node", "a"));

  @Test
  void aPodKeepsItsLabelsAndStatusAndOnlyTheAnnotationsThatAreRead() {
    ObjectNode object = annotated();
    object.putObject("status").put("podIP", "10.0.0.1");

    Pod pod = Trim.pod(object);

    assertThat(pod.getMetadata().getAnnotations()).isEqualTo(READ);
    assertThat(pod.getMetadata().getLabels()).isEqualTo(LABELS);
    assertThat(pod.getStatus().getPodIP()).isEqualTo("10.0.0.1");
  }

  @Test
  void aWorkloadIsCutLikewiseAndHasTheSameFingerprintCachedAndLive() {
    ObjectNode live = annotated();
    live.putObject("spec").set("template", annotated());

    StatefulSet cached = Trim.workload(live.deepCopy(), StatefulSet.class);

    assertThat(cached.getMetadata().getAnnotations()).isEqualTo(READ);
    assertThat(cached.getSpec().getTemplate().getMetadata().getAnnotations()).isEqualTo(READ);
    assertThat(ResourceFingerprint.of(cached.getMetadata()))
        .isEqualTo(ResourceFingerprint.of(live));
  }

  private static ObjectNode annotated() {
    ObjectNode object = Json.object();
    ObjectNode metadata = object.putObject("metadata").put("generation", 1);
    metadata.set("labels", Json.tree(LABELS));
    metadata.set("annotations", Json.tree(READ).put("example.com/notes", "many kilobytes"));
    return object;
  }
}
