package io.zonestack.health;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.zonestack.api.Keys;
import java.util.List;
import java.util.Map;

/** Objects as the API server would return them. Node {@code node-Z} is in zone {@code Z}. */
final class Samples {
  static final Map<String, Map<String, String>> NODES =
      Map.of(
          "node-a", Map.of("zone", "a"),
          "node-b", Map.of("zone", "b"),
          "node-c", Map.of("zone", "c"),
          "node-d", Map.of("zone", "d"),
          "node-e", Map.of("zone", "e"),
          "node-bare", Map.of());

  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private Samples() {}

  static <T extends HasMetadata> T parse(Class<T> type, String yaml) {
    return YAML.unmarshal(yaml, type);
  }

  static RelatedObjects around(Pod... pods) {
    return RelatedObjects.of(List.of(pods), List.of(), NODES);
  }

  /** A ready, zone-aware pod of revision {@code new}, of the component that leads its name. */
  static Pod ready(String name, String zone) {
    return parse(
        Pod.class,
        """
        metadata:
          name: %1$s
          labels:
            app.kubernetes.io/component: %3$s
            loki.grafana.com/zone-aware: enabled
            controller-revision-hash: new
            pod-template-hash: new
          annotations:
            loki.grafana.com/availability-zone-labels: zone
            loki.grafana.com/availability-zone: %2$s
          ownerReferences: [{kind: StatefulSet, name: owner}]
        spec:
          nodeName: node-%2$s
          volumes: [{name: data, persistentVolumeClaim: {claimName: data-%1$s}}]
        status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
        """
            .formatted(name, zone, name.replaceFirst("-.*", "")));
  }

  static Pod withStatus(Pod pod, String status) {
    return new PodBuilder(pod)
        .withStatus(parse(Pod.class, "status: " + status).getStatus())
        .build();
  }

  static Pod waiting(Pod pod, String reason, String message) {
    return withStatus(
        pod,
        "{phase: Pending, containerStatuses: [{name: app, image: img, state: {waiting: {reason: %s, message: '%s'}}}]}"
            .formatted(reason, message));
  }

  static Pod crashing(Pod pod) {
    return waiting(pod, "CrashLoopBackOff", "back-off 10s");
  }

  static Pod outdated(Pod pod) {
    pod.getMetadata().getLabels().put("controller-revision-hash", "old");
    pod.getMetadata().getLabels().put("pod-template-hash", "old");
    return pod;
  }

  static Pod withoutZone(Pod pod) {
    pod.getMetadata().getAnnotations().remove(Keys.ZONE);
    return pod;
  }

  static Pod unschedulable(String name, String message) {
    Pod pod = withoutZone(ready(name, "a"));
    pod.getSpec().setNodeName(null);
    return withStatus(
        pod,
        "{phase: Pending, conditions: [{type: PodScheduled, status: 'False', message: \"%s\"}]}"
            .formatted(message));
  }

  static PersistentVolumeClaim boundClaim(String pod, String node) {
    return parse(
        PersistentVolumeClaim.class,
        """
        metadata: {name: data-%s, annotations: {volume.kubernetes.io/selected-node: %s}}
        spec: {volumeName: pv-1}
        status: {phase: Bound}
        """
            .formatted(pod, node));
  }

  static StatefulSet set(String name, int desired, int ready, int updated) {
    return parse(
        StatefulSet.class,
        """
        metadata:
          name: %1$s
          generation: 2
          labels: {app.kubernetes.io/component: %5$s}
          annotations: {zonestack.io/replication-factor: "3"}
        spec:
          replicas: %2$d
          updateStrategy: {type: OnDelete}
          selector: {matchLabels: {app.kubernetes.io/component: %5$s}}
          template:
            metadata:
              labels: {loki.grafana.com/zone-aware: enabled}
              annotations: {loki.grafana.com/availability-zone-labels: zone}
          volumeClaimTemplates: [{metadata: {name: data}}]
        status:
          observedGeneration: 2
          updateRevision: new
          replicas: %2$d
          readyReplicas: %3$d
          updatedReplicas: %4$d
        """
            .formatted(name, desired, ready, updated, name.replaceFirst("-.*", "")));
  }

  static Deployment deployment(String name, int desired, int total, int available, int updated) {
    return parse(
        Deployment.class,
        """
        metadata: {name: %1$s, generation: 2, labels: {app.kubernetes.io/component: %1$s}}
        spec: {replicas: %2$d, selector: {matchLabels: {app.kubernetes.io/component: %1$s}}}
        status:
          observedGeneration: 2
          replicas: %3$d
          readyReplicas: %4$d
          availableReplicas: %4$d
          updatedReplicas: %5$d
          conditions:
            - {type: Progressing, status: "True", message: 'ReplicaSet "%1$s-new" is progressing.'}
        """
            .formatted(name, desired, total, available, updated));
  }

  /** A verdict's outcome and status, as in {@code WAITING Pending}. */
  static String brief(HasMetadata object, RelatedObjects around) {
    Verdict verdict = Verdicts.of(object, around);
    return verdict.outcome() + " " + verdict.status();
  }
}
