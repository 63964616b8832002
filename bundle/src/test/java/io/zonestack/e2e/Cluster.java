package io.zonestack.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.zonestack.bundle.Run;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The cluster that {@code -De2e.kubeconfig} names. No other is ever used. */
final class Cluster {
  static final String HOME = "zonestack-system";
  static final String ZONE_KEY = "topology.kubernetes.io/zone";
  static final String OPERATOR_IMAGE = System.getProperty("image.name");

  /** Starts the built command line. */
  static final List<String> COMMAND =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-XX:TieredStopAtLevel=1",
          "-jar",
          "../operator/target/zonestack.jar");

  private static final String KUBECONFIG =
      Objects.requireNonNull(
          System.getProperty("e2e.kubeconfig"),
          "Name a cluster that can be thrown away, with -De2e.kubeconfig=/absolute/path");

  static final KubernetesClient CLIENT = connect();

  private Cluster() {}

  private static KubernetesClient connect() {
    Config config = Config.fromKubeconfig(new File(KUBECONFIG));
    config.setRequestRetryBackoffLimit(0);
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  /**
   * Refuses a cluster that already has zonestack, because the tests delete the CRDs when they end.
   */
  static void requireUnused(int zones) {
    assertThat(kubectl("get customresourcedefinitions -o name"))
        .as("the CRDs of a cluster in which zonestack is not installed")
        .doesNotContain(".zonestack.io");
    assertThat(CLIENT.namespaces().withName(HOME).get()).as("namespace %s", HOME).isNull();
    assertThat(nodesByZone()).as("nodes by their label %s", ZONE_KEY).hasSize(zones);
  }

  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Duration.ofSeconds(Long.getLong("e2e.wait", 300)))
        .ignoreExceptions();
  }

  /** Runs kubectl; {@code words} are split at spaces, and {@code verbatim} are not. */
  static Run tryKubectl(String input, String words, String... verbatim) {
    List<String> command = new ArrayList<>(List.of("kubectl", "--kubeconfig", KUBECONFIG));
    command.addAll(List.of(words.split(" ")));
    command.addAll(List.of(verbatim));
    return Run.of(new ProcessBuilder(command), input);
  }

  /** Runs a shell script whose kubectl means this cluster, and returns what it prints. */
  static String shell(String script) {
    return Run.of(program(List.of("sh", "-eu")), script, Duration.ofMinutes(11)).output();
  }

  /** Cuts, restores or destroys a node of the cluster that {@code bundle/e2e} started. */
  static void lab(String verb, String node) {
    Run.of(new ProcessBuilder("lab/real-nodes", System.getProperty("e2e.lab"), verb, node), "")
        .output();
  }

  /** The built command line, with this cluster's kubeconfig; {@code words} are split at spaces. */
  static ProcessBuilder zonestack(String words) {
    List<String> command = new ArrayList<>(COMMAND);
    command.addAll(List.of(words.split(" ")));
    return program(command);
  }

  private static ProcessBuilder program(List<String> command) {
    ProcessBuilder program = new ProcessBuilder(command);
    program.environment().put("KUBECONFIG", KUBECONFIG);
    return program;
  }

  static String kubectl(String words, String... verbatim) {
    return tryKubectl("", words, verbatim).output();
  }

  static void apply(String namespace, String manifests) {
    tryKubectl(manifests, "apply --server-side -f - -n " + namespace).output();
  }

  /** A file beside these classes, with its {@code %s} filled in. */
  static String fixture(String name, Object... values) {
    try (InputStream in = Cluster.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).formatted(values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a namespace that admits only pods of the restricted Pod Security level. */
  static void createNamespace(String name) {
    kubectl("create namespace " + name);
    kubectl("label namespace " + name + " pod-security.kubernetes.io/enforce=restricted");
    await("the default service account")
        .until(() -> CLIENT.serviceAccounts().inNamespace(name).withName("default").get() != null);
  }

  static void deleteNamespace(String name) {
    kubectl("delete namespace --ignore-not-found --wait=false " + name);
    kubectl("delete deployments,statefulsets --all --wait=false -n " + name);
    kubectl("delete pods --all --force --wait=false -n " + name);
  }

  static Map<String, List<String>> nodesByZone() {
    return CLIENT.nodes().withLabel(ZONE_KEY).list().getItems().stream()
        .map(Node::getMetadata)
        .collect(
            Collectors.groupingBy(
                node -> node.getLabels().get(ZONE_KEY),
                TreeMap::new,
                Collectors.mapping(node -> node.getName(), Collectors.toList())));
  }

  /** The zone of a pod's node, read from the node and not from anything of the operator's. */
  static String zoneOf(Pod pod) {
    Node node = CLIENT.nodes().withName(pod.getSpec().getNodeName()).require();
    return node.getMetadata().getLabels().get(ZONE_KEY);
  }

  static List<Pod> pods(String namespace, String selector) {
    return CLIENT.pods().inNamespace(namespace).withLabelSelector(selector).list().getItems();
  }

  static boolean isUp(Pod pod) {
    return Readiness.isPodReady(pod) && !pod.isMarkedForDeletion();
  }

  static List<Pod> operatorPods() {
    return pods(HOME, "app.kubernetes.io/name=zonestack");
  }

  static void awaitOperator(int replicas) {
    await(replicas + " operator pods")
        .until(
            Cluster::operatorPods,
            pods -> pods.size() == replicas && pods.stream().allMatch(Cluster::isUp));
  }

  static void scaleOperator(int replicas) {
    kubectl("scale deployment/zonestack -n " + HOME + " --replicas " + replicas);
    awaitOperator(replicas);
  }

  static String webhookConfigurations() {
    return kubectl(
        "get mutatingwebhookconfiguration/zonestack validatingwebhookconfiguration/zonestack"
            + " --ignore-not-found -o name");
  }
}
