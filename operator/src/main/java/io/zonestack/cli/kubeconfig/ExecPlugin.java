package io.zonestack.cli.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Documents;
import io.zonestack.plan.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;

/**
 * Runs a kubeconfig's credential plugin as kubectl does: with no shell, and on the user's terminal.
 * Its standard output holds the credential, so no message quotes it.
 */
record ExecPlugin(Entry exec, Cluster cluster) {
  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String V1BETA1 = V1 + "beta1";

  /** A certificate is renewed this early, because a call that it fails cannot be sent again. */
  private static final int CERTIFICATE_MARGIN_SECONDS = 5;

  Credential run() {
    if (!List.of(V1, V1BETA1).contains(apiVersion())) {
      throw exec.get("apiVersion").refuse("is not supported; use " + V1 + " or " + V1BETA1);
    }
    Entry command = exec.get("command");
    String name = Text.quote(command.text());
    Process process;
    try {
      process = prepare(command).start();
    } catch (IOException e) {
      String hint = exec.get("installHint").text().strip();
      throw command.refuse(
          "cannot start " + name + "; " + (hint.isEmpty() ? "install it, or correct this" : hint));
    }
    try (var output = process.getInputStream()) {
      process.getOutputStream().close();
      byte[] printed = output.readAllBytes();
      int exitCode = process.onExit().join().exitValue();
      if (exitCode != 0) {
        throw exec.refuse(
            name + " failed with exit code " + exitCode + "; see what it printed, or log in again");
      }
      return credential(status(printed));
    } catch (IOException e) {
      throw exec.refuse("cannot read the output of " + name + "; try again");
    }
  }

  private String apiVersion() {
    return exec.get("apiVersion").text();
  }

  private ProcessBuilder prepare(Entry command) {
    var builder =
        new ProcessBuilder(
            command.text().contains("/") ? command.path().toString() : command.text());
    exec.get("args").items().forEach(argument -> builder.command().add(argument.text()));
    for (Entry variable : exec.get("env").items()) {
      String name = variable.get("name").text();
      String value = variable.get("value").text();
      if (!name.matches("[^=\0]+") || value.contains("\0")) {
        throw variable.refuse("is no environment variable; give it a name with no =, and a value");
      }
      builder.environment().put(name, value);
    }
    boolean interactive = isInteractive();
    ObjectNode info = Json.object().put("kind", "ExecCredential").put("apiVersion", apiVersion());
    ObjectNode spec = info.putObject("spec").put("interactive", interactive);
    if (exec.get("provideClusterInfo").isTrue()) {
      spec.set("cluster", cluster.describe());
    }
    builder.environment().put("KUBERNETES_EXEC_INFO", info.toString());
    return builder
        .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
        .redirectError(Redirect.INHERIT);
  }

  private boolean isInteractive() {
    Entry mode = exec.get("interactiveMode");
    return switch (!mode.isSet() && apiVersion().equals(V1BETA1) ? "IfAvailable" : mode.text()) {
      case "Never" -> false;
      case "IfAvailable" -> inputIsTerminal();
      case "Always" -> {
        if (!inputIsTerminal()) {
          throw mode.refuse("is Always, and standard input is no terminal; run this in one");
        }
        yield true;
      }
      default -> throw mode.refuse("is missing or unknown; use Never, IfAvailable or Always");
    };
  }

  /** {@link System#console} would also need the output to be one, which it is not before jq. */
  private static boolean inputIsTerminal() {
    try {
      var test = new ProcessBuilder("/bin/sh", "-c", "test -t 0").redirectInput(Redirect.INHERIT);
      return test.start().onExit().join().exitValue() == 0;
    } catch (IOException noShell) {
      return false;
    }
  }

  private Entry status(byte[] printed) {
    JsonNode answer;
    try {
      List<ObjectNode> documents = Documents.read(new ByteArrayInputStream(printed), "");
      answer = documents.size() == 1 ? documents.get(0) : Json.object();
    } catch (BadInputException e) {
      answer = Json.object();
    }
    if (!answer.path("kind").asText("ExecCredential").equals("ExecCredential")
        || !answer.path("apiVersion").asText().equals(apiVersion())) {
      throw exec.refuse(
          "the plugin printed no ExecCredential of %s, or more than that; update the plugin, or correct apiVersion"
              .formatted(apiVersion()));
    }
    return new Entry(exec.file(), exec.field() + ": the plugin's status", answer.path("status"));
  }

  private static Credential credential(Entry status) {
    String authorization = Credential.bearer(status.get("token").headerText().strip());
    byte[] chain = status.get("clientCertificateData").text().getBytes(UTF_8);
    byte[] key = status.get("clientKeyData").text().getBytes(UTF_8);
    Instant expiry = expiry(status.get("expirationTimestamp"));
    if (chain.length + key.length > 0) {
      ClientCertificate certificate = ClientCertificate.of(chain, key, status);
      Instant last =
          certificate.leaf().getNotAfter().toInstant().minusSeconds(CERTIFICATE_MARGIN_SECONDS);
      return new Credential(authorization, certificate, last.isBefore(expiry) ? last : expiry);
    }
    if (authorization.isEmpty()) {
      throw status.refuse("has neither a token nor a certificate; log in again");
    }
    return new Credential(authorization, null, expiry);
  }

  /** Go writes a time that is not set as the year 1, which means no expiry. */
  private static Instant expiry(Entry timestamp) {
    try {
      boolean set = timestamp.isSet() && !timestamp.text().equals("0001-01-01T00:00:00Z");
      return set ? Instant.parse(timestamp.text()) : Instant.MAX;
    } catch (DateTimeParseException e) {
      throw timestamp.refuse("is no time in RFC 3339; update the plugin");
    }
  }
}
