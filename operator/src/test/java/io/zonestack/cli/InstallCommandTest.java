package io.zonestack.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.zonestack.install.InstallSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallCommandTest {
  private static final String CRD = "CustomResourceDefinition";

  @Test
  void theTwoHalvesMakeTheWhole() throws IOException {
    assertThat(kinds("--crds-only")).containsExactly(CRD, CRD, CRD, CRD);
    assertThat(kinds("--no-crds"))
        .startsWith("Namespace")
        .endsWith("Deployment")
        .doesNotContain(CRD);
    assertThat(run("").out())
        .isEqualTo(run("--crds-only").out() + "---\n" + run("--no-crds").out());
  }

  @Test
  void jsonIsOneListOfTheSameObjects() throws IOException {
    assertThat(new ObjectMapper().readTree(run("-o json").out()).path("items"))
        .containsExactlyElementsOf(objects(""));
  }

  @Test
  void anUninstallNeverHoldsANamespaceThatTheUserChose() throws IOException {
    assertThat(kinds("-n obs")).contains("Namespace");
    assertThat(kinds("-n obs --no-crds")).doesNotContain("Namespace");
    assertThat(kinds("--watch-namespaces zonestack-system --no-crds")).doesNotContain("Namespace");
  }

  @ParameterizedTest
  @CsvSource({"--no-crds", "--no-crds --watch-namespaces obs"})
  void aSecondInstallReplacesNoBindingOfTheFirst(String flags) throws IOException {
    assertThat(bindings(flags + " -n workloads"))
        .hasSize(3)
        .doesNotContainAnyElementsOf(bindings(flags))
        .doesNotContainAnyElementsOf(bindings(flags + " -n other"));
  }

  @Test
  void warnsOnStandardErrorOnlyWhenItPrintsAnImageThatNobodyChose() {
    Result byDefault = run("--no-crds");
    Result chosen = run("--no-crds --image " + InstallSettings.DEFAULT_IMAGE);
    assertThat(byDefault.exit()).isZero();
    assertThat(byDefault.err())
        .startsWith("warning: ")
        .contains(InstallSettings.DEFAULT_IMAGE, "--image")
        .hasLineCount(1);
    assertThat(byDefault.out()).isEqualTo(chosen.out());
    assertThat(chosen.err()).isEmpty();
    assertThat(run("--crds-only").err()).isEmpty();
  }

  @Test
  void theNamespaceAndImageReachEveryObject() {
    assertThat(run("--no-crds -n obs --image example.com:5000/z@sha256:ab").out())
        .doesNotContain("zonestack-system", "localhost/")
        .contains("example.com:5000/z@sha256:ab");
  }

  @ParameterizedTest
  @CsvSource({"no", "010", "1e3", "null"})
  void aNamespaceThatLooksLikeAValueStaysText(String name) {
    assertThat(run("--no-crds -n " + name).out())
        .containsPattern("namespace: [\"']" + name + "[\"']");
  }

  @Test
  void aNetworkPolicyComesOnlyWhenAskedFor() throws IOException {
    assertThat(kinds("--no-crds")).doesNotContain("NetworkPolicy");
    JsonNode webhook =
        objects("--no-crds --api-server-cidrs 10.0.0.0/28,fd00::/64").stream()
            .filter(object -> object.path("kind").asText().equals("NetworkPolicy"))
            .findFirst()
            .orElseThrow()
            .at("/spec/ingress/0");
    assertThat(webhook.findValuesAsText("cidr")).containsExactly("10.0.0.0/28", "fd00::/64");
    assertThat(webhook.findValuesAsText("port")).containsExactly("9443");
  }

  @ParameterizedTest
  @CsvSource({
    "--crds-only --no-crds, pass one of them",
    "-n Obs, --namespace: \"Obs\"",
    "--watch-namespaces a_b, --watch-namespaces: \"a_b\"",
    "--image=, --image: \"\"",
    "--api-server-cidrs 10.0.0.1, like 10.0.0.0/28",
    "--api-server-cidrs 10.0.0.0/33, like 10.0.0.0/28"
  })
  void badFlagsPrintNoManifest(String flags, String message) {
    Result result = run(flags);
    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message).hasLineCount(1);
  }

  private record Result(int exit, String out, String err) {}

  private static List<String> kinds(String flags) throws IOException {
    return objects(flags).stream().map(object -> object.path("kind").asText()).toList();
  }

  private static List<JsonNode> bindings(String flags) throws IOException {
    return objects(flags).stream()
        .filter(object -> object.path("kind").asText().endsWith("Binding"))
        .map(object -> object.path("metadata"))
        .toList();
  }

  private static List<JsonNode> objects(String flags) throws IOException {
    return new YAMLMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(run(flags).out())
        .readAll();
  }

  private static Result run(String flags) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        Main.execute(new PrintWriter(out), new PrintWriter(err), ("install " + flags).split(" "));
    return new Result(exit, out.toString(), err.toString());
  }
}
