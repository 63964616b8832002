package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.plan.Component;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planner;
import io.zonestack.plan.Stacks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the golden configurations to a real Loki, with the arguments and variables of a pod. */
@EnabledIfEnvironmentVariable(
    named = "LOKI_BIN",
    matches = ".+",
    disabledReason = "set LOKI_BIN to a Loki 3.7.6 program")
class LokiTest {
  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource("io.zonestack.render.Golden#all")
  void everyComponentAcceptsItsConfiguration(Golden golden) throws Exception {
    for (Component component :
        Stream.of(Component.values())
            .filter(Component::runsLoki)
            .filter(golden.plan()::runs)
            .toList()) {
      assertThat(exitCode(loki(golden, component, "-verify-config"))).as(this::log).isZero();
    }
  }

  @Test
  void theCheckCanFail() throws Exception {
    ProcessBuilder loki = loki(new Golden("no-zones"), Component.INGESTER, "-verify-config");
    Files.writeString(
        directory.resolve("config.yaml"), "no_such_key: 1\n", StandardOpenOption.APPEND);
    assertThat(exitCode(loki)).isNotZero();
    assertThat(log()).contains("no_such_key");
  }

  @Test
  void usersTextArrivesAsItWasWritten() throws Exception {
    Golden golden = new Golden("odd-values");
    JsonNode config = effectiveConfig(golden);
    assertThat(config.at("/limits_config/discover_service_name"))
        .isEqualTo(golden.plan().config().at("/limits_config/discover_service_name"));
    assertThat(config.at("/limits_config/retention_stream/0/selector").asText())
        .isEqualTo(golden.plan().limits().global().retention().streams().get(0).selector());
    assertThat(config.at("/storage_config/object_store/storage_prefix").asText()).isEqualTo("logs");
    assertThat(config.at("/memberlist/cluster_label").asText()).isEqualTo("010/no");
  }

  @ParameterizedTest
  @CsvSource({
    "no-zones, minio:9000, true",
    "odd-values, store.example:8443, false",
    "spread-s3, s3.eu-west-1.amazonaws.com, false"
  })
  void theEndpointsSchemeDecidesOnTlsWithOrWithoutACluster(
      String name, String host, boolean insecure) throws Exception {
    Golden golden = new Golden(name);
    JsonNode s3 = effectiveConfig(golden).at("/storage_config/object_store/s3");
    assertThat(s3.path("endpoint").asText()).isEqualTo(host);
    assertThat(s3.path("insecure")).isEqualTo(BooleanNode.valueOf(insecure));
    assertThat(s3.at("/sse/kms_encryption_context").asText())
        .isEqualTo(golden.secret().getOrDefault("sse_kms_encryption_context", ""));
  }

  @Test
  void theIngesterRingIsZoneAware() throws Exception {
    JsonNode config = effectiveConfig(new Golden("spread-s3"));
    assertThat(config.at("/ingester/lifecycler/availability_zone").asText()).isEqualTo("eu_eu-1a");
    assertThat(config.at("/ingester/lifecycler/ring/zone_awareness_enabled").booleanValue())
        .isTrue();
    assertThat(config.at("/ingester/lifecycler/ring/replication_factor").intValue()).isEqualTo(3);
    assertThat(config.at("/analytics/reporting_enabled")).isEqualTo(BooleanNode.FALSE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{ a = \"b\" , c!~`d` }",
        "{a!=\"\"}",
        "{a!=\"b\"}",
        "{a!~\".*\"}",
        "{a=~\"x|\"}",
        "{a=\"b\",}",
        "{a='b'}",
        "{a=~\"\\\\d{2}\"}",
        "{a=~\"\\d\"}",
        "{a=~`(?=x)`}",
        "{a=~`x{1001}`}",
        "{Json=\"a\"}",
        "{rate=\"a\"}",
        "{a.b=\"c\"}"
      })
  void thePlannerAndLokiAgreeOnASelector(String selector) throws Exception {
    ObjectNode stack =
        Stacks.stack("limits: {global: {retention: {days: 1, streams: [{days: 1}]}}}");
    ((ObjectNode) stack.at("/spec/limits/global/retention/streams/0")).put("selector", selector);
    ProcessBuilder loki = loki(new Golden("no-zones"), Component.COMPACTOR, "-verify-config");
    // The planner does not check a selector in spec.config, so any selector reaches Loki this way.
    ObjectNode unchecked =
        Stacks.stack("config: {limits_config: {retention_stream: [{period: 1d}]}}");
    ((ObjectNode) unchecked.at("/spec/config/limits_config/retention_stream/0"))
        .put("selector", selector);
    writeConfigMaps(Stacks.plan(unchecked, Environment.offline()), Component.COMPACTOR);
    boolean accepted = exitCode(loki) == 0;
    assertThat(Planner.plan(stack, Environment.offline()).problems().isEmpty())
        .as(this::log)
        .isEqualTo(accepted);
  }

  /** -verify-config does not read the overrides, so this starts the part of Loki that does. */
  @ParameterizedTest
  @CsvSource({
    "spread-s3, everything, 41",
    "odd-values, no, 7",
    "odd-values, 010, 8",
    "odd-values, *it's(1)!, 9"
  })
  void aRunningLokiLoadsTheTenantsLimits(String name, String tenant, int rate) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      port = free.getLocalPort();
    }
    Process loki =
        loki(
                new Golden(name),
                Component.DISTRIBUTOR,
                "-target=overrides-exporter",
                "-server.http-listen-address=127.0.0.1",
                "-server.http-listen-port=" + port,
                "-server.grpc-listen-address=127.0.0.1",
                "-server.grpc-listen-port=0",
                "-runtime-config.file=" + directory.resolve("runtime-config.yaml"))
            .start();
    try {
      HttpClient http = HttpClient.newHttpClient();
      HttpRequest metrics =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/metrics")).build();
      await()
          .atMost(Duration.ofSeconds(90))
          .failFast(() -> assertThat(loki.isAlive()).as(this::log).isTrue())
          .ignoreExceptionsInstanceOf(IOException.class)
          .untilAsserted(
              () ->
                  assertThat(http.send(metrics, HttpResponse.BodyHandlers.ofString()).body())
                      .contains(
                          "loki_overrides{limit_name=\"ingestion_rate_mb\",user=\""
                              + tenant
                              + "\"} "
                              + rate
                              + "\n"));
    } finally {
      loki.destroyForcibly().waitFor();
    }
  }

  private JsonNode effectiveConfig(Golden golden) throws Exception {
    assertThat(exitCode(loki(golden, Component.INGESTER, "-verify-config", "-print-config-stderr")))
        .as(this::log)
        .isZero();
    return Stacks.read(log().replaceAll("(?m)^(level|ts)=.*\\n", "")).get(0);
  }

  private ProcessBuilder loki(Golden golden, Component component, String... flags)
      throws IOException {
    Plan plan = golden.plan();
    writeConfigMaps(plan, component);
    JsonNode container = pod(plan, component).at("/containers/0");
    List<String> command = new ArrayList<>(List.of(System.getenv("LOKI_BIN")));
    container
        .get("args")
        .forEach(
            argument ->
                command.add(argument.asText().replace("/etc/loki/config", directory.toString())));
    command.addAll(List.of(flags));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile());
    Map<String, String> fields =
        Map.of("POD_IP", "127.0.0.1", "POD_NAMESPACE", "obs", Keys.ZONE_ENV, "eu_eu-1a");
    Map<String, String> env = builder.environment();
    env.clear();
    for (JsonNode variable : container.get("env")) {
      String name = variable.get("name").asText();
      String literal =
          Pattern.compile("\\$\\$|\\$\\((\\w+)\\)")
              .matcher(variable.path("value").asText())
              .replaceAll(
                  found ->
                      Matcher.quoteReplacement(
                          found.group(1) == null ? "$" : env.get(found.group(1))));
      env.put(
          name,
          golden
              .secret()
              .getOrDefault(
                  variable.at("/valueFrom/secretKeyRef/key").asText(),
                  fields.getOrDefault(name, literal)));
    }
    return builder;
  }

  private static JsonNode pod(Plan plan, Component component) {
    return Renderer.trees(plan).stream()
        .map(object -> object.at("/spec/template"))
        .filter(
            pod -> pod.at("/metadata/labels").path(Keys.COMPONENT).asText().equals(component.id()))
        .findFirst()
        .orElseThrow()
        .get("spec");
  }

  /** Writes the files of the ConfigMaps that a component mounts. */
  private void writeConfigMaps(Plan plan, Component component) throws IOException {
    List<String> mounted =
        pod(plan, component).findValues("configMap").stream()
            .map(map -> map.path("name").asText())
            .toList();
    for (ObjectNode object : Renderer.trees(plan)) {
      if (!mounted.contains(object.at("/metadata/name").asText())) {
        continue;
      }
      for (Map.Entry<String, JsonNode> file : object.path("data").properties()) {
        Files.writeString(directory.resolve(file.getKey()), file.getValue().asText());
      }
    }
  }

  private static int exitCode(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    try {
      assertThat(process.waitFor(90, TimeUnit.SECONDS)).isTrue();
      return process.exitValue();
    } finally {
      process.destroyForcibly();
    }
  }

  private String log() {
    try {
      return Files.readString(directory.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
