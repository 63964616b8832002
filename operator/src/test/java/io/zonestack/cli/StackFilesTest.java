package io.zonestack.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.install.Installation;
import io.zonestack.plan.Documents;
import io.zonestack.render.Output;
import io.zonestack.testing.Cli;
import io.zonestack.testing.TestStack;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The render and convert commands. */
class StackFilesTest {
  private static final String LOKI_STACK = "../examples/lokistack.yaml";
  private static final String THREE_ZONES = "../examples/three-zones.yaml";

  @TempDir Path directory;

  static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("../examples"))) {
      return files.filter(file -> file.toString().endsWith(".yaml")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  void everyExampleRendersWithNoSecretAndWarnsOnlyOfProtections(Path example) {
    Cli yaml = Cli.run("render", "-f", example.toString());
    assertThat(yaml.exitCode()).as(yaml.err()).isZero();
    assertThat(yaml.err())
        .doesNotContainPattern(
            "warning: \\S+ (?!spec\\.(internalTLS|networkPolicies|tenants\\.(gateway\\.tls|disableIngress)):)");
    assertThat(yaml.out() + yaml.err()).doesNotContain("example-secret");
    Cli json = Cli.run("render", "-f", example.toString(), "-o", "json");
    assertThat(json.out()).startsWith("{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",");
    assertThat(read(json.out())).isNotEmpty().isEqualTo(read(yaml.out()));
  }

  @Test
  void aLokiStackRendersAsItsConversionDoes() throws IOException {
    Cli converted = Cli.run("convert", "-f", LOKI_STACK);
    Cli direct = Cli.run("render", "-f", LOKI_STACK);
    assertThat(read(converted.out()))
        .map(object -> object.path("apiVersion").asText() + " " + object.path("kind").asText())
        .containsExactly("zonestack.io/v1 ZoneStack", "zonestack.io/v1 AlertingRule");
    assertThat(converted.out()).contains("alertmanager.obs.svc");
    assertThat(converted.err()).contains("discover_service_name").doesNotContain("left out");
    assertThat(direct.err())
        .contains(converted.err().lines().toList())
        .contains("spec.internalTLS: is off");
    assertThat(converted.err()).doesNotContain("spec.internalTLS");
    Cli again = Cli.run("render", "-f", file(converted.out()));
    assertThat(again.out()).isEqualTo(direct.out()).contains("name: logs-gateway");
    assertThat(again.err()).doesNotContain("note: ZoneStack");
  }

  @Test
  void convertTakesItsInputInAnyOrderAndFromAList() throws IOException {
    List<ObjectNode> documents = new ArrayList<>(read(Files.readString(Path.of(LOKI_STACK))));
    Collections.reverse(documents);
    assertThat(Cli.run("convert", "-f", file(Output.json(Output.list(documents)))))
        .isEqualTo(Cli.run("convert", "-f", LOKI_STACK));

    Cli noStack = Cli.run("convert", "-f", file(Output.yaml(documents.subList(0, 2))));
    assertThat(read(noStack.out())).hasSize(1);
    assertThat(noStack.err()).contains("RulerConfig/logs: left out, as no LokiStack has its name");
  }

  @Test
  void anotherNameIsForOneLokiStackAndMustBeValid() {
    assertThat(Cli.run("convert", "-f", LOKI_STACK, "--name", "logs2").out())
        .contains("name: logs2", "suspended: true", "alertmanager.obs.svc");
    assertRefused("--name: needs one LokiStack", "convert", "-f", THREE_ZONES, "--name", "a");
    assertRefused("metadata.name", "convert", "-f", LOKI_STACK, "--name", "Not a name");
  }

  @Test
  void problemsAreAllListedAndNothingIsPrinted() throws IOException {
    String bad =
        Files.readString(Path.of(THREE_ZONES))
            .replace("size:", "sise:")
            .replace("replicas: 6", "replicas: 2");
    Cli result = Cli.run("render", "-f", LOKI_STACK, "-f", file(bad));
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .contains(
            "error: ZoneStack/logs: spec.sise: unknown field; did you mean \"size\"?\n",
            "error: ZoneStack/logs: spec.template.ingester.replicas: is 2");
  }

  @Test
  void theNamespaceFlagFillsInButNeverOverrides() {
    assertThat(read(Cli.run("render", "-n", "team", "-f", THREE_ZONES).out()))
        .extracting(object -> object.at("/metadata/namespace").asText())
        .containsOnly("team");
    assertRefused("is in the namespace \"obs\"", "render", "-n", "team", "-f", LOKI_STACK);
  }

  @Test
  void inputWithNoStackOrOneTwiceIsRefused() throws IOException {
    assertRefused("it is empty", "render", "-f", file("# nothing\n"));
    assertRefused(
        "it starts with Secret/a", "convert", "-f", file("{kind: Secret, metadata: {name: a}}"));
    assertRefused(
        "kind: must be ZoneStack",
        "render",
        "-f",
        file("{apiVersion: zonestack.io/v1, kind: Stack}"));
    assertRefused("twice", "render", "-f", THREE_ZONES, "-f", THREE_ZONES);
  }

  @Test
  void twoStacksOfOneNamespaceMayNotRenderTheSameObject() throws IOException {
    String both = TestStack.SPREAD + "  tenants: {}\n---\n" + TestStack.SPREAD;
    String near = both.replaceFirst("name: logs", "name: logs-index");
    String far = both.replaceFirst("name: logs", "name: logs-index, namespace: far");

    assertRefused("is also one of the stack logs-index;", "render", "-f", file(near));
    assertThat(Cli.run("render", "-f", file(far)).exitCode()).isZero();
  }

  @Test
  void twoStacksMayShareAServiceAccount() throws IOException {
    String stack = TestStack.SPREAD + "  serviceAccount: {name: loki}\n";
    String both = stack + "---\n" + stack.replace("name: logs", "name: audit");

    assertThat(Cli.run("render", "-f", file(both)).exitCode()).isZero();
  }

  @Test
  void everyOtherKindThatWeInstallIsLeftOutAndNotTakenForAStack() throws IOException {
    List<String> kinds =
        Installation.crds().stream()
            .map(crd -> crd.getSpec().getNames().getKind())
            .filter(kind -> !kind.equals("ZoneStack"))
            .toList();
    assertThat(kinds).isNotEmpty();
    for (String kind : kinds) {
      String other = file("{apiVersion: zonestack.io/v1, kind: " + kind + ", metadata: {name: a}}");
      Cli result = Cli.run("render", "-f", THREE_ZONES, "-f", other);
      assertThat(result.exitCode()).isZero();
      assertThat(result.err()).contains(kind + "/a: left out");
    }
  }

  @Test
  void moreStacksThanFitInMemoryAreRefused() throws IOException {
    String stack = Files.readString(Path.of(THREE_ZONES));
    List<String> stacks =
        IntStream.range(0, 201).mapToObj(n -> stack.replace("name: logs", "name: s" + n)).toList();
    assertRefused("more than 200 stacks", "convert", "-f", file(String.join("\n---\n", stacks)));
    String fewer = String.join("\n---\n", stacks.subList(0, 200));
    assertThat(read(Cli.run("convert", "-f", file(fewer)).out())).hasSize(200);
  }

  private static void assertRefused(String message, String... arguments) {
    Cli result = Cli.run(arguments);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }

  private String file(String content) throws IOException {
    return Files.writeString(directory.resolve("in.yaml"), content).toString();
  }

  private static List<ObjectNode> read(String text) {
    return Documents.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "output");
  }
}
