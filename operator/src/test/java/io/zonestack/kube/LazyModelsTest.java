package io.zonestack.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.EmptyDirVolumeSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.zonestack.stack.model.StackFixtures;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LazyModelsTest {
  @Test
  void aPodIsReadAsFabric8ReadsIt() {
    ObjectNode pod =
        StackFixtures.tree(
            """
            metadata: {name: a, later: field, managedFields: [{fieldsV1: {"f:spec": {}}}]}
            spec:
              affinity: null
              volumes: [{name: tmp, emptyDir: {sizeLimit: 1Gi}}]
              containers:
                - {name: a, readinessProbe: {httpGet: {port: 80}}, livenessProbe: {tcpSocket: {port: http}}}
            """);

    assertThat(Json.as(pod, Pod.class))
        .isEqualTo(new KubernetesSerialization().unmarshal(pod.toString(), Pod.class));
  }

  @Test
  void onlyTheTypesThatAPodHasAreDescribed() {
    Set<Class<?>> described = new HashSet<>();
    var recorder =
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> made) {
            described.add(bean.getBeanClass());
            return made;
          }
        };

    Json.MAPPER
        .copy()
        .registerModule(new SimpleModule("recorder").setDeserializerModifier(recorder))
        .convertValue(StackFixtures.tree("spec: {volumes: [{emptyDir: {}}]}"), Pod.class);

    assertThat(described).contains(EmptyDirVolumeSource.class).doesNotContain(Affinity.class);
  }

  @Test
  void aNestedFieldOfTheWrongTypeIsStillRefused() {
    ObjectNode pod = StackFixtures.tree("spec: {affinity: [1]}");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Json.as(pod, Pod.class))
        .withMessageContaining("Affinity");
  }
}
