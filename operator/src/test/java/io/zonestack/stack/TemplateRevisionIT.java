package io.zonestack.stack;

import static io.zonestack.testing.TestStack.PINNED;
import static io.zonestack.testing.TestStack.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.devcluster.AuditLog;
import io.zonestack.kube.Kind;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.testing.Cli;
import io.zonestack.testing.TestStack;
import io.zonestack.testing.WithOperator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stack keeps its template revision until its spec names another. */
class TemplateRevisionIT extends WithOperator {
  private static final int LATEST = TemplateRevision.latest().number();
  private static final String ANNOTATION = "zonestack.io/template-revision";

  private TestStack stack;

  @TempDir Path folder;

  @AfterEach
  void remove() {
    stack.delete();
  }

  @Test
  void aNewStackTakesTheLatestAndKeepsItThroughARestore() throws IOException {
    stack = TestStack.ready(PINNED);
    assertRevision(LATEST);
    assertThat(
            stack.writes().stream()
                .filter(AuditLog.Request::isWrite)
                .map(AuditLog.Request::resource))
        .as("the status is stored first")
        .startsWith("zonestacks");
    int mark = stack.awaitSettled();

    patchStatus("- {op: remove, path: /status}");

    assertRevision(LATEST);
    assertOnlyStatusWrittenSince(mark);
    assertThat(diff(PINNED).exitCode()).isZero();
    assertThat(diff(PINNED + "  templateRevision: 1").out())
        .contains("update Deployment logs-querier", ANNOTATION + "]: \"" + LATEST + "\" -> (none)");
  }

  @Test
  void aStackStaysOnRevisionOneUntilItIsRaised() throws IOException {
    stack = TestStack.ready(PINNED + "  templateRevision: 1\n");
    int mark = stack.awaitSettled();

    stack.edit("{templateRevision: null}");
    assertRevision(1);
    // This is the status that release 0.1.0 leaves behind, and then that of a restore.
    patchStatus(
        "- {op: remove, path: /status/templateRevision}\n- {op: remove, path: /status/newerTemplateRevision}");
    assertRevision(1);
    patchStatus("- {op: remove, path: /status}");
    assertRevision(1);
    assertOnlyStatusWrittenSince(mark);

    Cli raised = diff(PINNED + "  templateRevision: " + LATEST);
    assertThat(raised.exitCode()).isOne();
    assertThat(raised.out()).contains(ANNOTATION + "]: (none) -> \"" + LATEST + "\"");
    stack.edit("{templateRevision: " + LATEST + "}");
    assertRevision(LATEST);
    stack.edit("{templateRevision: 1}");
    assertRevision(1);
  }

  @Test
  void trafficStaysInItsZoneByDefaultOnlyFromRevisionTwo() {
    stack = TestStack.ready(PINNED.replace("keepTrafficInZone: false", ""));
    stack.awaitSettled();
    assertThat(trafficDistributions()).containsExactly("PreferClose", "PreferClose");
    assertThat(stack.pods().keySet()).filteredOn(pod -> pod.contains("distributor")).hasSize(3);

    stack.edit("{templateRevision: 1}");
    assertRevision(1);
    assertThat(trafficDistributions()).isEmpty();
    assertThat(stack.get(Kind.DEPLOYMENT, "logs-distributor").at("/spec/replicas").asInt()).isOne();
  }

  @Test
  void aRevisionThatThisReleaseLacksIsRefused() {
    stack = TestStack.of(SECRET, PINNED + "  templateRevision: 999\n");

    assertThat(stack.await("Degraded", "InvalidSpec")).contains("spec.templateRevision");
    assertThat(stack.names(Kind.STATEFUL_SET)).isEmpty();
  }

  private void assertRevision(int revision) {
    JsonNode status = stack.awaitReady().status();
    assertThat(status.path("templateRevision").asInt()).isEqualTo(revision);
    assertThat(status.path("newerTemplateRevision").asInt())
        .isEqualTo(revision == LATEST ? 0 : LATEST);
    assertThat(
            Stream.concat(
                stack.list(Kind.STATEFUL_SET).stream(), stack.list(Kind.DEPLOYMENT).stream()))
        .hasSize(8)
        .allSatisfy(
            workload -> {
              assertThat(workload.at("/metadata/annotations").path(ANNOTATION).asInt(1))
                  .isEqualTo(revision);
              assertThat(workload.path("spec").toString()).doesNotContain(ANNOTATION);
            });
  }

  private Stream<String> trafficDistributions() {
    return stack.list(Kind.SERVICE).stream()
        .flatMap(service -> service.path("spec").findValuesAsText("trafficDistribution").stream());
  }

  private void assertOnlyStatusWrittenSince(int mark) {
    assertThat(stack.writes().stream().skip(mark))
        .extracting(AuditLog.Request::resource)
        .containsOnly("zonestacks");
  }

  private void patchStatus(String patch) {
    stack.kubectl("patch", "zonestack", "logs", "--subresource=status", "--type=json", "-p", patch);
    stack.reconcile();
  }

  private Cli diff(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("stack.yaml"), yaml);
    return Cli.inCluster("diff", "-n", stack.namespace, "-f", file.toString());
  }
}
