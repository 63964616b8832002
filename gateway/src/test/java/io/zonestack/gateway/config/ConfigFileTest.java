package io.zonestack.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zonestack.plan.Documents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  private static final String GOOD =
      """
      version: 1
      mode: static
      listen: {port: 8080, metricsPort: 8081}
      loki: {port: 3100, queryTimeoutSeconds: 180, distributor: {service: d}, queryFrontend: {service: q}}
      tenants:
        - {name: no, id: 007, oidc: {issuerURL: "https://issuer.example", clientIDFile: CLIENT}}
      roleBindings: [{name: b, subjects: [{kind: user, name: 1.10}]}]
      """;

  @TempDir Path directory;

  private Config read(byte[] text) throws IOException {
    return ConfigFile.read(Files.write(directory.resolve("gateway.yaml"), text));
  }

  private Config read(String text) throws IOException {
    return read(
        text.replace("CLIENT", Files.writeString(directory.resolve("id"), "s3cret").toString())
            .getBytes(UTF_8));
  }

  @Test
  void valuesStayTextAndFilesStayOutOfSight() throws IOException {
    Config config = read(GOOD);
    assertThat(config.toString()).contains("name=no, id=007", "name=1.10").doesNotContain("s3cret");
  }

  @Test
  void aFileAsPeopleSaveItReadsLikeACleanOne() throws IOException {
    Config clean = read(GOOD);
    assertThat(read("\uFEFF# A comment\r\n---\r\n" + GOOD.replace("\n", "\r\n") + "---\r\n"))
        .isEqualTo(clean);
    assertThat(read(GOOD + "roles:\n")).isEqualTo(clean);
    String json =
        """
        {
        \t"version": 1, "mode": "passthrough", "listen": {"port": 1, "metricsPort": 2, "address": null},
        \t"loki": {"port": 3, "queryTimeoutSeconds": 4, "distributor": {"service": "d"}, "queryFrontend": {"service": "q"}}
        }""";
    assertThat(read(json).listen()).isEqualTo(new Config.Listen(null, 1, 2, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      version: 1|version: 2|version: must be 1
      mode: static|mode: statik|mode: must be one of ["static",
      mode: static|mode: dynamic|opa: is required in this mode
      mode: static|mode: passthrough|tenants: is not used in this mode
      mode: static|# nothing|mode: is required
      port: 8080|port: http|listen.port: has the wrong type
      port: 8080|port: 70000|listen.port: must be from 1
      {service: d}|{}|loki.distributor.service: is required
      id: 007|id: "a:b"|tenants[0].id: must be 1 to 150
      id: 007|idd: a|tenants[0].idd: unknown field
      id: 007|id: a, id: b|line 6: found duplicate key id
      https://issuer.example|issuer|tenants[0].oidc.issuerURL: must be an http
      CLIENT|/no/such/file|tenants[0].oidc.clientIDFile: cannot read /no/such/file
      kind: user|kind: robot|roleBindings[0].subjects[0].kind: must be one of
      tenants:|tenants: [|line 6:
      """)
  void aMistakeIsNamed(String good, String bad, String message) {
    assertThatThrownBy(() -> read(GOOD.replace(good, bad)))
        .isInstanceOf(BadConfigException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void whatIsNoConfigurationIsRefused() {
    for (String text :
        List.of(
            "",
            "text",
            GOOD + "---\n" + GOOD,
            "a: " + "[".repeat(100_000),
            "#".repeat(2 << 20),
            "\0\1",
            "a: &a [*a]")) {
      assertThatThrownBy(() -> read(text)).isInstanceOf(BadConfigException.class);
    }
  }

  /** The library writes this file, and the two share no code. */
  @ParameterizedTest
  @ValueSource(strings = {"gateway-static", "gateway-openshift"})
  void whatAStackRendersIsRead(String golden) throws IOException {
    String mounted = Files.writeString(directory.resolve("mounted"), "x").toString();
    try (var file =
        Files.newInputStream(Path.of("../manifests/src/test/golden", golden, "expected.yaml"))) {
      String text =
          Documents.read(file, golden).stream()
              .map(object -> object.at("/data/gateway.yaml").asText())
              .filter(found -> !found.isEmpty())
              .findFirst()
              .orElseThrow();
      assertThat(
              read(text.replaceAll("File: .*", "File: " + mounted)).loki().distributor().service())
          .contains("-distributor-http.");
    }
  }
}
