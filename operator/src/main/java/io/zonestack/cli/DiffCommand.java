package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.api.ZoneStack;
import io.zonestack.cli.inspect.TerminalText;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Text;
import io.zonestack.render.Output;
import io.zonestack.stack.StackPreview;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.model.StackRefusedException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code zonestack diff}: what the operator would change if a file were applied. */
@Command(
    name = "diff",
    description =
        "Shows what applying a stack would change, and which pods would restart. Exits with 1 if anything would.",
    footer = {
      "  zonestack diff -f stack.yaml -n obs",
      "  zonestack diff -f stack.yaml -o json | jq '.[].restarts'"
    })
final class DiffCommand extends Subcommand implements Callable<Integer> {
  enum DiffFormat {
    TEXT,
    JSON,
    YAML
  }

  @Mixin private ClusterOptions cluster;
  @Mixin private InputOptions input;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "text|json|yaml",
      description = "Default: text.")
  private DiffFormat format = DiffFormat.TEXT;

  @Option(
      names = "--gateway-image",
      paramLabel = "IMAGE",
      description =
          "The image of gateways that name none. Default: the operator's, from a stack's status.")
  private @Nullable String gatewayImage;

  @Override
  public Integer call() {
    if (gatewayImage != null) {
      FlagValues.checkImage("--gateway-image", gatewayImage);
    }
    List<ObjectNode> documents = input.read();
    List<ObjectNode> stacks =
        documents.stream()
            .filter(document -> document.path("kind").asText().equals(ZoneStack.KIND))
            .toList();
    if (stacks.isEmpty()) {
      throw new BadInputException(
          "-f: the input holds no ZoneStack; `zonestack convert` makes one from a LokiStack");
    }
    documents.forEach(this::setNamespace);
    List<StackPreview> previews;
    try (KubernetesClient client = cluster.connect()) {
      previews = stacks.stream().map(stack -> preview(client, stack, documents)).toList();
    }
    switch (format) {
      case TEXT -> previews.forEach(this::print);
      case JSON -> out().println(Json.MAPPER.valueToTree(previews).toPrettyString());
      case YAML -> out().print(Output.yaml(previews.stream().map(Json::tree).toList()));
    }
    return previews.stream().anyMatch(StackPreview::differs) ? FAILED : 0;
  }

  /** Gives a document its namespace, as kubectl would. */
  private void setNamespace(ObjectNode document) {
    if (document.path("metadata") instanceof ObjectNode metadata) {
      String own = metadata.path("namespace").asText("");
      Optional<String> asked = cluster.explicitNamespace();
      if (own.isEmpty()) {
        metadata.put("namespace", cluster.namespace());
      } else if (asked.isPresent() && !asked.get().equals(own)) {
        throw new BadInputException(
            "metadata.namespace: the file says %s and -n says %s; drop one of them"
                .formatted(Text.quote(own), asked.get()));
      }
    }
  }

  private StackPreview preview(
      KubernetesClient client, ObjectNode stack, List<ObjectNode> documents) {
    try {
      return StackPreview.of(new Rest(client), stack, documents, gatewayImage, Instant.now());
    } catch (StackRefusedException refusal) {
      String name = Text.quote(Key.of(stack).name());
      throw new BadInputException(
          "the operator would apply none of " + name + ": " + refusal.getMessage());
    }
  }

  private void print(StackPreview preview) {
    PrintWriter out = out();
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
    preview.steps().forEach(step -> out.println("step   " + step));
    print("RESTARTS", preview.restarts());
    print("REMOVES", preview.removals());
  }

  private void print(String heading, Map<String, List<String>> pods) {
    if (!pods.isEmpty()) {
      TerminalText table = new TerminalText().row("ZONE", heading);
      pods.forEach((zone, names) -> names.forEach(name -> table.row(zone, name)));
      out().print("\n" + table.finish());
    }
  }
}
