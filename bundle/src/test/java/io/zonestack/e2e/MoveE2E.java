package io.zonestack.e2e;

import static io.zonestack.e2e.Cluster.CLIENT;
import static io.zonestack.e2e.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.bundle.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Follows docs/migrating.md under steady pushes, with the manual's own commands where it can. The
 * ZoneStack "logs" stands in for the LokiStack, and "logs2" takes over its bucket.
 */
@EnabledIfSystemProperty(named = "e2e.image.loki", matches = ".+")
@ExtendWith(Evidence.class)
class MoveE2E {
  private static final String NAMESPACE = "e2e-move";
  private static final String OLD_SERVICE = "logs-gateway-http";
  private static final String NEW_SERVICE = "logs2-gateway-http";

  /** How often index gateways look for new files. Loki's default is 5m. */
  private static final String RESYNC = System.getProperty("e2e.resync", "10s");

  private final Deque<Runnable> afterEach = new ArrayDeque<>();
  private final LiveStack old = new LiveStack(NAMESPACE);
  private final Instant since = Instant.now();

  @AfterEach
  void stop() {
    afterEach.forEach(Runnable::run);
  }

  @Test
  void aMoveInOneBucketFailsNoPushAndLosesNoLine() throws IOException {
    startOldStack();
    startNewStackWithAWrongKeyAndMendIt();
    Set<String> newPods = podIds();

    moveClientTo(NEW_SERVICE);
    Instant moved = Instant.now();
    int hidden = await("a first query").until(this::missing, any -> true);
    assertThat(hidden).as("lines that only the old ingesters have").isPositive();
    runManual("get --raw", "exit_cleanly");
    Instant exited = Instant.now();
    assertThat(old.pods())
        .filteredOn(pod -> LiveStack.componentOf(pod).equals("ingester"))
        .map(pod -> pod.getStatus().getContainerStatuses().get(0).getLastState().getTerminated())
        .hasSize(3)
        .allMatch(exit -> exit != null && exit.getExitCode() == 0);
    awaitEveryLine("once the old ingesters have exited");
    System.out.printf(
        "%d lines were out of sight for %d s, of which the ingesters' exits took %d s; resync %s%n",
        hidden,
        Duration.between(moved, Instant.now()).toSeconds(),
        Duration.between(moved, exited).toSeconds(),
        RESYNC);

    handOverCompaction();
    assertThat(podIds()).containsAll(newPods).hasSize(newPods.size() + 1);
    awaitEveryLine("after the new compactor's first run");

    String account = kubectl("get serviceaccount/logs -o jsonpath={.metadata.uid}");
    runManual("ownerReferences");
    await("no old pod").until(old::pods, List::isEmpty);
    runManual("serviceAliases");
    String labels = "http://%s.%s.svc.cluster.local:8080/loki/api/v1/labels";
    String ask =
        "wget -qO- --header 'X-Scope-OrgID: e2e' " + labels.formatted(OLD_SERVICE, NAMESPACE);
    await("an answer under the old name").until(() -> inClient(ask).contains("job"));
    moveClientTo(OLD_SERVICE);
    awaitEveryLine("with the old stack gone, and its Service's name taken over");
    assertThat(kubectl("get serviceaccount/logs -o jsonpath={.metadata.uid}")).isEqualTo(account);
    awaitReady();
    assertThat(pushes()).allMatch(push -> push.startsWith("ok "));
  }

  private void startOldStack() throws IOException {
    Cluster.requireUnused(3);
    BundleInstall bundle = new BundleInstall();
    afterEach.push(bundle::uninstall);
    bundle.install();
    afterEach.push(old::delete);
    old.startMinio();
    Pod minio = CLIENT.pods().inNamespace(NAMESPACE).withName("minio").require();
    String password =
        minio.getSpec().getContainers().get(0).getEnv().stream()
            .filter(variable -> variable.getName().equals("MINIO_ROOT_PASSWORD"))
            .findFirst()
            .orElseThrow()
            .getValue();
    Cluster.apply(NAMESPACE, Cluster.fixture("bucket.yaml", NAMESPACE, password));
    Cluster.apply(
        NAMESPACE,
        Cluster.fixture("bucket.yaml", NAMESPACE, "wrong")
            .replace("{name: bucket}", "{name: wrong}"));
    Cluster.apply(NAMESPACE, convert(""));
    old.awaitSettled(3);
    Cluster.apply(NAMESPACE, Cluster.fixture("move-client.yaml", Probe.IMAGE, NAMESPACE));
    awaitMorePushes(OLD_SERVICE);
  }

  /** With no compactor, the index gateway must show a wrong key, and then be the canary. */
  private void startNewStackWithAWrongKeyAndMendIt() throws IOException {
    runManual("allowed-stacks");
    Cluster.apply(NAMESPACE, convert(" --name logs2").replace("name: bucket", "name: wrong"));
    await("the wrong key in the status")
        .until(() -> condition("Degraded"), text -> text.matches("(?s)True .*index-gateway.*"));
    kubectl("patch zonestack/logs2 --type merge -p", "spec: {storage: {secret: {name: bucket}}}");
    awaitReady();
    assertThat(condition("Ready")).contains("the compactor is suspended");
    assertThat(condition("Warning")).contains("no compactor runs");
    assertThat(pods()).map(LiveStack::componentOf).contains("ingester").doesNotContain("compactor");
  }

  private void handOverCompaction() throws IOException {
    runManual("suspended");
    awaitReady();
    assertThat(old.pods())
        .map(LiveStack::componentOf)
        .contains("ingester")
        .doesNotContain("compactor");
    String metrics =
        "/api/v1/namespaces/" + NAMESPACE + "/pods/logs2-compactor-0:3100/proxy/metrics";
    await("a compaction")
        .untilAsserted(
            () ->
                assertThat(kubectl("get --raw " + metrics))
                    .containsPattern("compact_tables_operation_total\\{status=\"success\"} [1-9]"));
    assertThat(condition("Warning")).doesNotContain("compactor");
  }

  private static String convert(String flags) {
    String lokiStack =
        Cluster.fixture(
            "move-lokistack.yaml", System.getProperty("e2e.image.loki"), NAMESPACE, RESYNC);
    return Run.of(Cluster.zonestack("convert -f -" + flags), lokiStack).output();
  }

  /** Runs, on the stand-in, the one block of the manual that has each of these texts. */
  private static void runManual(String... texts) throws IOException {
    List<String> blocks =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/migrating.md")))
            .results()
            .map(block -> block.group(1))
            .filter(block -> Stream.of(texts).anyMatch(block::contains))
            .toList();
    assertThat(blocks).hasSize(texts.length);
    String commands = String.join("", blocks).replace("lokistack", "zonestack");
    Cluster.shell("NS=" + NAMESPACE + " OLD=logs NEW=logs2\n" + commands);
  }

  private void moveClientTo(String service) {
    inClient("echo " + service + " > /tmp/next && mv /tmp/next /tmp/target");
    awaitMorePushes(service);
  }

  private void awaitMorePushes(String service) {
    int before = await("the client's log").until(this::pushes, any -> true).size();
    await("pushes to " + service)
        .until(
            this::pushes,
            all ->
                all.stream().skip(before).filter(push -> push.startsWith("ok " + service)).count()
                    > 5);
  }

  private void awaitEveryLine(String when) {
    await("every line " + when).atMost(Duration.ofMinutes(8)).until(this::missing, n -> n == 0);
    List<String> pushes = pushes();
    System.out.printf(
        "%s, after %d s: every acknowledged line was read back; %d of %d pushes failed%n",
        when,
        Duration.between(since, Instant.now()).toSeconds(),
        pushes.stream().filter(push -> !push.startsWith("ok ")).count(),
        pushes.size());
  }

  /** How many acknowledged lines the new stack does not return. */
  private int missing() throws IOException {
    Set<String> lines = new HashSet<>();
    pushes().stream()
        .filter(push -> push.startsWith("ok "))
        .forEach(push -> lines.add(push.substring(push.lastIndexOf(' ') + 1)));
    Loki.Reader reader = new Loki(NAMESPACE, "services/logs2-query-frontend-http").reader();
    lines.removeAll(reader.lines("{job=\"move\"}", since));
    return lines.size();
  }

  private List<String> pushes() {
    return CLIENT.pods().inNamespace(NAMESPACE).withName("client").getLog().lines().toList();
  }

  /** Waits until the new stack is Ready with its latest spec. */
  private static void awaitReady() {
    Run.of(Cluster.zonestack("wait logs2 --timeout 5m -n " + NAMESPACE), "").output();
  }

  private static String condition(String type) {
    String path = ".status.conditions[?(@.type==\"" + type + "\")]";
    return kubectl(
        "get zonestack/logs2 -o", "jsonpath={range " + path + "}{.status} {.message}{end}");
  }

  private static List<Pod> pods() {
    return Cluster.pods(NAMESPACE, "app.kubernetes.io/instance=logs2");
  }

  private static Set<String> podIds() {
    return pods().stream()
        .filter(Cluster::isUp)
        .map(pod -> pod.getMetadata().getUid())
        .collect(Collectors.toSet());
  }

  private static String inClient(String script) {
    return kubectl("exec client -- sh -c", script);
  }

  private static String kubectl(String words, String... verbatim) {
    return Cluster.kubectl("-n " + NAMESPACE + " " + words, verbatim);
  }
}
