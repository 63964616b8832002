package io.zonestack.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.kube.Json;
import io.zonestack.runtime.Logging.Format;
import io.zonestack.runtime.Logging.Threshold;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

/** What the operator and the other commands log. */
class LoggingTest {
  private static final String USERS_TEXT = "a\nb\r\u001b[2J \"é\" $1";

  private final LoggerContext context = new LoggerContext();

  @Test
  void otherCommandsLogNothing() {
    // Without our Configurator, Logback would log everything to standard output.
    assertThat(ServiceLoader.load(Configurator.class).findFirst())
        .containsInstanceOf(Logging.class);
    new Logging().configure(context);

    assertThat(context.getLogger("io.zonestack.Ours").isErrorEnabled()).isFalse();
  }

  @Test
  void aTextRecordIsOneLineWithNoControlCharacter() {
    Logging.configure(context, Format.TEXT, Threshold.DEBUG);

    List<String> lines = log();

    assertThat(lines).hasSize(3).allMatch(line -> line.matches("[-\\d]{10}T[:.\\d]{12}Z \\P{Cc}+"));
    assertThat(lines.get(0)).endsWith("Z DEBUG Ours a\\nb  [2J \"é\" $1");
    assertThat(lines.get(1)).contains("Z ERROR Ours failed java.lang.IllegalStateException: a\\nb");
    assertThat(lines.get(2)).endsWith("Z WARN Theirs a warning");
  }

  @Test
  void aJsonRecordHasTheDocumentedFields() throws Exception {
    Logging.configure(context, Format.JSON, Threshold.ERROR);

    List<String> lines = log();

    assertThat(lines).hasSize(1);
    JsonNode line = Json.MAPPER.readTree(lines.get(0));
    assertThat(line.fieldNames())
        .toIterable()
        .containsExactly("time", "level", "logger", "message", "stack", "error");
    assertThat(line.path("level").asText()).isEqualTo("error");
    assertThat(line.path("error").asText()).contains(USERS_TEXT, "\tat ");
  }

  private List<String> log() {
    context.setMDCAdapter(new LogbackMDCAdapter());
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    PrintStream original = System.err;
    System.setErr(new PrintStream(captured, true, UTF_8));
    try {
      context.getLogger("io.zonestack.Ours").debug("{}", USERS_TEXT);
      context
          .getLogger("io.zonestack.Ours")
          .atError()
          .addKeyValue("stack", "obs/logs")
          .setCause(new IllegalStateException(USERS_TEXT))
          .log("failed");
      context.getLogger("org.library.Theirs").info("a Secret");
      context.getLogger("org.library.Theirs").warn("a warning");
    } finally {
      System.setErr(original);
    }
    return captured.toString(UTF_8).lines().toList();
  }
}
