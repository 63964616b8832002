package io.zonestack.release;

import static io.zonestack.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.zonestack.devcluster.Kubelets;
import io.zonestack.devcluster.SimulatedIngesters;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes a stack through a downscale and a held rollout, and checks that the commands still print,
 * and the operator still stores, every key that 0.1.0 did. The frozen files hold what the released
 * operator and commands gave in this scenario.
 */
class ReleasedFormatsIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String STACK =
      TestStack.withoutRegion(TestStack.PINNED)
          + """
              querier: {autoscaling: {minReplicas: 1, maxReplicas: 2}}
            rollout: {minTimeBetweenZoneDownscales: 12h}
          """;

  private static final String WARNING =
      """
      apiVersion: v1
      kind: Event
      metadata: {name: probe}
      involvedObject: {kind: Pod, namespace: %s, name: %s, uid: "%s"}
      type: Warning
      reason: Unhealthy
      message: Readiness probe failed
      """;

  /** Matches the paths whose values scripts and old replicas depend on. */
  private static final Pattern CONSTANT =
      Pattern.compile(
          ".*\\.(outcome|action|rollout|reason|group|kind|version|purpose|finalizers\\[]|zonestack.io/(ledger|group))");

  private final Set<String> facts = new ConcurrentSkipListSet<>();
  private final List<ConfigMap> configMapVersions = new CopyOnWriteArrayList<>();

  @Test
  void everyReleasedKeyIsStillPrintedAndStored(@TempDir Path folder) throws IOException {
    TestCluster.reset();
    String others = TestCluster.namespace("release", Map.of("zonestack.io/guard", "enabled"));
    TestStack stack = TestStack.of(TestStack.SECRET);
    var configMaps = TestCluster.get().client().configMaps().inNamespace(stack.namespace);
    try (OperatorProcess operator = OperatorProcess.start("--log-format", "json").awaitLeading();
        var unused = new SimulatedIngesters(TestCluster.get().kubelets())) {
      var watch = configMaps.watch(recorder());
      TestCluster.apply(others, contentOf(getClass().getResource("workloads.yaml")));
      stack.apply(STACK.replace("replicas: 3", "replicas: 6"));
      atRest(stack, folder.resolve("changed.yaml"));
      whileHeld(stack);
      watch.close();
      otherWorkloads(others);
      noteObjects(stack.namespace);
      String line =
          operator.log().lines().filter(each -> each.startsWith("{")).findFirst().orElseThrow();
      note("log ", JSON.readTree(line));
    }
    withoutTheOperator(others);
    for (ConfigMap version : configMapVersions) {
      noteConfigMap(version);
    }

    assertThat(missing("json-keys.txt")).as("keys that the commands no longer print").isEmpty();
    assertThat(missing("stored-keys.txt")).as("keys that the operator no longer stores").isEmpty();
  }

  @AfterAll
  static void removeWorkloads() {
    TestCluster.reset();
  }

  private void atRest(TestStack stack, Path file) throws IOException {
    stack.awaitReady();
    await("status .verdict.outcome = \"SUCCEEDED\"", "status", "logs", "-n", stack.namespace);
    run("zones", "-n", stack.namespace);
    Files.writeString(
        file,
        STACK
            .replace("querier:", "distributor:")
            .replace("replicas: 3", "replicas: 3, podLabels: {release: two}"));
    run("diff", "-f", file.toString(), "-n", stack.namespace);
    note("render ", JSON.readTree(command("render", "-f", file.toString(), "-o", "json")));
    note("convert ", JSON.readTree(command("convert", "-f", file.toString(), "-o", "json")));
    note("install ", JSON.readTree(command("install", "-o", "json")));
  }

  private void whileHeld(TestStack stack) throws IOException {
    String[] status = {"status", "logs", "-n", stack.namespace};
    stack.edit("{template: {ingester: {replicas: 3}}}");
    await("status .disruptions.downscale.reason = \"TooSoon\"", status);
    run("zones", "logs", "-n", stack.namespace);
    stack.edit("{rollout: {paused: true}, template: {ingester: {podLabels: {release: two}}}}");
    await("status .disruptions.rollout.reason = \"Paused\"", status);
    await("status .cause string", status);

    String pod = "logs-ingester-eu-1a-0";
    String[] zones = {"zones", "logs", "-n", stack.namespace};
    Kubelets kubelets = TestCluster.get().kubelets();
    try (var unused = kubelets.holdUnready(Kubelets.named(stack.namespace, pod))) {
      stack.apply(WARNING.formatted(stack.namespace, pod, stack.pods().get(pod)));
      await("zones .groups[].zones[].eviction.reason = \"OtherZoneShort\"", zones);
      await("status .event string", status);
    }
    stack.kubectl(
        "annotate", "--overwrite", "pod", pod, "loki.grafana.com/availability-zone=other");
    await("zones .pods[].problem string", zones);
  }

  /**
   * An edit that no operator has seen is the one case in which an autoscaler's status gives advice.
   */
  private void withoutTheOperator(String namespace) throws IOException {
    String patch = "{metadata: {finalizers: null}, spec: {maxReplicas: 5}}";
    TestCluster.get()
        .kubectl(
            "patch",
            "zoneautoscaler",
            "web",
            "far",
            "-n",
            namespace,
            "--type=merge",
            "-p",
            "---\n" + patch)
        .orThrow();
    noteAutoscaler("far", namespace);
  }

  private Set<String> noteAutoscaler(String name, String namespace) throws IOException {
    String text = command("status", "zoneautoscaler/" + name, "-n", namespace, "-o", "json");
    return note("autoscaler-status ", JSON.readTree(text));
  }

  private void otherWorkloads(String namespace) {
    var configMaps = TestCluster.get().client().configMaps().inNamespace(namespace);
    eventually(
        () -> {
          assertThat(noteAutoscaler("web", namespace))
              .contains("autoscaler-status .members[].desiredReplicas number");
          assertThat(noteAutoscaler("far", namespace))
              .contains("autoscaler-status .members[].clusterSecret string");
          run("zones", "-n", namespace);
          noteObjects(namespace);
          List<ConfigMap> ledgers = configMaps.withLabel("zonestack.io/ledger").list().getItems();
          assertThat(ledgers).hasSize(3);
          configMapVersions.addAll(ledgers);
        });
  }

  private void noteObjects(String namespace) throws IOException {
    String kinds =
        "services,pods,statefulsets,deployments,hpa,pdb,zoneautoscalers,validatingwebhookconfigurations";
    String list = TestCluster.get().kubectl("get", kinds, "-n", namespace, "-o", "json").orThrow();
    for (JsonNode object : JSON.readTree(list).path("items")) {
      note(object.path("kind").asText() + " ", object.path("metadata"));
    }
  }

  private void noteConfigMap(ConfigMap configMap) throws IOException {
    String name = configMap.getMetadata().getName();
    if (name.startsWith("zonestack-")) {
      note(name + " ", JSON.valueToTree(configMap.getMetadata()));
      for (var entry : configMap.getData().entrySet()) {
        note(name + " " + entry.getKey() + " ", JSON.readTree(entry.getValue()));
      }
    }
  }

  /** Keeps every version, because a ledger has reservations and a finalizer only for a moment. */
  private Watcher<ConfigMap> recorder() {
    return new Watcher<>() {
      @Override
      public void eventReceived(Action action, ConfigMap configMap) {
        configMapVersions.add(configMap);
      }

      @Override
      public void onClose(WatcherException cause) {}
    };
  }

  private void await(String fact, String... arguments) {
    eventually(() -> assertThat(run(arguments)).contains(fact));
  }

  private Set<String> run(String... arguments) throws IOException {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("-o", "json"));
    return note(arguments[0] + " ", JSON.readTree(command(all.toArray(String[]::new))));
  }

  private static String command(String... arguments) {
    boolean offline = List.of("render", "convert", "install").contains(arguments[0]);
    Cli cli = offline ? Cli.run(arguments) : Cli.inCluster(arguments);
    assertThat(cli.exitCode()).as(cli.err()).isIn(0, 1);
    return cli.out();
  }

  private Set<String> note(String source, JsonNode json) {
    Set<String> found = JsonFacts.of(source, json, CONSTANT.asMatchPredicate());
    facts.addAll(found);
    return found;
  }

  private List<String> missing(String file) {
    return Frozen.lines(file).stream().filter(fact -> !facts.contains(fact)).toList();
  }
}
