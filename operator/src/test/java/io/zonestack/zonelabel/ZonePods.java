package io.zonestack.zonelabel;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.zonestack.api.Keys;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.Nodes;
import io.zonestack.kube.Json;
import io.zonestack.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Makes and reads pods for the labelling tests. */
final class ZonePods {
  static final String BOTH_KEYS = Nodes.REGION + ", " + Nodes.ZONE;

  private ZonePods() {}

  /** A zone-aware pod with these keys, left to the scheduler if it has no node. */
  static Pod pod(String name, String keys, String node) {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName(name)
            .addToLabels(Keys.ZONE_AWARE, Keys.ENABLED)
            .endMetadata()
            .withNewSpec()
            .withNodeName(node)
            .addNewContainer()
            .withName("app")
            .withImage("app:1")
            .endContainer()
            .endSpec()
            .build();
    if (keys != null) {
      pod.getMetadata().getAnnotations().put(Keys.ZONE_LABELS, keys);
    }
    return pod;
  }

  static Pod create(String namespace, Pod pod) {
    return client().pods().inNamespace(namespace).resource(pod).create();
  }

  static String zoneOf(String namespace, String name) {
    return zoneOf(client().pods().inNamespace(namespace).withName(name).get());
  }

  static String zoneOf(Pod pod) {
    return pod.getMetadata().getAnnotations().get(Keys.ZONE);
  }

  /** The name of some node in a zone of the shared cluster. */
  static String nodeIn(String zone) {
    return client()
        .nodes()
        .withLabel(Nodes.ZONE, zone)
        .list()
        .getItems()
        .get(0)
        .getMetadata()
        .getName();
  }

  /** Each node's zone under {@link #BOTH_KEYS}. */
  static Map<String, String> zonesOfNodes() {
    return client().nodes().list().getItems().stream()
        .map(Node::getMetadata)
        .collect(
            Collectors.toMap(
                ObjectMeta::getName,
                node ->
                    node.getLabels().get(Nodes.REGION) + "_" + node.getLabels().get(Nodes.ZONE)));
  }

  /**
   * Creates 200 pods, so many at once, and returns every state in which a watch saw one on a node.
   */
  static List<Pod> burst(String namespace, int atOnce) {
    List<Pod> seen = new CopyOnWriteArrayList<>();
    Watcher<Pod> recorder =
        new Watcher<>() {
          @Override
          public void eventReceived(Action action, Pod pod) {
            if (pod.getSpec().getNodeName() != null) {
              seen.add(pod);
            }
          }

          @Override
          public void onClose(WatcherException cause) {}
        };
    try (var quiet = TestCluster.get().kubelets().ignore(Kubelets.in(namespace));
        var watch = client().pods().inNamespace(namespace).withLabel("burst").watch(recorder)) {
      for (int first = 0; first < 200; first += atOnce) {
        createWave(namespace, first, first + atOnce, seen);
      }
      List<Pod> states = List.copyOf(seen);
      client().pods().inNamespace(namespace).withLabel("burst").withGracePeriod(0).delete();
      return states;
    }
  }

  /** Creates the pods from {@code first} to before {@code end}, and waits for their zones. */
  private static void createWave(String namespace, int first, int end, List<Pod> seen) {
    StringBuilder pods = new StringBuilder();
    for (int n = first; n < end; n++) {
      Pod pod = pod("burst-" + n, BOTH_KEYS, null);
      pod.getMetadata().getLabels().put("burst", "yes");
      pods.append(Json.tree(pod)).append('\n');
    }
    TestCluster.get()
        .kubectlWithInput(pods.toString(), "create", "--validate=false", "-n", namespace, "-f", "-")
        .orThrow();
    eventually(() -> assertThat(namesWithAZone(seen)).hasSize(end));
  }

  private static Set<String> namesWithAZone(List<Pod> pods) {
    return pods.stream()
        .filter(pod -> zoneOf(pod) != null)
        .map(pod -> pod.getMetadata().getName())
        .collect(Collectors.toSet());
  }

  static List<String> events(String namespace, String pod, String reason) {
    return client()
        .v1()
        .events()
        .inNamespace(namespace)
        .withField("involvedObject.name", pod)
        .withField("reason", reason)
        .list()
        .getItems()
        .stream()
        .map(Event::getMessage)
        .toList();
  }

  /** The operator's writes to pods in a namespace. */
  static List<AuditLog.Request> podWrites(String namespace) {
    return TestCluster.get().audit().writesBy(TestCluster.OPERATOR).stream()
        .filter(write -> write.resource().equals("pods") && write.namespace().equals(namespace))
        .toList();
  }

  static KubernetesClient client() {
    return TestCluster.get().client();
  }
}
