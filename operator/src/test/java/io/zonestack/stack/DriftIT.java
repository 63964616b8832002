package io.zonestack.stack;

import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.TestStack.PINNED;
import static io.zonestack.testing.TestStack.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.testing.Cli;
import io.zonestack.testing.OperatorProcess;
import io.zonestack.testing.TestCluster;
import io.zonestack.testing.TestStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hand edits, dropped fields, forbidden changes, and the diff that explains them. */
class DriftIT {
  private static final String CLASS = "/spec/volumeClaimTemplates/0/spec/storageClassName";

  private static final String INGESTERS = "logs-ingester-eu-1a";

  private static OperatorProcess operator;
  private static TestStack stack;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    TestCluster.reset();
    operator = OperatorProcess.start();
    stack = TestStack.ready(PINNED);
  }

  @AfterAll
  static void stop() {
    operator.close();
  }

  @AfterEach
  void stillReady() {
    stack.awaitReady();
  }

  @Test
  void handEditsOfOurFieldsAreUndoneAndOthersSurvive() {
    String image = image();
    stack.kubectl("set", "image", "deployment/logs-querier", "loki=other:1");
    stack.kubectl("label", "deployment/logs-querier", "team=a");
    stack.kubectl("set", "env", "deployment/logs-query-frontend", "POD_IP=edited");
    stack.kubectl("scale", "deployment/logs-distributor", "--replicas=3");
    stack.kubectl("label", "service/logs-querier-http", Keys.MANAGED_BY + "-");
    stack.kubectl("delete", "poddisruptionbudget/logs-querier");
    stack.kubectl(
        "patch",
        "statefulset/logs-compactor",
        "--type=json",
        "-p",
        "- {op: remove, path: /spec/template/spec/containers/0/securityContext/capabilities/drop}");
    stack.kubectl(
        "patch",
        "statefulset",
        INGESTERS,
        "--type=merge",
        "-p",
        "spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}");

    eventually(
        () -> {
          assertThat(image()).isEqualTo(image);
          assertThat(stack.get(Kind.STATEFUL_SET, "logs-compactor").path("spec").findValue("drop"))
              .hasSize(1);
          assertThat(stack.get(Kind.DEPLOYMENT, "logs-query-frontend").path("spec").toString())
              .doesNotContain("edited");
          assertThat(stack.get(Kind.DEPLOYMENT, "logs-distributor").at("/spec/replicas").asInt())
              .isOne();
          assertThat(stack.names(Kind.SERVICE)).contains("logs-querier-http");
          assertThat(stack.names(Kind.PDB)).contains("logs-querier");
          assertThat(stack.get(Kind.STATEFUL_SET, INGESTERS).at("/spec/updateStrategy").toString())
              .isEqualTo("{\"type\":\"OnDelete\"}");
        });
    assertThat(stack.get(Kind.DEPLOYMENT, "logs-querier").at("/metadata/labels/team").asText())
        .isEqualTo("a");
    assertThat(operator.log().lines())
        .anyMatch(
            line ->
                line.contains(
                    "Deployment logs-querier (restarts pods): spec.template.spec.containers[loki].image: \"other:1\" -> \""
                        + image));
  }

  @Test
  void aFieldDroppedFromTheSpecIsRemovedAndTheChangeStandsInStatus() {
    stack
        .edit(
            "{template: {queryFrontend: {env: [{name: API_TOKEN, value: hunter2}], podLabels: {tier: gold}}}}")
        .awaitReady();
    JsonNode change = stack.component("query-frontend").path("lastChange");
    assertThat(change.path("summary").asText())
        .contains("labels.tier: (none) -> \"gold\"", "API_TOKEN")
        .doesNotContain("hunter2");
    assertThat(change.path("restarts").asBoolean()).isTrue();

    stack.edit("{template: {queryFrontend: null}}").awaitReady();

    assertThat(stack.get(Kind.DEPLOYMENT, "logs-query-frontend").path("spec").toString())
        .doesNotContain("gold", "API_TOKEN");
    assertThat(operator.log()).doesNotContain("hunter2");
  }

  @Test
  void aHandEditThatTheSpecTakesUpGoesWhenTheSpecDropsIt() {
    stack.kubectl("set", "resources", "deployment/logs-distributor", "--limits=memory=512Mi");
    stack.kubectl("set", "env", "deployment/logs-distributor", "TAKEN_UP=1", "FOREIGN=1");
    stack
        .edit(
            "{template: {distributor: {resources: {limits: {memory: 512Mi}}, env: [{name: TAKEN_UP, value: '1'}]}}}")
        .awaitReady();

    stack.edit("{template: {distributor: null}}").awaitSettled();

    assertThat(stack.get(Kind.DEPLOYMENT, "logs-distributor").path("spec").toString())
        .doesNotContain("512Mi", "TAKEN_UP")
        .contains("FOREIGN");
  }

  @Test
  void noWorkloadRollsToAConfigurationThatWasRefused() {
    TestStack full = TestStack.ready(PINNED);
    JsonNode querier = full.get(Kind.DEPLOYMENT, "logs-querier").path("spec");
    full.kubectl("create", "quota", "full", "--hard=configmaps=0");
    eventually(
        () ->
            assertThat(
                    TestCluster.get()
                        .kubectl("create", "cm", "x", "-n", full.namespace, "--dry-run=server")
                        .err())
                .contains("exceeded quota"));

    full.edit("{limits: {global: {ingestion: {ingestionRate: 9}}}}")
        .await("Degraded", "ChangeForbidden");
    full.reconcile();

    assertThat(full.get(Kind.DEPLOYMENT, "logs-querier").path("spec")).isEqualTo(querier);
    full.delete();
  }

  @Test
  void aStorageClassThatWasWrongFromTheStartIsNamedAndCanBeCorrected() {
    TestStack wrong = TestStack.of(SECRET, PINNED.replace("simulated", "absent"));
    wrong.await("Progressing", "Unschedulable");
    assertThat(Cli.inCluster("status", "logs", "-n", wrong.namespace).out())
        .containsPattern("Why +NoStorageClass");

    assertThat(wrong.edit("{storageClassName: simulated}").await("Degraded", "ChangeForbidden"))
        .contains("delete the StatefulSet and then its claims");
    wrong.kubectl("delete", "statefulsets,pvc", "-l", Keys.INSTANCE + "=logs", "--wait=false");

    wrong.awaitReady().delete();
  }

  @Test
  void anEmptyStorageClassReachesTheSetsOfANewStack() {
    TestStack fresh = TestStack.of(SECRET, PINNED.replace("simulated", "''"));
    fresh.await("Progressing", "Unschedulable");

    assertThat(fresh.list(Kind.STATEFUL_SET))
        .extracting(set -> set.at(CLASS).textValue())
        .containsOnly("");
    fresh.delete();
  }

  @Test
  void anEmptyStorageClassChangesNothingWhereTheSetsTakeTheDefault() {
    // These are the sets that 0.1.0 made for the empty class.
    TestStack old = TestStack.ready(PINNED.replace("simulated", "null"));
    old.awaitSettled();
    Map<String, String> pods = old.pods();
    String versions = "-o=jsonpath={.items[*].metadata['generation','annotations']}";
    String sets = old.kubectl("get", "statefulsets", versions);

    old.edit("{storageClassName: ''}").awaitReady();
    assertThat(old.kubectl("get", "zonestack/logs", "-o=jsonpath={.status.conditions[*].message}"))
        .contains("spec.storageClassName: \"\" has no effect");
    assertThat(old.kubectl("get", "statefulsets", versions)).isEqualTo(sets);
    assertThat(old.pods()).isEqualTo(pods);

    TestCluster.deleteUntilReplaced(old.namespace, "statefulset/logs-compactor", "orphan");
    eventually(
        () ->
            assertThat(old.list(Kind.STATEFUL_SET))
                .anyMatch(set -> Key.of(set).name().equals("logs-compactor"))
                .allMatch(set -> set.at(CLASS).isMissingNode()));
    old.delete();
  }

  @Test
  void replicasThatAnAutoscalerOwnsAreLeftAloneAndItGoesWhenItIsTurnedOff() {
    String requests = "resources: {requests: {cpu: 10m}}";
    stack.edit("{template: {querier: {replicas: 2, " + requests + "}}}").awaitReady();
    stack
        .edit(
            "{template: {querier: {replicas: null, autoscaling: {minReplicas: 1, maxReplicas: 5}}}}")
        .awaitReady();
    assertThat(queriers()).isEqualTo(2);

    stack.kubectl("scale", "deployment/logs-querier", "--replicas=3");
    stack.edit("{template: {querier: {podLabels: {edited: 'yes'}}}}").awaitReady();
    assertThat(queriers()).isEqualTo(3);

    stack.edit("{template: {querier: null}}").awaitSettled();
    assertThat(stack.names(Kind.HPA)).isEmpty();
    assertThat(queriers()).isEqualTo(3);
    assertThat(stack.await("Warning", "RiskySpec")).contains("querier.replicas: is not set");

    stack.edit("{template: {querier: {replicas: 2}}}").awaitReady();
    assertThat(queriers()).isEqualTo(2);
    stack.edit("{template: {querier: null}}").awaitReady();
    assertThat(queriers()).as("the size's default").isEqualTo(1);
  }

  @Test
  void aForbiddenChangeRaisesAConditionWhileTheRestApplies() {
    String message =
        stack
            .edit("{storageClassName: other, template: {indexGateway: {replicas: 2}}}")
            .await("Degraded", "ChangeForbidden");

    assertThat(message).contains("storage class cannot change from simulated to other");
    assertThat(stack.get(Kind.STATEFUL_SET, "logs-index-gateway").at("/spec/replicas").asInt())
        .isEqualTo(2);
    stack.edit("{storageClassName: simulated, template: {indexGateway: null}}");
  }

  @Test
  void aSelectorThatCannotChangeRaisesAConditionWhileTheRestApplies() {
    stack.edit("{managementState: Unmanaged}").await("Warning", "Unmanaged");
    ObjectNode foreign = stack.get(Kind.DEPLOYMENT, "logs-distributor");
    foreign.withObject("/metadata").retain("name", "labels");
    foreign.withObject("/spec/selector/matchLabels").put("generation", "old");
    foreign.withObject("/spec/template/metadata/labels").put("generation", "old");
    stack.kubectl("delete", "deployment/logs-distributor");
    stack.apply(foreign.toString());

    String message =
        stack
            .edit("{managementState: null, template: {distributor: {replicas: 2}}}")
            .await("Degraded", "ChangeForbidden");

    assertThat(message).contains("Deployment logs-distributor: spec.selector");
    assertThat(stack.get(Kind.DEPLOYMENT, "logs-distributor").at("/spec/replicas").asInt())
        .isEqualTo(2);
    stack.kubectl("delete", "deployment/logs-distributor");
    stack.edit("{template: {distributor: null}}");
  }

  @Test
  void objectsThatKubectlMadeAreAdoptedAndTheirDroppedFieldsGo() throws IOException {
    TestStack adopted = TestStack.of(SECRET);
    Path file =
        Files.writeString(
            folder.resolve("by-hand.yaml"), PINNED + "    querier: {podLabels: {tier: gold}}\n");
    adopted.apply(Cli.run("render", "-f", file.toString()).out());
    String uid = Generation.of(adopted.get(Kind.DEPLOYMENT, "logs-querier")).uid();

    adopted.apply(PINNED);

    ObjectNode querier = adopted.awaitReady().get(Kind.DEPLOYMENT, "logs-querier");
    assertThat(Generation.of(querier).uid()).isEqualTo(uid);
    assertThat(querier.path("spec").toString()).doesNotContain("gold");
    adopted.delete();
  }

  @Test
  void anIngesterSetThatIsMadeAnewKeepsThePodsThatItLeftBehind() throws IOException {
    TestStack shrinking = TestStack.ready(PINNED.replace("replicas: 3", "replicas: 6"));
    Map<String, String> pods = shrinking.pods();
    Path file = Files.writeString(folder.resolve("fewer.yaml"), PINNED);
    assertThat(Cli.inCluster("diff", "-n", shrinking.namespace, "-f", file.toString()).out())
        .containsPattern("REMOVES\n(eu_eu-1[abc] +logs-ingester-eu-1[abc]-1\n){3}$");
    // No simulated ingester answers the call to prepare, so this downscale is held.
    shrinking.edit("{template: {ingester: {replicas: 3}}}").await("Progressing", "PrepareFailed");

    TestCluster.deleteUntilReplaced(
        shrinking.namespace, "statefulset/logs-ingester-eu-1c", "orphan");

    eventually(
        () ->
            assertThat(
                    shrinking
                        .get(Kind.STATEFUL_SET, "logs-ingester-eu-1c")
                        .at("/status/readyReplicas")
                        .asInt())
                .isEqualTo(2));
    assertThat(shrinking.pods()).isEqualTo(pods);
    shrinking.delete();
  }

  @Test
  void revertingAnImageGoesBackToTheStacksDefault() {
    String image = image();
    assertThat(stack.edit("{image: 'loki:missing'}").await("Degraded", "CanaryFailed"))
        .contains("cannot get the image loki:missing");

    stack.edit("{image: null}").awaitReady();

    assertThat(image()).isEqualTo(image);
  }

  @Test
  void volumesGrowWithNoPodLostAndDoNotShrink() {
    TestStack growing = TestStack.ready(PINNED);
    Map<String, String> pods = growing.pods();

    growing.edit("{template: {ingester: {storageSize: 20Gi}}}").awaitReady();

    eventually(
        () ->
            assertThat(growing.list(Kind.PVC))
                .filteredOn(claim -> Key.of(claim).name().contains("ingester"))
                .extracting(claim -> claim.at("/status/capacity/storage").asText())
                .containsExactly("20Gi", "20Gi", "20Gi"));
    assertThat(growing.pods()).isEqualTo(pods);
    assertThat(
            growing
                .edit("{template: {ingester: {storageSize: 15Gi}}}")
                .await("Warning", "RiskySpec"))
        .contains("is 15Gi, but claim data-logs-ingester-eu-1a-0 has 20Gi");
    assertThat(
            growing
                .edit("{template: {ingester: {storageSize: 1Gi}}}")
                .await("Degraded", "ChangeForbidden"))
        .contains("cannot shrink");
    growing.delete();
  }

  @Test
  void diffShowsWhatWouldChangeAndChangesNothing() throws IOException {
    int writes = stack.awaitSettled();
    Map<String, String> pods = stack.pods();

    assertThat(diff(stack.kubectl("get", "zonestack", "logs", "-o", "yaml")))
        .isEqualTo(new Cli(0, stack.namespace + "/logs  UNCHANGED\n", ""));

    Cli more =
        diff(PINNED.replace("{replicas: 3}", "{replicas: 3, resources: {requests: {cpu: 2000m}}}"));
    assertThat(more.exitCode()).as(more.err()).isOne();
    assertThat(more.out())
        .contains(
            "update StatefulSet " + INGESTERS + "  (restarts pods)",
            "containers[loki].resources.requests.cpu: (none) -> \"2\"")
        .containsPattern("eu_eu-1b +logs-ingester-eu-1b-0")
        .doesNotContain("querier");

    JsonNode tenant =
        Json.MAPPER
            .readTree(
                diff(
                        PINNED + "  limits: {tenants: {a: {ingestion: {ingestionRate: 8}}}}\n",
                        "-o",
                        "json")
                    .out())
            .get(0);
    assertThat(tenant.path("restarts")).isEmpty();
    assertThat(tenant.at("/changes/0/differences/0/path").asText())
        .endsWith("overrides.a.ingestion_rate_mb");

    assertThat(diff(PINNED.replace("factor: 3", "factor: 2")).out())
        .contains("warn   spec.replication.factor");
    assertThat(
            diff(PINNED.replace("eu-1c", "eu-1c, eu-1x").replace("replicas: 3", "replicas: 4"))
                .out())
        .contains("warn   no node that ingesters may run on is in eu-1x");

    Cli rotated = diff(SECRET.replace("hunter2-first", "hunter2-next") + "---\n" + PINNED);
    assertThat(rotated.out()).contains("secret-digest").doesNotContain("hunter2");

    assertThat(diff(SECRET.replace("stringData", "data") + "---\n" + PINNED).err())
        .contains("not base64")
        .doesNotContain("hunter2");

    Cli invalid = diff(PINNED.replace("size:", "sise:"));
    assertThat(invalid.exitCode()).isEqualTo(2);
    assertThat(invalid.err()).contains("spec.sise", "size");

    assertThat(diff(PINNED.replace("name: logs", "name: fresh")).out())
        .contains("create StatefulSet fresh-ingester-eu-1a");
    assertThat(stack.awaitSettled()).isEqualTo(writes);
    assertThat(stack.pods()).isEqualTo(pods);
  }

  @Test
  void diffWarnsOfARiskySpecAlsoWhenNothingWouldChange() throws IOException {
    String risky = PINNED.replace("factor: 3", "factor: 2");
    TestStack warned = TestStack.ready(risky);
    warned.awaitSettled();
    Path file = Files.writeString(folder.resolve("risky.yaml"), risky);

    Cli same = Cli.inCluster("diff", "-n", warned.namespace, "-f", file.toString());

    assertThat(same.exitCode()).isZero();
    assertThat(same.out()).contains("UNCHANGED\nwarn   spec.replication.factor");
    warned.delete();
  }

  private Cli diff(String yaml, String... flags) throws IOException {
    Path file = Files.writeString(folder.resolve("stack.yaml"), yaml);
    return Cli.inCluster(
        Stream.concat(
                Stream.of("diff", "-n", stack.namespace, "-f", file.toString()), Stream.of(flags))
            .toArray(String[]::new));
  }

  private static String image() {
    return stack
        .get(Kind.DEPLOYMENT, "logs-querier")
        .at("/spec/template/spec/containers/0/image")
        .asText();
  }

  private static int queriers() {
    return stack.get(Kind.DEPLOYMENT, "logs-querier").at("/spec/replicas").asInt();
  }
}
