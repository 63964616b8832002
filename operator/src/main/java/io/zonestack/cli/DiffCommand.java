package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.ZoneStack;
import io.zonestack.cli.inspect.TerminalText;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import io.zonestack.plan.Documents;
import io.zonestack.plan.Text;
import io.zonestack.render.Output;
import io.zonestack.stack.StackPreview;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.StackRefusedException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code zonestack diff}: what the operator would change if a file were applied. */
@Command(
    name = "diff",
    description =
        "Shows what applying a stack would change, and which pods would restart. Exits with 1 if anything would.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  zonestack diff -f stack.yaml -n obs",
      "  zonestack diff -f stack.yaml -o json | jq '.[].restarts'"
    })
final class DiffCommand implements Callable<Integer> {
  /** How the result is printed. */
  enum DiffFormat {
    TEXT,
    JSON,
    YAML
  }

  @Spec private CommandSpec command;
  @Mixin private ClusterOptions cluster;
  @Mixin private InputOptions input;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "text|json|yaml",
      description = "Default: text.")
  private DiffFormat format = DiffFormat.TEXT;

  @Override
  public Integer call() {
    List<ObjectNode> documents = input.read(Documents::read);
    List<ObjectNode> stacks =
        documents.stream()
            .filter(document -> document.path("kind").asText().equals(ZoneStack.KIND))
            .toList();
    if (stacks.isEmpty()) {
      throw new CliException(
          "-f: the input holds no ZoneStack; `zonestack convert` makes one from a LokiStack");
    }
    documents.forEach(this::setNamespace);
    List<StackPreview> previews = new ArrayList<>();
    try (KubernetesClient client = cluster.connect()) {
      for (ObjectNode stack : stacks) {
        previews.add(preview(new Rest(client), stack, documents));
      }
    }
    PrintWriter out = command.commandLine().getOut();
    switch (format) {
      case TEXT -> previews.forEach(preview -> print(preview, out));
      case JSON -> out.println(Json.MAPPER.valueToTree(previews).toPrettyString());
      case YAML -> out.print(Output.yaml(previews.stream().map(Json::tree).toList()));
    }
    return previews.stream().anyMatch(StackPreview::differs) ? CliException.FAILED : 0;
  }

  /** Gives a document its namespace, as kubectl would. */
  private void setNamespace(ObjectNode document) {
    if (document.path("metadata") instanceof ObjectNode metadata) {
      String own = metadata.path("namespace").asText("");
      Optional<String> asked = cluster.explicitNamespace();
      if (own.isEmpty()) {
        metadata.put("namespace", cluster.namespace());
      } else if (asked.isPresent() && !asked.get().equals(own)) {
        throw new CliException(
            "metadata.namespace: the file says %s and -n says %s; drop one of them"
                .formatted(Text.quote(own), asked.get()));
      }
    }
  }

  private static StackPreview preview(Rest rest, ObjectNode stack, List<ObjectNode> documents) {
    try {
      return StackPreview.of(rest, stack, documents, Instant.now());
    } catch (StackRefusedException refusal) {
      throw new CliException(
          "the operator would apply none of "
              + Text.quote(Key.of(stack).name())
              + ": "
              + refusal.getMessage());
    }
  }

  private static void print(StackPreview preview, PrintWriter out) {
    int pods = preview.restarts().values().stream().mapToInt(List::size).sum();
    if (preview.differs()) {
      out.printf(
          "%s  DIFFERENT  objects that change: %d; pods that restart: %d%n%n",
          preview.stack(), preview.changes().size(), pods);
    } else {
      out.println(preview.stack() + "  UNCHANGED");
    }
    for (ObjectChange change : preview.changes()) {
      String action = change.action().name().toLowerCase(Locale.ROOT);
      out.printf(
          "%-6s %s %s%s%n",
          action, change.kind(), change.name(), change.restarts() ? "  (restarts pods)" : "");
      change.differences().forEach(difference -> out.println("         " + difference));
    }
    preview.refusals().forEach(refusal -> out.println("refuse " + refusal));
    preview.warnings().forEach(warning -> out.println("warn   " + warning));
    print("RESTARTS", preview.restarts(), out);
    print("REMOVES", preview.removals(), out);
  }

  private static void print(String heading, Map<String, List<String>> pods, PrintWriter out) {
    if (!pods.isEmpty()) {
      TerminalText table = new TerminalText().row("ZONE", heading);
      pods.forEach((zone, names) -> names.forEach(name -> table.row(zone, name)));
      out.println();
      out.print(table.finish());
    }
  }
}
