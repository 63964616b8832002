package io.zonestack.cli;

import static io.zonestack.testing.TestStack.SECRET;
import static io.zonestack.testing.TestStack.SPREAD;
import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenSecretsTest {
  private static final String ROLE =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: bucket}
      data: {audience: bWluZQ==}
      stringData: {bucketnames: loki, region: eu-west-1, role_arn: the-role}
      """;

  @TempDir Path directory;

  @Test
  void renderReadsASecretThatHasARole() throws IOException {
    Cli result = render(ROLE, SPREAD);
    assertThat(result.out()).contains("audience: mine", "AWS_ROLE_ARN").doesNotContain("the-role");
    assertThat(result.err()).doesNotContain("credentialMode");

    Cli broken = render(ROLE.replace("region: eu-west-1,", ""), SPREAD);
    assertThat(broken.exitCode()).isEqualTo(2);
    assertThat(broken.err()).contains("Secret/bucket: key region is missing");
  }

  @Test
  void aSecretWithKeysChangesNothing() throws IOException {
    assertThat(render(SECRET, SPREAD).out()).isNotEmpty().isEqualTo(render(SPREAD).out());
  }

  private Cli render(String... documents) throws IOException {
    Path file = Files.writeString(directory.resolve("in.yaml"), String.join("---\n", documents));
    return Cli.run("render", "-f", file.toString());
  }
}
